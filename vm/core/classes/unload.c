#include "vm/core/classes/unload.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/module.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/exception.h"
#include <stdio.h>
#include <sys/param.h>

/* Between two full collections, class space may grow by what the first left, and at least by this. */
enum { MIN_GROWTH = 32 * SPACE_MB };

bool unload_is_marking;
static const Class *class_of_loaders, *class_of_mirrors;
static Loader *reached; /* Alive, and not yet traced. */
static size_t collection_threshold = MIN_GROWTH;
static uint64_t unloaded_classes;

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
    for (GcKind kind = GC_FULL; kind <= GC_LAST_RESORT && should_collect(loader, size); kind++) {
        gc_collect_because(kind, GC_CAUSE_CLASS_SPACE);
        plan_next_collection(); /* Also under a policy that never collects. */
    }
    const bool fits = has_room(loader, size);
    world_resume(t);
    return fits || throw_out_of_memory(t, "Metaspace");
}

uint64_t unload_class_count(void) { return unloaded_classes; }

void unload_visit_loader(const Loader *loader, GcRootVisitor *visitor) {
    gc_visit_roots(visitor, "a class loader", NULL, &loader->object, 1);
    gc_visit_roots(visitor, "what a class loader keeps", NULL, loader->kept.items, loader->kept.count);
    ClassSegmentIter classes = class_segment_iter(loader);
    for (const Class *cls; (cls = class_segment_next(&classes));) {
        ASSERT(!class_is_frozen(cls), "the collector met the frozen class %s", class_name(cls));
        const ClassState *state = class_state(cls);
        gc_visit_roots(visitor, "the state", class_name(cls), (Ref[]){state->mirror, state->init_error}, 2);
        gc_visit_roots(visitor, "the state", class_name(cls), state->roots, cls->root_count);
    }
}

static void reach(Loader *loader) {
    if (!loader || !__atomic_load_n(&loader->is_dead, __ATOMIC_RELAXED) ||
        !__atomic_exchange_n(&loader->is_dead, false, __ATOMIC_RELAXED))
        return;
    loader->next_reached = __atomic_exchange_n(&reached, loader, __ATOMIC_RELAXED);
}

void unload_begin(void) {
    if (!(unload_is_marking = loader_any_can_die())) return;
    class_of_loaders = loader_find(loader_boot(), SYMBOL("java/lang/ClassLoader"));
    class_of_mirrors = loader_find(loader_boot(), SYMBOL("java/lang/Class"));
    for (Loader *loader = first_custom_loader(); loader; loader = loader->next) loader->is_dead = true;
    for (const Thread *t = thread_first(); t; t = t->next)
        for (StackIter frames = stack_iter(t); stack_next(&frames);) reach(method_keeper(frames.method));
}

void unload_note_object(Ref object) {
    const Class *cls = object_class(object);
    reach(class_keeper(cls == class_of_mirrors ? mirror_class(object) : cls));
    if (class_displays(cls, class_of_loaders)) reach(loader_if_known(object));
}

static void keep_alive(__attribute__((unused)) RefVisitor *visitor, Ref object) { gc_keep_alive(object); }

/* A class links only to classes that its loader has recorded, and to those that their loaders have. */
void unload_trace(void) {
    while (reached) {
        const Loader *loader = reached;
        reached = loader->next_reached;
        reach(GET(loader->parent));
        ClassTableIter recorded = class_table_iter(loader);
        for (const Class *cls; (cls = class_table_next(&recorded));) reach(GET(cls->loader));
        unload_visit_loader(loader, &(GcRootVisitor){.refs = {keep_alive}});
    }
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
    for (const Loader *loader = first_custom_loader(); loader; loader = loader->next) {
        if (loader->is_dead) announce(loader);
        any_died |= loader->is_dead;
    }
    if (any_died) {
        constraints_forget_dead();
        failure_forget_dead();
        vm_hooks.forget_dead_constants();
        module_forget_dead();
        vm_hooks.forget_dead_code();
        loader_release_dead();
    }
    plan_next_collection();
}
