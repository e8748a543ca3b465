# Virtual threads beside HotSpot 25. ARGS selects rows, as in ARGS='tasks parked'.

.PHONY: bench-threads
bench-threads:
	@tools/packages install build bench/threads/packages
	@$(MAKE) -s -j$$(nproc) all
	@jdk=$$(tools/find-jdk --fetch 25) && JAVA_HOME="$$jdk" bench/threads/compare $(THAW) $(ARGS)
