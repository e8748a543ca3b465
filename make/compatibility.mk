# Checks with other people's programs, which are too slow for CI. docs/compatibility.md describes them.
# ARGS names some of the suites or programs; `make suites OPTIONS=-Xcomp` passes options to Thaw.

SUITES = $(or $(ARGS),$(patsubst test/suites/%/packages,%,$(wildcard test/suites/*/packages)))
PROGRAMS = $(foreach name,$(or $(ARGS),*),$(or $(wildcard bench/more/$(name)),$(name)))

.PHONY: suites programs
suites:
	@tools/packages install build $(SUITES:%=test/suites/%/packages)
	@$(MAKE) -s -j$$(nproc) all
	@status=0; for suite in $(SUITES); do echo "$$suite"; \
		JAVA_HOME='$(JAVA_HOME)' test/suites/run "$$suite" $(THAW) $(OPTIONS) || status=1; done; exit $$status

programs:
	@tools/packages install build bench $(wildcard $(PROGRAMS:%=%/packages))
	@$(MAKE) -s -j$$(nproc) all $(BENCH)
	@JAVA_HOME='$(JAVA_HOME)' $(BENCH) --runs 1 --vms thaw-off,thaw-default,thaw $(PROGRAMS)
