#include "vm/core/objects/heap.h"
#include "base/clock.h"
#include "frozen.h"
#include "options.h"
#include "vm/core/classes/module.h"
#include "vm/core/classes/unload.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/continuation.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/native.h"
#include <sys/param.h>

enum { LARGE_PROGRAM_CLASSES = 48 * SPACE_MB }; /* In its snapshot. That is some 7,000. */

static inline GcShape shape_of(Ref object) {
    const Class *cls = object_class(object);
    ASSERT(!class_is_frozen(cls), "the collector met an instance of the frozen class %s", class_name(cls));
    if (!class_is_array(cls))
        return (GcShape){GET(cls->ref_offsets), instance_granules(cls), cls->ref_count,
                         cls->reference_kind != REFERENCE_NONE};
    const int32_t length = array_length(object);
    return (GcShape){NULL, array_granules(cls, length), cls->element_type == TYPE_REF ? length : 0, false};
}

/* No branch tells arrays from instances, as it could not be predicted. An instance may end with its header, so its
 * first word stands in for a length, and is multiplied by 0. */
static void outlines_of(const Ref *objects, size_t count, GcOutline *restrict outlines) {
    for (size_t i = 0; i < count; i++) {
        const Class *cls = object_class(objects[i]);
        const size_t element_size = cls->outline_element_size;
        const uint32_t *length = object_field(objects[i], (size_t)(element_size != 0) * ARRAY_LENGTH_OFFSET);
        const size_t size = cls->outline_size + *length * element_size;
        outlines[i] = (GcOutline){(uint32_t)((size + GC_GRANULE - 1) / GC_GRANULE), cls->outline_slots};
        ASSERT(!size || outlines[i].granules == shape_of(objects[i]).granules, "%s has a wrong outline",
               class_name(cls));
    }
}

static void note_survivors(const Ref *objects, size_t count) {
    for (size_t i = 0; unload_is_marking && i < count; i++) unload_note_object(objects[i]);
}

static void visit_buffers(void (*visit)(GcBuffer *buffer)) {
    for (Thread *t = thread_first_awake(); t; t = t->next_awake) visit(&t->buffer);
}

/* Names the roots that are visited next. */
static RefVisitor *labelled(GcRootVisitor *visitor, const char *kind) {
    visitor->kind = kind;
    visitor->owner = NULL;
    return &visitor->refs;
}

static void visit_thread(const Thread *t, GcRootVisitor *visitor) {
    gc_visit_roots(visitor, "a thread's object or exception", NULL,
                   (Ref[]){t->object, t->current, t->scoped_value_cache, t->exception}, 4);
    gc_visit_roots(visitor, "a thread's local root", NULL, t->local_roots.items, t->local_roots.count);
#ifndef FAULT_NO_CRITICAL_PINS
    gc_visit_roots(visitor, "a critical section", NULL, t->critical_arrays.items, t->critical_arrays.count);
#endif
    stack_visit_roots(t, labelled(visitor, "a thread's stack"));
    monitor_visit_roots(t, labelled(visitor, "a thread's lock"));
}

/* What C holds besides its roots. */
static void visit_pins(GcRootVisitor *visitor) {
    const bool is_young = visitor->scope == GC_PINS_YOUNG;
    for (Thread *t = is_young ? thread_first_awake() : thread_first(); t; t = is_young ? t->next_awake : t->next) {
        visitor->refs.visit(&visitor->refs, t->awaited);
#ifndef FAULT_NO_STACK_PINS
        thread_scan_stack(t, visitor->pin_words);
#endif
    }
#ifndef FAULT_NO_WEAK_PINS
    roots_visit_weak(&visitor->refs);
#endif
#ifndef FAULT_NO_MODULE_PINS
    if (!is_young) module_visit_untraced(&visitor->refs);
#endif
}

/* A young collection updates no table outside the heap, so those pin too. New entries of the large ones are noted. */
static void visit_young_pins(GcRootVisitor *visitor) {
    visit_pins(visitor);
    monitor_visit_objects(&visitor->refs);
    vm_hooks.agents.visit_young_tagged(&visitor->refs);
}

/* A saved frame is deoptimized if one of its objects moves, which costs far more than copying gains. */
static bool may_move_young(void) { return roots_are_noted && !saved_frames_are_young; }

/* A dormant thread has only old objects. Those of classes and loaders are tracked or noted, once there has been a
 * collection. */
static void visit_young_roots(GcRootVisitor *visitor) {
    for (const Thread *t = thread_first_awake(); t; t = t->next_awake) visit_thread(t, visitor);
    roots_visit_noted(labelled(visitor, "a new root"));
    if (!roots_are_noted) unload_visit_roots(visitor);
}

