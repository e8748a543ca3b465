#include "vm/core/classes/unload.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/module.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include <stdio.h>
#include <sys/param.h>

/* Between two full collections, class space may grow by what the first left, and at least by this. */
enum { MIN_GROWTH = 32 * SPACE_MB };

bool unload_is_marking;
static uint64_t generation;
static const Class *class_of_loaders, *class_of_mirrors;
static Loader *reached; /* Alive, and not yet traced. */
static size_t collection_threshold = MIN_GROWTH;
static uint64_t loaded_classes, unloaded_classes;

static Loader *first_custom_loader(void) { return loader_builtin(LOADER_APP)->next; }

static bool has_room(const Loader *loader, size_t size) {
    if (vm_options.max_class_space && segment_total_size() >= vm_options.max_class_space) return false;
    return loader_is_builtin(loader) ? space_has_room(size) : space_can_lend(size);
}

static size_t footprint(void) { return segment_total_size() + symbol_held_size(); }

static bool should_collect(const Loader *loader, size_t size) {
    return !has_room(loader, size) || (loader_any_can_die() && footprint() >= collection_threshold);
}

static void plan_next_collection(void) { collection_threshold = footprint() + MAX(footprint(), (size_t)MIN_GROWTH); }

bool unload_make_room(Thread *t, const Loader *loader, size_t size) {
    if (LIKELY(!should_collect(loader, size))) return true;
    world_stop(t);
    if (!space_can_lend(size)) loader_stop_keeping_dead();
    if (has_room(loader, size) && should_collect(loader, size)) gc_mark_soon(GC_CAUSE_CLASS_SPACE);
    for (GcKind kind = GC_FULL; kind <= GC_LAST_RESORT && !has_room(loader, size); kind++)
        gc_collect_because(kind, GC_CAUSE_CLASS_SPACE);
    plan_next_collection(); /* Also if marking has only begun, or the policy never collects. */
    const bool fits = has_room(loader, size);
    world_resume(t);
    return fits || throw_out_of_memory(t, "Metaspace");
}

uint64_t unload_loaded_count(void) { return __atomic_load_n(&loaded_classes, __ATOMIC_RELAXED); }
uint64_t unload_class_count(void) { return unloaded_classes; }
uint64_t unload_generation(void) { return generation; }

static void track(const Class *cls, bool is_tracked) {
    const ClassState *state = class_state(cls);
    gc_track_roots(&state->mirror, 1, is_tracked);
    gc_track_roots(&state->init_error, 1, is_tracked);
    gc_track_roots(state->roots, cls->root_count, is_tracked);
}

static void track_loader(const Loader *loader, bool is_tracked) {
    ClassSegmentIter classes = class_segment_iter(loader);
    for (const Class *cls; (cls = class_segment_next_with_versions(&classes));) track(cls, is_tracked);
}

void unload_track_class(const Class *cls) {
    if (!class_is_array(cls) && !class_is_primitive(cls) && !class_is_version(cls))
        __atomic_add_fetch(&loaded_classes, 1, __ATOMIC_RELAXED);
    if (!roots_are_noted) return;
    track(cls, true);
#ifndef FAULT_NO_STATIC_CARD
    gc_mark_card(&class_state(cls)->mirror);
#endif
}

void unload_track_all_classes(void) {
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) track_loader(loader, true);
}

static void enqueue(Loader *loader) { loader->next_reached = __atomic_exchange_n(&reached, loader, __ATOMIC_RELAXED); }

static void reach(Loader *loader) {
    if (loader && __atomic_load_n(&loader->is_unreached, __ATOMIC_RELAXED) &&
        __atomic_exchange_n(&loader->is_unreached, false, __ATOMIC_RELAXED))
        enqueue(loader);
}

/* A method may have kept its body from an older version than the present one. */
static void reach_versions(const Class *cls) {
    reach(class_keeper(class_current(cls)));
    for (uint32_t i = 0; i < class_method_count(cls); i++)
        if (class_method_at(cls, i)->body.offset) reach(body_keeper(method_body(class_method_at(cls, i))));
}

