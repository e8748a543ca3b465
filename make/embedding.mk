# libjvm.so, for programs that embed the VM or run it as `java -XXaltjvm=build/lib`. For a release its objects are compiled
# apart, as position-independent code would slow the executable's start. It uses its host's malloc, and shares the
# executable's build id and so its snapshots. In an image of jlink's, the libraries that it needs lie beside it.

LIBJVM := $(OUT)/lib/libjvm.so
LIBJVM_OBJECTS := $(if $(filter -fPIC,$(CFLAGS)),$(LIBRARY_OBJECTS),$(LIBRARY_OBJECTS:$(OUT)/obj/%=$(OUT)/obj/pic/%))
EMBEDDING_TEST := $(OUT)/embedding

.PHONY: libjvm test-embedding
libjvm: all $(LIBJVM)

$(LIBJVM): $(LIBJVM_OBJECTS) vm/api/jni/exports.map $(THAW)
	@mkdir -p $(@D)
	$(Q)$(CC) -shared $(filter-out -pie -no-pie,$(LDFLAGS)) -Wl,-soname,libjvm.so,-z,defs,-z,nodelete $(SAME_BUILD_ID) \
		-Wl,--version-script=vm/api/jni/exports.map,--disable-new-dtags,-rpath,'$$ORIGIN' \
		-o $@ $(LIBJVM_OBJECTS) -lffi -lmd -lxxhash -llz4 -ldeflate -lunwind -lm

$(OUT)/obj/pic/%.o: % $(OUT)/flags
	@mkdir -p $(@D)
	$(Q)$(CC) $(CPPFLAGS) $(filter-out -fno-pie,$(CFLAGS)) -fPIC $(FILE_CFLAGS) -MMD -MP -c -o $@ $<

$(EMBEDDING_TEST)/host: test/embedding/host.c
	@mkdir -p $(@D)
	$(Q)$(CC) $(CPPFLAGS) $(COMMON_CFLAGS) -o $@ $<

# One host runs on HotSpot's library and on Thaw's, and must print the same.
EMBEDDING_JDK = $(JAVA_HOME)
test-embedding: $(EMBEDDING_TEST)/host $(LIBJVM)
	$(Q)$< $(EMBEDDING_JDK)/lib/server/libjvm.so > $(EMBEDDING_TEST)/expected
	$(Q)JAVA_HOME='$(EMBEDDING_JDK)' timeout 60 $< $(LIBJVM) > $(EMBEDDING_TEST)/actual
	$(Q)JAVA_HOME='$(EMBEDDING_JDK)' timeout 60 $(EMBEDDING_JDK)/bin/java -XXaltjvm="$$PWD/$(dir $(LIBJVM))" --version | grep -q Thaw
	$(Q)diff $(EMBEDDING_TEST)/expected $(EMBEDDING_TEST)/actual && echo 'embedding: ok'
