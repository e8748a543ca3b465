# make                  builds build/bin/thaw and its default snapshot; VARIANT=debug builds into build/debug/
# make demo | test | bench | gc-harness | tools   install the Debian packages that they lack, then do what their names say
# make install | uninstall [PREFIX=/usr/local] [DESTDIR=]; make deb
# make lint | format | fuzz | clean
# Each file in make/ holds one group of rules. docs/internals/testing.md describes the targets.

DEBIAN_JDK := /usr/lib/jvm/java-17-openjdk-amd64
# Any text as one word of a command.
quote = '$(subst ','\'',$(1))'
# The build runs on the JDK itself, even in a shell that is set up to use Thaw.
override JAVA_HOME := $(or $(shell realpath -eq $(call quote,$(JAVA_HOME)/library)),$(JAVA_HOME),$(DEBIAN_JDK))
unexport JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS THAW_OPTIONS
VARIANT ?= release
OUT := $(if $(filter release,$(VARIANT)),build,build/$(VARIANT))
THAW := $(OUT)/bin/thaw

ifeq ($(filter release debug sanitize,$(VARIANT)),)
$(error VARIANT is "$(VARIANT)"; use release, debug or sanitize)
endif
ifneq ($(word 2,$(JAVA_HOME))$(findstring ',$(JAVA_HOME)),)
$(error JAVA_HOME is "$(JAVA_HOME)", and make cannot use a space or a quote there; give it a link to that JDK)
endif

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: all clean

all: $(THAW)

clean:
	rm -rf build

# The other fragments use the variables of vm.mk.
include make/vm.mk $(filter-out make/vm.mk,$(wildcard make/*.mk))
