# `make fuzz` runs each libFuzzer target of test/fuzz/ for FUZZ_SECONDS, and `make fuzz-jar` only one of them.
# An input that fails is left in build/fuzz/, and the target's program runs it again when given its path.

FUZZ_SECONDS ?= 600
FUZZ := build/fuzz
FUZZ_NAMES := $(patsubst test/fuzz/%_fuzz.c,%,$(wildcard test/fuzz/*_fuzz.c))
FUZZ_SOURCES := $(wildcard base/*.c vm/classfile/*.c vm/classfile/verifier/*.c snapshot/file/*.c) \
	vm/options/release.c test/fuzz/fuzz.c test/unit/image_classes.c
FUZZ_OBJECTS := $(FUZZ_SOURCES:%=$(FUZZ)/obj/%.o)

$(FUZZ)/obj/%.o: % | fuzz-packages
	@mkdir -p $(@D)
	$(Q)clang $(CPPFLAGS) $(COMMON_CFLAGS) $(CFLAGS_sanitize) -Wno-unknown-warning-option -fsanitize=fuzzer-no-link \
		$(FILE_CFLAGS) -MMD -MP -c -o $@ $<

# The rest of the VM is left out: no target calls the few functions that refer to it.
$(FUZZ_NAMES:%=$(FUZZ)/%): $(FUZZ)/%: $(FUZZ)/obj/test/fuzz/%_fuzz.c.o $(FUZZ_OBJECTS)
	$(Q)clang $(SANITIZERS) -fsanitize=fuzzer -no-pie -Wl,--build-id,--unresolved-symbols=ignore-in-object-files -o $@ $^ \
		-ldeflate -llz4 -lxxhash

$(FUZZ)/corpus: | fuzz-packages
	$(Q)JAVA_HOME='$(JAVA_HOME)' test/fuzz/make-seeds $@

.PHONY: fuzz fuzz-packages $(FUZZ_NAMES:%=fuzz-%)
fuzz: $(FUZZ_NAMES:%=fuzz-%)

$(FUZZ_NAMES:%=fuzz-%): fuzz-%: $(FUZZ)/% $(FUZZ)/corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1 -close_fd_mask=2 \
		-artifact_prefix=$<- $(FUZZ)/corpus/$*

fuzz-packages:
	@tools/packages install build fuzz

-include $(wildcard $(FUZZ_OBJECTS:.o=.d))
