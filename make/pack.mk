# thaw-pack. It is linked with the VM's objects, and so reads a Java command line exactly as the VM does.

PACK_TOOL := $(OUT)/bin/thaw-pack
PACK_TOOL_SOURCES := $(wildcard tools/thaw-pack/*.c) $(addprefix tools/common/,process.c relay.c text.c words.c)

$(PACK_TOOL): $(PACK_TOOL_SOURCES:%=$(OUT)/obj/%.o) $(LIBRARY_OBJECTS) | $(THAW) $(OUT)/lib/thaw-link
	$(Q)$(CC) $(LDFLAGS) -o $@ $(filter %.o,$^) -larchive -ljansson $(LDLIBS)
