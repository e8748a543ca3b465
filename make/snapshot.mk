# The default snapshot, which holds the classes of java.base that snapshot/default/Warmup.java uses.

DEFAULT_SNAPSHOT := $(OUT)/lib/default.snapshot
WARMUP := $(OUT)/lib/warmup.jar

all: $(DEFAULT_SNAPSHOT)

# It is installed too, as the VM makes a default snapshot for any other JDK in the user's cache.
$(WARMUP): snapshot/default/Warmup.java | prerequisites
	@rm -rf $(OUT)/warmup && mkdir -p $(@D)
	$(Q)$(JAVA_HOME)/bin/javac --release 17 -Xlint:all -Werror -d $(OUT)/warmup $<
	$(Q)$(JAVA_HOME)/bin/jar --create --file $@ -C $(OUT)/warmup .

$(DEFAULT_SNAPSHOT): $(THAW) $(WARMUP)
	@mkdir -p $(@D)
	$(Q)env -u LC_ALL LANG=C.UTF-8 JAVA_HOME='$(JAVA_HOME)' \
		$(THAW) -Xsnapshot:off -Xsnapshot:base -Xsnapshot:profile -Xsnapshot:write=$@ -cp $(WARMUP) Warmup

# thaw-snapshot is the VM with another main. It takes the VM's build id, and so reads exactly the files that the VM does.
SNAPSHOT_TOOL := $(OUT)/bin/thaw-snapshot
SNAPSHOT_TOOL_SOURCES := $(wildcard tools/thaw-snapshot/*.c) $(addprefix tools/common/,process.c text.c words.c)

$(SNAPSHOT_TOOL): $(SNAPSHOT_TOOL_SOURCES:%=$(OUT)/obj/%.o) $(LIBRARY_OBJECTS) $(THAW)
	$(Q)$(CC) $(LDFLAGS) $(SAME_BUILD_ID) -o $@ $(filter %.o,$^) -ljansson $(LDLIBS)
