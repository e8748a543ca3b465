# `make gc-harness` runs the whole matrix on the harness's scenarios. ARGS='--quick javac' passes on its arguments.

GC_HARNESS := $(OUT)/bin/thaw-gc-harness
SCENARIO_PACKAGES := $(wildcard tools/thaw-gc-harness/scenarios/*/packages)

.PHONY: gc-harness faulty-vms
gc-harness:
	@tools/packages install build bench $(SCENARIO_PACKAGES) $(wildcard $(ARGS:%=bench/workloads/%/packages))
	@$(MAKE) -s -j$$(nproc) all $(GC_HARNESS)
	@JAVA_HOME='$(JAVA_HOME)' $(GC_HARNESS) --json build/gc-harness.json --junit build/gc-harness.xml $(ARGS)

# VMs with one mistake each, which the harness has to catch. The arguments are a FAULT_ macro and the file that tests it.
define faulty_vm
faulty-vms: $(OUT)/faults/$(1)
$(OUT)/faults/$(1): $(OBJECTS) $(EXPORT_MAP)
	@mkdir -p $$(@D)
	$(Q)$$(CC) $$(CPPFLAGS) $$(CFLAGS) -DFAULT_$(1) $$(LDFLAGS) $$(EXPORT_LDFLAGS) -o $$@ $(2) \
		$$(filter-out %/$(2).o,$$(OBJECTS)) $$(LDLIBS)
endef
$(eval $(call faulty_vm,NO_TABLE_SKIP,vm/core/classes/loader.c))
$(eval $(call faulty_vm,NO_SEGMENT_SKIP,vm/core/classes/loader.c))
$(eval $(call faulty_vm,HEAP_FIELD_KEPT,snapshot/write/describe.c))
$(eval $(call faulty_vm,NO_STATIC_CARD,vm/core/classes/unload.c))
$(foreach fault,NO_CARD_RESCAN NO_ROOT_RESCAN,$(eval $(call faulty_vm,$(fault),gc/cycle.c)))
$(foreach fault,NO_STACK_PINS NO_CRITICAL_PINS NO_WEAK_PINS NO_MODULE_PINS NO_INTERN_UPDATE,\
	$(eval $(call faulty_vm,$(fault),vm/core/objects/heap.c)))
