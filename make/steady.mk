# Speed after the start. docs/benchmarks.md describes bench-steady, and docs/warm-speed.md the others.

.PHONY: bench-shapes bench-steady bench-warm steady-prerequisites
steady-prerequisites:
	@tools/packages install build $(wildcard bench/steady/*/packages)
	@$(MAKE) -s -j$$(nproc) all

bench-steady: steady-prerequisites
	@JAVA_HOME='$(JAVA_HOME)' bench/steady/compare $(THAW) $(ARGS)

bench-warm: steady-prerequisites
	@jdk=$$(tools/find-jdk --fetch 25) && JAVA_HOME="$$jdk" bench/steady/compare --warm $(THAW) $(ARGS)

# ARGS holds regular expressions, which the shell must leave alone.
bench-shapes:
	@tools/packages install build bench/shapes/packages
	@$(MAKE) -s -j$$(nproc) all
	@jdk=$$(tools/find-jdk --fetch 25) && JAVA_HOME="$$jdk" bench/shapes/compare $(THAW) \
		$(foreach pattern,$(value ARGS),$(call quote,$(pattern)))
