# Format, layers and static checks of all C. `make tidy TIDY='gc vm/api/jni/library.c'` checks some folders or files.

C_FILES := $(sort $(shell find base bench/safepoints bench/services examples gc include snapshot test tools vm -name '*.[ch]' 2>/dev/null))
TIDY_SOURCES := $(filter $(or $(TIDY:%=%%),%),$(filter %.c,$(C_FILES)))
TIDY_STAMPS := $(TIDY_SOURCES:%=build/tidy/%.ok)

.PHONY: lint format check-format check-layers tidy
lint:
	@tools/packages install build bench test lint
	@$(MAKE) -s -k -j$$(nproc) --output-sync check-format check-layers tidy

format:
	$(Q)clang-format -i $(C_FILES)

check-format:
	$(Q)clang-format --dry-run -Werror $(C_FILES)

check-layers:
	$(Q)tools/check-layers

tidy: $(TIDY_STAMPS)

# With assertions on, the analyzer knows what the code relies on. Its budget for a function is cut to fit CI's time.
$(TIDY_STAMPS): build/tidy/%.ok: % .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- $(CPPFLAGS) -std=gnu11 -DTHAW_DEBUG -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=20000
	@touch $@
