JAVA_HOME ?= /usr/lib/jvm/java-17-openjdk-amd64
VARIANT ?= release
OUT := $(if $(filter release,$(VARIANT)),build,build/$(VARIANT))

CFLAGS_release := -O2
CFLAGS_debug := -O1 -DTHAW_DEBUG
CPPFLAGS := -I. -Iinclude -isystem $(JAVA_HOME)/include -isystem $(JAVA_HOME)/include/linux -D_GNU_SOURCE \
	-DTHAW_JAVA_HOME='"$(JAVA_HOME)"'
CFLAGS := -std=gnu11 -g -fPIE -fvisibility=hidden -fno-strict-aliasing -fwrapv -fno-omit-frame-pointer \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror $(CFLAGS_$(VARIANT))
LDFLAGS := -pie -rdynamic -Wl,-soname,libjvm.so -Wl,--version-script=vm/jni/exports.map -Wl,--build-id
LDLIBS := -Wl,-Bstatic -ljemalloc_pic -lffi_pic -lxxhash -llz4 -Wl,-Bdynamic -lm

SOURCES := $(shell find base gc vm snapshot -name '*.[cS]')
OBJECTS := $(SOURCES:%=$(OUT)/obj/%.o)

$(OUT)/bin/thaw: $(OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(OUT)/obj/%.o: %
	@mkdir -p $(@D)
	@$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -c -o $@ $<

-include $(OBJECTS:.o=.d)
