# Speed after the start, beside HotSpot 17. docs/benchmarks.md describes both targets.

.PHONY: bench-steady
bench-steady:
	@tools/packages install build bench $(wildcard bench/steady/*/packages)
	@$(MAKE) -s -j$$(nproc) all $(BENCH)
	@JAVA_HOME='$(JAVA_HOME)' $(BENCH) --runs 3 --vms jdk17,jdk17-cds-tuned,thaw-default,thaw $(ARGS) bench/steady/*
