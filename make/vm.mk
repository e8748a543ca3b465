# The VM's objects and its executable. V=1 shows the commands.

Q := $(if $(V),,@)

# It takes a sixth of the compiler's time and changes no code, so CI does without.
DEBUG_INFO ?= -g

# jemalloc serves the VM alone; see base/allocator.c. The linker sends our calls to the __wrap_ functions.
JEMALLOC := $(OUT)/obj/libjemalloc.a
JEMALLOC_NAMES := malloc=__wrap_malloc calloc=__wrap_calloc $(foreach name,realloc free aligned_alloc memalign valloc \
	posix_memalign malloc_usable_size mmap munmap pthread_atfork secure_getenv readlink,$(name)=jemalloc_$(name))
JEMALLOC_LIBS := $(JEMALLOC) -Wl,--exclude-libs=libjemalloc.a,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free

# The release executable has a fixed address: it starts with no relocation to apply, and Debian's static libunwind
# allows nothing else. The other variants are position-independent, so that tests expose a native address in a snapshot.
CFLAGS_release := -O2 -fno-pie
LDFLAGS_release := -no-pie
LDLIBS_release := $(JEMALLOC_LIBS) -Wl,-Bstatic -lunwind -llzma -Wl,-Bdynamic

CFLAGS_debug := -O1 -fPIC -DTHAW_DEBUG
LDFLAGS_debug := -pie
LDLIBS_debug := $(JEMALLOC_LIBS) -lunwind

# ASan brings its own allocator. Its reports need line numbers.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
CFLAGS_sanitize := $(CFLAGS_debug) $(SANITIZERS) $(DEBUG_INFO:-g0=-g1)
LDFLAGS_sanitize := -pie $(SANITIZERS)
LDLIBS_sanitize := -lunwind

CPPFLAGS := -I. -Iinclude -isystem $(JAVA_HOME)/include -isystem $(JAVA_HOME)/include/linux -D_GNU_SOURCE \
	-DTHAW_JAVA_HOME='"$(JAVA_HOME)"'
# Messages are cut to fit their buffers on purpose.
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-format-truncation -Werror
COMMON_CFLAGS := -std=gnu11 $(DEBUG_INFO) -fvisibility=hidden -fno-strict-aliasing -fwrapv -fno-omit-frame-pointer \
	-ffunction-sections -fdata-sections $(WARNINGS)
CFLAGS := $(COMMON_CFLAGS) $(CFLAGS_$(VARIANT))

# Only its __start_ and __stop_ symbols refer to the table of natives, which nostart-stop-gc keeps.
LDFLAGS := $(LDFLAGS_$(VARIANT)) -Wl,--build-id,--as-needed,--gc-sections,-z,nostart-stop-gc,-z,noexecstack
# The JDK's libraries ask for libjvm.so, and the executable answers to that name.
EXPORT_MAP := vm/api/jni/exports.map
EXPORT_LDFLAGS := -rdynamic -Wl,-soname,libjvm.so -Wl,--version-script=$(EXPORT_MAP)
LDLIBS := -Wl,-Bstatic -lffi_pic -lmd -lxxhash -llz4 -ldeflate -Wl,-Bdynamic $(LDLIBS_$(VARIANT)) -lm

SOURCES := $(sort $(shell find base gc vm snapshot -name '*.[cS]' 2>/dev/null))
OBJECTS := $(SOURCES:%=$(OUT)/obj/%.o)
# What another program with a main of its own links against.
LIBRARY_OBJECTS := $(filter-out %/vm/launcher/main.c.o,$(OBJECTS))

$(THAW): $(OBJECTS) $(EXPORT_MAP)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $(EXPORT_LDFLAGS) -o $@ $(OBJECTS) $(LDLIBS)

# Whatever links this object needs the library too.
$(OUT)/obj/base/allocator.c.o: $(JEMALLOC)
$(JEMALLOC): make/vm.mk | prerequisites
	@mkdir -p $(@D)
	$(Q)objcopy $(JEMALLOC_NAMES:%=--redefine-sym %) "$$($(CC) -print-file-name=libjemalloc_pic.a)" $@

# For linking another file that reads and writes the executable's snapshots.
SAME_BUILD_ID = -Wl,--build-id=0x$$(LC_ALL=C readelf -n $(THAW) | sed -n 's/.*Build ID: //p')

$(OUT)/obj/%.o: % $(OUT)/flags
	@mkdir -p $(@D)
	$(Q)$(CC) $(CPPFLAGS) $(CFLAGS) $(FILE_CFLAGS) -MMD -MP -c -o $@ $<

%_avx2.c.o: FILE_CFLAGS := -mavx2
# Or these checks would take half of each compilation in the debug build.
build/debug/%/compiler/allocation_check.c.o build/debug/%/compiler/ir_debug.c.o: FILE_CFLAGS := -O3

# Changes when the flags or the JDK do, and then everything is built again. An upgraded JDK's files may have old times.
FLAGS_RECORD := $(subst ',,$(CC) $(CPPFLAGS) $(CFLAGS)) $(shell cksum $(JAVA_HOME)/release 2>/dev/null)
.PHONY: prerequisites
$(OUT)/flags: prerequisites
	@mkdir -p $(@D)
	@echo '$(FLAGS_RECORD)' | cmp -s - $@ || echo '$(FLAGS_RECORD)' > $@

prerequisites:
	@tools/packages check '$(CC)' '$(JAVA_HOME)'

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
