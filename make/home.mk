# build/jdk, a JAVA_HOME whose tools run on Thaw, and the script that lays it out.

HOME_TOOL := $(OUT)/bin/thaw-home
THAW_HOME := $(OUT)/jdk

all: $(THAW_HOME)/bin

$(HOME_TOOL): tools/thaw-home
	$(Q)install -D $< $@

$(THAW_HOME)/bin: $(HOME_TOOL) $(OUT)/flags $(wildcard $(JAVA_HOME)/lib $(JAVA_HOME)/bin)
	$(Q)$(HOME_TOOL) '$(JAVA_HOME)' $(THAW_HOME)

# ARGS is the number of rounds.
.PHONY: bench-mvn
bench-mvn:
	@tools/packages install build bench bench/mvn/packages
	@$(MAKE) -s -j$$(nproc) all $(SNAPSHOT_TOOL)
	@bench/mvn/compare $(OUT) $(ARGS)
