# Unit test programs, and the entry to test/run. `make test ARGS='-m int bytecode'` passes on a selection.

# Every file in test/unit/ that is not a test is linked into each of them.
UNIT_SUPPORT := $(patsubst %,$(OUT)/obj/%.o,$(filter-out %_test.c,$(wildcard test/unit/*.c)))
UNIT_TESTS := $(patsubst test/unit/%.c,$(OUT)/unit/%,$(wildcard test/unit/*_test.c))

# Sanitized code is slow to compile, so the parts that no unit test runs come from the debug build.
UNIT_OBJECTS := $(LIBRARY_OBJECTS)
ifeq ($(VARIANT),sanitize)
UNTESTED := $(filter-out snapshot/file/% vm/compiler/encode.c vm/compiler/x86_64/assembler.c,\
	$(filter snapshot/% vm/api/% vm/compiler/% vm/interpreter/% vm/jdk/%,$(SOURCES)))
PLAIN_OBJECTS := $(UNTESTED:%=build/debug/obj/%.o)
UNIT_OBJECTS := $(filter-out $(UNTESTED:%=$(OUT)/obj/%.o),$(LIBRARY_OBJECTS)) $(PLAIN_OBJECTS)

.PHONY: plain-objects
$(PLAIN_OBJECTS): plain-objects ;
plain-objects:
	@$(MAKE) -s VARIANT=debug $(PLAIN_OBJECTS)
endif

$(UNIT_TESTS): $(OUT)/unit/%: $(OUT)/obj/test/unit/%.c.o $(UNIT_SUPPORT) $(UNIT_OBJECTS) $(EXPORT_MAP)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $(EXPORT_LDFLAGS) -o $@ $(filter %.o,$^) $$(pkg-config --libs check) $(LDLIBS)

TEST_PACKAGES = build bench deb test bench/workloads/h2/packages $(SCENARIO_PACKAGES)

.PHONY: test
test:
	@tools/packages install $(TEST_PACKAGES)
	@JAVA_HOME='$(JAVA_HOME)' test/run $(ARGS)
	@$(if $(ARGS),,$(MAKE) test-embedding)

# The same build on each release of the JDK that it was not built with. A missing one comes from conda-forge.
.PHONY: test-releases
test-releases:
	@tools/packages install $(TEST_PACKAGES)
	@status=0; for release in 17 21 25; do \
		grep -q "^JAVA_VERSION=\"$$release" '$(JAVA_HOME)/release' && continue; \
		echo "JDK $$release"; \
		jdk=$$(tools/find-jdk --fetch $$release) && JAVA_HOME='$(JAVA_HOME)' test/run -r $$release $(ARGS) && \
			$(MAKE) -s test-embedding EMBEDDING_JDK="$$jdk" || status=1; \
	done; exit $$status
