# thaw-bench, and the targets that run it. `make bench ARGS='--runs 5 hello h2'` passes on its arguments.

BENCH := $(OUT)/bin/thaw-bench

# The packages of the workloads that ARGS names; of all, if it names none and has no command of its own.
WORKLOAD_PACKAGES = $(wildcard $(patsubst %,%/packages,$(or $(wildcard $(addprefix bench/workloads/,$(ARGS))), \
	$(if $(filter --,$(ARGS)),,bench/workloads/*))))

.PHONY: bench bench-scale demo
bench:
	@tools/packages install build bench $(WORKLOAD_PACKAGES)
	@$(MAKE) -s -j$$(nproc) all $(BENCH) $(OUT)/bin/thaw-snapshot
	@JAVA_HOME='$(JAVA_HOME)' $(BENCH) --json build/bench.json --svg build/bench.svg $(ARGS)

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
