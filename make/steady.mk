# Speed after the start, beside HotSpot 17. docs/benchmarks.md describes both targets.

.PHONY: bench-steady
bench-steady:
	@tools/packages install build $(wildcard bench/steady/*/packages)
	@$(MAKE) -s -j$$(nproc) all
	@JAVA_HOME='$(JAVA_HOME)' bench/steady/compare $(THAW) $(ARGS)