static void visit_loader(const Loader *loader, GcRootVisitor *visitor) {
    gc_visit_roots(visitor, "a class loader", NULL, &loader->object, 1);
    gc_visit_roots(visitor, "what a class loader keeps", NULL, loader->kept.items, loader->kept.count);
    ClassSegmentIter classes = class_segment_iter(loader);
    for (const Class *cls; (cls = class_segment_next_with_versions(&classes));) {
        ASSERT(!class_is_frozen(cls), "the collector met the frozen class %s", class_name(cls));
        const ClassState *state = class_state(cls);
        gc_visit_roots(visitor, "the state", class_name(cls), (Ref[]){state->mirror, state->init_error}, 2);
        gc_visit_roots(visitor, "the state", class_name(cls), state->roots, cls->root_count);
        if (UNLIKELY(cls->history.offset) && unload_is_marking) reach_versions(cls);
    }
}

static void begin_marking(void) {
    if (!(unload_is_marking = loader_any_can_die())) return;
    class_of_loaders = loader_find(loader_boot(), SYMBOL("java/lang/ClassLoader"));
    class_of_mirrors = loader_find(loader_boot(), SYMBOL("java/lang/Class"));
    for (Loader *loader = first_custom_loader(); loader; loader = loader->next) loader->is_unreached = true;
}

/* Since it was last traced, a loader may have gained classes, and they may have gained roots. One that was made during
 * the marking counts as reached. */
static void start_round(GcRootVisitor *visitor) {
    reached = NULL;
    for (Loader *loader = first_custom_loader(); loader; loader = loader->next)
        if (!loader->is_unreached) enqueue(loader);
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) visit_loader(loader_builtin(which), visitor);
    for (const Thread *t = thread_first(); t && unload_is_marking; t = t->next)
        for (StackIter frames = stack_iter_whole(t); stack_next(&frames);) reach(stack_keeper(&frames));
}

void unload_note_object(Ref object) {
    const Class *cls = object_class(object);
    reach(class_keeper(cls == class_of_mirrors ? mirror_class(object) : cls));
    if (class_displays(cls, class_of_loaders)) reach(loader_if_known(object));
}

/* A class links only to classes that its loader has recorded, and to those that their loaders have. */
static void visit_reached(GcRootVisitor *visitor) {
    while (reached) {
        const Loader *loader = reached;
        reached = loader->next_reached;
        reach(GET(loader->parent));
        ClassTableIter recorded = class_table_iter(loader);
        for (const Class *cls; (cls = class_table_next(&recorded));) reach(GET(cls->loader));
        visit_loader(loader, visitor);
    }
}

void unload_visit_roots(GcRootVisitor *visitor) {
    const GcRootScope scope = visitor->scope;
    if (scope == GC_ROOTS_FIRST) begin_marking();
    if (scope == GC_ROOTS_FIRST || scope == GC_ROOTS_AGAIN) start_round(visitor);
    if (scope == GC_ROOTS_FIRST || scope == GC_ROOTS_AGAIN || scope == GC_ROOTS_IMPLIED) return visit_reached(visitor);
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) visit_loader(loader, visitor);
}

static void announce(const Loader *loader) {
    ClassSegmentIter classes = class_segment_iter(loader);
    for (const Class *cls; (cls = class_segment_next(&classes));) {
        if (class_is_array(cls)) continue;
        unloaded_classes++;
        if (vm_options.verbose_class) printf("[class,unload] unloading class %s\n", CLASS_JAVA_NAME(cls));
    }
    if (vm_options.verbose_class) fflush(stdout);
}

void unload_finish(void) {
    if (!unload_is_marking) return;
    unload_is_marking = false;
    bool any_died = false;
    for (Loader *loader = first_custom_loader(); loader; loader = loader->next) {
        if (!loader->is_unreached) continue;
        any_died = loader->is_dead = true;
        announce(loader);
        track_loader(loader, false);
    }
    if (any_died) {
        generation++;
        constraints_forget_dead();
        failure_forget_dead();
        vm_hooks.forget_dead_constants();
        module_forget_dead();
        vm_hooks.forget_dead_code();
        loader_release_dead();
    }
    plan_next_collection();
}
