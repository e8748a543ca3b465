# thaw-bench, and the targets that run it. `make bench ARGS='--runs 5 hello h2'` passes on its arguments.

BENCH := $(OUT)/bin/thaw-bench

JOBS := $(wildcard $(addprefix bench/workloads/,$(ARGS)) $(addprefix bench/apps/,$(ARGS)))
OWN_JOBS := $(filter --,$(ARGS))$(wildcard $(ARGS:%=%/run.args))
# What ARGS names in the folder $(1); all that is there, if it names no job and has none of its own.
chosen_in = $(if $(JOBS)$(OWN_JOBS),$(filter $(1)/%,$(JOBS)),$(patsubst %/run.args,%,$(wildcard $(1)/*/run.args)))
WORKLOADS = $(call chosen_in,bench/workloads)
APPLICATIONS = $(call chosen_in,bench/apps)
BENCH_OPTIONS = $(filter-out $(notdir $(JOBS)),$(ARGS))

# Times the applications $(1), on JDK 25's library if there is one, and writes build/$(2).json and .svg.
time_applications = JAVA_HOME='$(JAVA_HOME)' bench/apps/compare $(BENCH) build/$(2) '$(1)' $(BENCH_OPTIONS)

.PHONY: apps bench bench-scale bench-set-aside demo
bench:
	@tools/packages install build bench $(wildcard $(WORKLOADS:%=%/packages) $(APPLICATIONS:%=%/packages))
	@$(MAKE) -s -j$$(nproc) all $(BENCH) $(OUT)/bin/thaw-snapshot
	@$(if $(WORKLOADS)$(OWN_JOBS),JAVA_HOME='$(JAVA_HOME)' $(BENCH) --json build/bench.json --svg build/bench.svg \
		$(filter-out $(notdir $(APPLICATIONS)),$(ARGS)))
	@$(if $(APPLICATIONS),$(call time_applications,$(APPLICATIONS),bench-apps))

bench-set-aside:
	@tools/packages install build bench $(wildcard bench/set-aside/*/packages)
	@$(MAKE) -s -j$$(nproc) all $(BENCH)
	@$(call time_applications,$(wildcard bench/set-aside/*),bench-set-aside)

apps:
	@tools/packages install build $(wildcard $(APPLICATIONS:%=%/packages))
	@JAVA_HOME='$(JAVA_HOME)' bench/apps/build build/apps $(APPLICATIONS)

# The smallest application is the baseline, whose time the cost of a class leaves out.
SCALE_CLASSES ?= 20 5000 50000
bench-scale:
	@tools/packages install build bench
	@$(MAKE) -s -j$$(nproc) all $(BENCH)
	@$(JAVA_HOME)/bin/java -cp /usr/share/java/asm-all.jar \
		bench/scale/Generate.java build/scale $(SCALE_CLASSES)
	@for kind in path loader; do \
		JAVA_HOME='$(JAVA_HOME)' $(BENCH) --vms thaw --per-class $(ARGS) $(SCALE_CLASSES:%=build/scale/$$kind-%) || exit; \
	done

demo:
	@tools/packages install build bench
	@echo 'Building Thaw.'
	@$(MAKE) -s -j$$(nproc) all $(BENCH)
	@echo 'Timing javac on three source files, whole process. The snapshot is trained on two other files.'
	@echo
	@JAVA_HOME='$(JAVA_HOME)' $(BENCH) --runs 3 --vms jdk17,thaw-off,thaw-default,thaw javac
	@echo 'Every run wrote the same class files as java. To do this with a program of your own:'
	@echo '    $(THAW) -Xsnapshot=app.snapshot -jar app.jar    # The first run writes the snapshot; later ones use it.'
