# Stalls, CPU and memory beside HotSpot's collectors. ARGS selects jobs, sizes and VMs, as in ARGS='cache 1g thaw g1'.

.PHONY: bench-heap
bench-heap:
	@tools/packages install build bench/heap/packages
	@$(MAKE) -s -j$$(nproc) all
	@JAVA_HOME='$(JAVA_HOME)' bench/heap/compare $(THAW) $(ARGS)
