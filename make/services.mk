# make bench-services times single services of the VM beside HotSpot. ARGS is a pattern that selects rows by name.

SERVICES := $(OUT)/services

.PHONY: bench-services
bench-services:
	@tools/packages install build
	@$(MAKE) -s -j$$(nproc) all $(SERVICES)/libnatives.so
	@JAVA_HOME='$(JAVA_HOME)' bench/services/compare $(THAW) $(SERVICES) '$(ARGS)'

$(SERVICES)/libnatives.so: bench/services/natives.c $(wildcard bench/services/*.java) $(OUT)/flags
	$(Q)'$(JAVA_HOME)/bin/javac' -d $(@D) $(filter %.java,$^)
	$(Q)$(CC) $(CPPFLAGS) $(WARNINGS) -Wno-missing-prototypes -O2 -shared -fPIC -o $@ $<
