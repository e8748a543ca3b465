#include "gc/verify.h"
#include "base/memory.h"
#include "gc/blocks.h"
#include "gc/trace.h"
#include <stdio.h>

enum { PATH_END_LENGTH = 20 /* A longer path is printed without its middle. */ };
#define FROM_ROOT UINT32_MAX
#define WEAK_SLOT UINT32_MAX

/* A reference, and how the walk first came to it. */
typedef struct {
    Ref object;
    uint32_t parent; /* An index into the steps, or FROM_ROOT. */
    uint32_t slot;   /* In the parent, or WEAK_SLOT; for a root, an index into the origins. */
} Step;

typedef struct {
    GcRootVisitor roots;
    VEC(GcRootVisitor) origins;
    VEC(Step) steps; /* Breadth first, so that a path is a shortest one. */
    uint8_t *seen;
    Ref end;
    bool after_marking;
} Walk;

static void print_step(const Walk *walk, const Step *step, const char *name) {
    if (step->parent == FROM_ROOT) {
        const GcRootVisitor *origin = &walk->origins.items[step->slot];
        fprintf(stderr, "  root: %s%s%s", origin->kind, origin->owner ? " of " : "", origin->owner ?: "");
    } else if (step->slot == WEAK_SLOT) {
        fputs("  weak reference", stderr);
    } else {
        const GcShape shape = gc_client.shape_of(walk->steps.items[step->parent].object);
        fprintf(stderr, shape.offsets ? "  field at offset %u" : "  element %u",
                shape.offsets ? shape.offsets[step->slot] : step->slot);
    }
    fprintf(stderr, " -> %#x %s\n", step->object, name);
}

static _Noreturn void report(const Walk *walk, const Step *offender, const char *name, const char *fault) {
    VEC(const Step *) path = {0};
    for (uint32_t i = offender->parent; i != FROM_ROOT; i = walk->steps.items[i].parent)
        VEC_PUSH(&path, &walk->steps.items[i]);
    fputs("The path from a root to the offender:\n", stderr);
    for (size_t i = path.count; i--;) {
        if (i < PATH_END_LENGTH || path.count - i <= PATH_END_LENGTH)
            print_step(walk, path.items[i], gc_client.name_of(path.items[i]->object));
        else if (i == PATH_END_LENGTH)
            fputs("  ...\n", stderr);
    }
    print_step(walk, offender, name);
    fatal("heap verification failed %s marking: %#x %s", walk->after_marking ? "after" : "before", offender->object,
          fault);
}

static void reach(Walk *walk, Step step) {
    if (!step.object) return;
    if (step.object < HEAP_START || step.object >= walk->end) report(walk, &step, "?", "lies outside the heap");
    const size_t bit = step.object - HEAP_START;
    if (walk->seen[bit / 8] >> bit % 8 & 1) return;
    walk->seen[bit / 8] |= (uint8_t)(1 << bit % 8);
    const char *fault = gc_client.find_fault(step.object);
    if (fault) report(walk, &step, "?", fault);
    if (gc_client.shape_of(step.object).granules > walk->end - step.object)
        report(walk, &step, gc_client.name_of(step.object), "runs past the end of the heap");
    if (walk->after_marking && !marks_test(gc_marks.bits, step.object))
        report(walk, &step, gc_client.name_of(step.object), "is reachable but not marked; was its card marked?");
    VEC_PUSH(&walk->steps, step);
}

static void reach_root(RefVisitor *visitor, Ref ref) {
    if (!ref) return;
    Walk *walk = (Walk *)visitor;
    VEC_PUSH(&walk->origins, walk->roots);
    reach(walk, (Step){ref, FROM_ROOT, (uint32_t)walk->origins.count - 1});
}

void verify_heap(bool after_marking) {
    Walk walk = {.roots = {.refs = {reach_root}, .scope = GC_ROOTS_ALL},
                 .end = blocks_frontier(),
                 .after_marking = after_marking};
    walk.seen = memory_allocate((walk.end - HEAP_START) / 8);
    if (!after_marking) gc_client.check_roots();
    gc_client.visit_roots(&walk.roots);
    for (uint32_t i = 0; i < walk.steps.count; i++) {
        const Ref object = walk.steps.items[i].object;
        const GcShape shape = gc_client.shape_of(object);
        for (uint32_t slot = 0; slot < shape.slot_count; slot++)
            reach(&walk, (Step){*shape_slot(object, shape, slot), i, slot});
        if (shape.is_weak) reach(&walk, (Step){*gc_client.weak_slot(object), i, WEAK_SLOT});
    }
    free(walk.seen);
    free(walk.steps.items);
    free(walk.origins.items);
}