static void visit_roots(GcRootVisitor *visitor) {
    if (visitor->scope == GC_ROOTS_IMPLIED) return unload_visit_roots(visitor);
    if (visitor->scope == GC_PINS_YOUNG) return visit_young_pins(visitor);
    if (visitor->scope == GC_ROOTS_FIRST) references_begin_marking();
    if (visitor->scope == GC_ROOTS_PINNED) visit_pins(visitor);
    if (visitor->scope == GC_ROOTS_YOUNG) {
        visit_young_roots(visitor);
    } else {
        for (const Thread *t = thread_first(); t; t = t->next) visit_thread(t, visitor);
        unload_visit_roots(visitor);
    }
    roots_visit_global(labelled(visitor, "a global root"));
    references_visit_pending(labelled(visitor, "the pending references"));
    vm_hooks.visit_code_roots(visitor);
}

static Ref if_live(Ref object) { return gc_is_live(object) ? object : 0; }

/* A newly interned string is noted as a root, so that a young collection need not search the table. */
static void process_weak(GcKind kind) {
    references_process(kind);
    if (kind != GC_YOUNG) unload_finish();
    roots_clear_dead_weak();
    vm_hooks.reclaim_code(kind);
    vm_hooks.agents.sweep_tags(kind);
    if (kind != GC_YOUNG || !roots_are_noted) intern_update(if_live);
    monitor_sweep(gc_is_live);
    if (!roots_are_noted) unload_track_all_classes();
    roots_note_afresh();
    saved_frames_are_young = false;
    world_make_dormant();
}

static void update_weak(void) {
#ifndef FAULT_NO_INTERN_UPDATE
    intern_update(gc_moved_to);
#endif
    monitor_update(gc_moved_to);
    saved_frames_epoch++;
    vm_hooks.agents.move_tags();
    if (vm_options.gc_verify) heap_check_tables();
}

static void before_pause(void) {
    if (agents_want(EVENT_GARBAGE_COLLECTION_START)) vm_hooks.agents.note_pause(EVENT_GARBAGE_COLLECTION_START);
    vm_hooks.before_pause();
}

static void after_pause(const GcEvent *event) {
    vm_hooks.after_pause(event);
    if (agents_want(EVENT_GARBAGE_COLLECTION_FINISH)) vm_hooks.agents.note_pause(EVENT_GARBAGE_COLLECTION_FINISH);
}

static const char *name_of(Ref object) { return class_name(object_class(object)); }

bool heap_initialize(Error *error) {
    const GcClient client = {.array_offset = ARRAY_DATA_OFFSET,
                             .shape_of = shape_of,
                             .outlines_of = outlines_of,
                             .note_survivors = note_survivors,
                             .weak_slot = reference_referent_slot,
                             .retains_target = reference_retains_referent,
                             .visit_buffers = visit_buffers,
                             .visit_roots = visit_roots,
                             .may_move_young = may_move_young,
                             .process_weak = process_weak,
                             .update_weak = update_weak,
                             .check_roots = heap_check_classes,
                             .find_fault = heap_check_object,
                             .name_of = name_of,
                             .stop_world = world_stop_for_worker,
                             .resume_world = world_resume_for_worker,
                             .pin_world = world_pin,
                             .unpin_world = world_unpin,
                             .count_wakeups = world_count_wakeups};
    const GcOptions options = {.policy = vm_options.gc_policy,
                               .initial_size = vm_options.initial_heap,
                               .max_size = vm_options.max_heap,
                               .pretouches = vm_options.pretouches_heap,
                               .is_large_program = stored_classes_end > SPACE_CLASSES + LARGE_PROGRAM_CLASSES,
                               .threads = (uint32_t)vm_options.processor_count,
                               .pause_goal_millis = (uint32_t)MIN(vm_options.pause_goal_millis, UINT32_MAX),
                               .stress = vm_options.gc_stress,
                               .stress_moves = vm_options.gc_stress_moves,
                               .stress_marks = vm_options.gc_stress_marks,
                               .verify = vm_options.gc_verify,
                               .before_pause = before_pause,
                               .after_pause = after_pause};
    return gc_initialize(&options, &client, error);
}

/* The world is stopped before and after, and runs in between. */
static void collect_concurrently(Thread *t) {
    for (const uint64_t since = gc_usage().collections; !gc_collect_concurrently(since); world_stop(t)) {
        world_resume(t);
        thread_block(t);
        gc_await_cycle();
        thread_unblock(t);
    }
}

NATIVE(runtime_gc, "java/lang/Runtime.gc") {
    if (vm_options.ignore_explicit_gc) return true;
    world_stop(t);
    if (vm_options.explicit_gc_is_concurrent)
        collect_concurrently(t);
    else
        gc_collect();
    world_resume(t);
    return true;
}

NATIVE(runtime_free_memory, "java/lang/Runtime.freeMemory") {
    const GcUsage usage = gc_usage();
    result->j = (int64_t)(usage.committed - usage.used);
    return true;
}

NATIVE(runtime_total_memory, "java/lang/Runtime.totalMemory") {
    result->j = (int64_t)gc_usage().committed;
    return true;
}

NATIVE(runtime_max_memory, "java/lang/Runtime.maxMemory") {
    result->j = (int64_t)gc_usage().max;
    return true;
}

NATIVE(rmi_max_object_inspection_age, "sun/rmi/transport/GC.maxObjectInspectionAge") {
    result->j = (int64_t)(gc_usage().nanos_since_full / NANOS_PER_MILLI);
    return true;
}
