#include "vm/core/objects/heap.h"
#include "options.h"
#include "vm/core/classes/unload.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/collection.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/native.h"
#include <sys/param.h>

static GcShape shape_of(Ref object) {
    const Class *cls = object_class(object);
    ASSERT(!class_is_frozen(cls), "the collector met an instance of the frozen class %s", class_name(cls));
    if (UNLIKELY(unload_is_marking)) unload_note_object(object);
    if (!class_is_array(cls))
        return (GcShape){GET(cls->ref_offsets), instance_granules(cls), cls->ref_count,
                         cls->reference_kind != REFERENCE_NONE};
    const int32_t length = array_length(object);
    return (GcShape){NULL, array_granules(cls, length), cls->element_type == TYPE_REF ? length : 0, false};
}

static void visit_buffers(void (*visit)(GcBuffer *buffer)) {
    for (Thread *t = thread_first(); t; t = t->next) visit(&t->buffer);
}

/* Names the roots that are visited next. */
static RefVisitor *labelled(GcRootVisitor *visitor, const char *kind) {
    visitor->kind = kind;
    visitor->owner = NULL;
    return &visitor->refs;
}

static void visit_thread(const Thread *t, GcRootVisitor *visitor) {
    gc_visit_roots(visitor, "a thread's object or exception", NULL, (Ref[]){t->object, t->exception}, 2);
    gc_visit_roots(visitor, "a thread's local root", NULL, t->local_roots.items, t->local_roots.count);
    stack_visit_roots(t, labelled(visitor, "a thread's stack"));
    monitor_visit_roots(t, labelled(visitor, "a thread's lock"));
}

static void visit_roots(GcRootVisitor *visitor) {
    for (const Thread *t = thread_first(); t; t = t->next) visit_thread(t, visitor);
    roots_visit_global(labelled(visitor, "a global root"));
    references_visit_pending(labelled(visitor, "the pending references"));
    vm_hooks.visit_code_roots(visitor);
    if (visitor->starts_full) unload_begin();
    for (const Loader *loader = loader_boot(); loader; loader = loader->next)
        if (!visitor->starts_full || loader_is_builtin(loader)) unload_visit_loader(loader, visitor);
}

static void process_weak(GcKind kind) {
    unload_trace();
    references_process(kind);
    unload_finish();
    vm_hooks.reclaim_code(kind);
    roots_clear_dead_weak();
    intern_remove_dead();
    monitor_sweep(gc_is_live);
}

static const char *name_of(Ref object) { return class_name(object_class(object)); }
static Ref weak_target(Ref reference) { return FIELD(Ref, reference, "java/lang/ref/Reference", "referent"); }

bool heap_initialize(Error *error) {
    const GcClient client = {ARRAY_DATA_OFFSET,  shape_of,          visit_buffers, visit_roots, process_weak,
                             heap_check_classes, heap_check_object, name_of,       weak_target};
    const GcOptions options = {.policy = vm_options.gc_policy,
                               .initial_size = vm_options.initial_heap,
                               .max_size = vm_options.max_heap,
                               .threads = (uint32_t)vm_options.processor_count,
                               .pause_goal_millis = (uint32_t)MIN(vm_options.pause_goal_millis, UINT32_MAX),
                               .stress = vm_options.gc_stress,
                               .stress_moves = vm_options.gc_stress_moves,
                               .stress_marks = vm_options.gc_stress_marks,
                               .verify = vm_options.gc_verify,
                               .before_pause = vm_hooks.before_pause,
                               .after_pause = vm_hooks.after_pause};
    return gc_initialize(&options, &client, error);
}

NATIVE(runtime_gc, "java/lang/Runtime.gc") {
    if (vm_options.ignore_explicit_gc) return true;
    world_stop(t);
    gc_collect();
    world_resume(t);
    return true;
}

NATIVE(runtime_free_memory, "java/lang/Runtime.freeMemory") {
    const HeapUsage usage = heap_usage();
    result->j = (int64_t)(usage.committed - usage.used);
    return true;
}

NATIVE(runtime_total_memory, "java/lang/Runtime.totalMemory") {
    result->j = (int64_t)heap_usage().committed;
    return true;
}

NATIVE(runtime_max_memory, "java/lang/Runtime.maxMemory") {
    result->j = (int64_t)heap_usage().max;
    return true;
}

NATIVE(rmi_max_object_inspection_age, "sun/rmi/transport/GC.maxObjectInspectionAge") {
    result->j = (int64_t)(heap_usage().nanos_since_full / 1000000);
    return true;
}
