# build/jdk, a JAVA_HOME whose tools run on Thaw, the script that lays it out, and the one behind its jlink.

HOME_TOOL := $(OUT)/bin/thaw-home
LINK_TOOL := $(OUT)/lib/thaw-link
THAW_HOME := $(OUT)/jdk

all: $(THAW_HOME)/bin $(LINK_TOOL)

$(LINK_TOOL): tools/thaw-link
	$(Q)install -D $< $@

$(HOME_TOOL): tools/thaw-home
	$(Q)install -D $< $@

$(THAW_HOME)/bin: $(HOME_TOOL) $(OUT)/flags $(wildcard $(JAVA_HOME)/lib $(JAVA_HOME)/bin)
	$(Q)$(HOME_TOOL) '$(JAVA_HOME)' $(THAW_HOME)

# ARGS is the number of edits and then the tools; or the number of copies of the project.
.PHONY: bench-builds bench-many-modules bench-mvn builds-prerequisites
builds-prerequisites:
	@tools/packages install build bench bench/builds/packages
	@$(MAKE) -s -j$$(nproc) all $(SNAPSHOT_TOOL)

bench-builds: builds-prerequisites
	@bench/builds/compare $(OUT) $(ARGS)

bench-mvn: builds-prerequisites
	@bench/builds/compare $(OUT) $(or $(ARGS),7) maven

bench-many-modules: builds-prerequisites
	@bench/builds/many-modules $(OUT) $(ARGS)
