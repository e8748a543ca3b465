# The tools that run Java programs. Each is its folder in tools/ and the shared tools/common/.

JOB_TOOLS := thaw-bench thaw-gc-harness
tool_objects = $(patsubst %,$(OUT)/obj/%.o,$(wildcard tools/$(1)/*.c tools/common/*.c) $(addprefix base/,check.c memory.c text.c))

.SECONDEXPANSION:
$(JOB_TOOLS:%=$(OUT)/bin/%): $$(call tool_objects,$$(@F))
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) -o $@ $^ -ljansson -lxxhash -lm

.PHONY: tools
tools:
	@tools/packages install build bench
	@$(MAKE) -s -j$$(nproc) all $(JOB_TOOLS:%=$(OUT)/bin/%) $(SNAPSHOT_TOOL) $(PACK_TOOL)
