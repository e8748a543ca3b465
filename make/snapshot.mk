# The default snapshot, which holds the classes of java.base that snapshot/default/Warmup.java uses.

DEFAULT_SNAPSHOT := $(OUT)/lib/default.snapshot
WARMUP := $(OUT)/warmup

all: $(DEFAULT_SNAPSHOT)

$(WARMUP).jar: snapshot/default/Warmup.java | prerequisites
	@rm -rf $(WARMUP)
	$(Q)$(JAVA_HOME)/bin/javac --release 17 -Xlint:all -Werror -d $(WARMUP) $<
	$(Q)$(JAVA_HOME)/bin/jar --create --file $@ -C $(WARMUP) .

# A snapshot fits one build of the JDK, so an upgrade of the JDK makes a new one.
$(DEFAULT_SNAPSHOT): $(THAW) $(WARMUP).jar $(wildcard $(JAVA_HOME)/lib/modules)
	@mkdir -p $(@D)
	$(Q)env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u LC_ALL LANG=C.UTF-8 JAVA_HOME='$(JAVA_HOME)' \
		$(THAW) -Xsnapshot:off -Xsnapshot:base -Xsnapshot:write=$@ -cp $(WARMUP).jar Warmup

# thaw-snapshot is the VM with another main. It takes the VM's build id, and so reads exactly the files that the VM does.
SNAPSHOT_TOOL := $(OUT)/bin/thaw-snapshot
SNAPSHOT_TOOL_SOURCES := $(wildcard tools/thaw-snapshot/*.c) tools/common/process.c tools/common/text.c

$(SNAPSHOT_TOOL): $(SNAPSHOT_TOOL_SOURCES:%=$(OUT)/obj/%.o) $(LIBRARY_OBJECTS) $(THAW)
	$(Q)$(CC) $(LDFLAGS) -Wl,--build-id=0x$$(LC_ALL=C readelf -n $(THAW) | sed -n 's/.*Build ID: //p') \
		-o $@ $(filter %.o,$^) -ljansson $(LDLIBS)
