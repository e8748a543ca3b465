# Checks that memory stays level under churn. ARGS is the number of seconds, and then the kinds of churn if not all.

.PHONY: bench-soak
bench-soak:
	@tools/packages install build bench
	@$(MAKE) -s -j$$(nproc) all $(SNAPSHOT_TOOL)
	@JAVA_HOME='$(JAVA_HOME)' bench/soak/run $(THAW) $(ARGS)
