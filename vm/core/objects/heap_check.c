/* The Java side of -Xgc:verify: sound objects, and the rules for frozen classes. */
#include "loader.h"
#include "vm/core/classes/module.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/thread.h"

static bool lies_in(uint32_t offset, size_t size, size_t start) {
    return offset % 4 == 0 && offset >= start && offset + size <= (size_t)SPACE_CARDS;
}

/* Reads nothing that it has not first found to lie in class space. What is freed there is zeroed. */
static bool looks_like_class(uint32_t offset) {
    if (!lies_in(offset, sizeof(Class), (size_t)SPACE_CLASSES)) return false;
    const Class *cls = space_at(offset);
    const Class *object = CACHED(loader_find_boot("java/lang/Object"));
    return GET(cls->display[0]) == object && lies_in(cls->state.offset, sizeof(ClassState), SPACE_STATE);
}

const char *heap_check_object(Ref object) {
    if (!looks_like_class(object_header(object)->cls.offset)) return "has no class: it was freed, or is no object";
    const Class *cls = object_class(object);
    if (class_is_frozen(cls)) return memory_format("is an instance of the frozen class %s", class_name(cls));
    if (class_keeper(cls)->is_dead) return memory_format("is an instance of the unloaded class %s", class_name(cls));
    if (class_is_array(cls) && array_length(object) < 0) return "has a negative length";
    return NULL;
}

static void require(bool condition, const Class *cls, const char *fault) {
    if (!condition) fatal("heap verification failed: class %s %s", class_name(cls), fault);
}

/* Only the snapshot can list frozen classes, so this sees those that a live class links to. */
static void check_linked(const Class *cls) {
    if (!cls) return;
    if (!looks_like_class(space_offset(cls)) || class_keeper(cls)->is_dead)
        fatal("heap verification failed: a live class links to an unloaded one");
    if (!class_is_frozen(cls)) return;
    const ClassState *state = class_state(cls);
    /* What the VM spins or derives at run time may wait, frozen, in any loader. */
    require(class_is_derived(cls) || !cls->loader.offset || loader_is_builtin(GET(cls->loader)), cls,
            "is frozen in a loader that is not built in");
    require(!state->mirror, cls, "is frozen but has a Class object");
    Ref any = state->init_error;
    for (uint32_t i = 0; i < cls->root_count; i++) any |= state->roots[i];
    require(!any, cls, "is frozen but refers to the heap");
}

static void check_live(const Class *cls) {
    require(!class_is_frozen(cls), cls, "is frozen but came out of the segment iterator");
    const Ref mirror = class_state(cls)->mirror;
    require(mirror && !heap_check_object(mirror) && mirror_class(mirror) == cls, cls, "lacks its Class object");
    require(!cls->super.offset || !class_is_frozen(GET(cls->super)), cls, "thawed before its superclass");
    if (!class_is_array(cls))
        for (int i = 0; i < cls->interface_count; i++)
            require(!class_is_frozen(class_interface(cls, i)), cls, "thawed before one of its interfaces");
    check_linked(GET(cls->array_class));
    for (uint16_t i = 1; i < cls->pool_count; i++)
        if (pool_tag(cls, i) == POOL_CLASS) check_linked(GET(pool_entry(cls, i)->cls));
}

static void check_stack(const Thread *t) {
    for (StackIter frames = stack_iter_whole(t); stack_next(&frames);) {
        const Class *owner = GET(frames.method->owner);
        require(!class_is_frozen(owner), owner, "is frozen but has a running frame");
    }
}

void heap_check_classes(void) {
    /* Class has instances before its own Class object, so the rules begin with that. */
    if (!class_state(loader_find(loader_boot(), SYMBOL("java/lang/Class")))->mirror) return;
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        ClassSegmentIter defined = class_segment_iter(loader);
        for (const Class *cls; (cls = class_segment_next(&defined));) check_live(cls);
        ClassTableIter recorded = class_table_iter(loader);
        for (const Class *cls; (cls = class_table_next(&recorded));)
            require(!class_is_frozen(cls), cls, "is frozen but came out of the table iterator");
    }
    for (const Thread *t = thread_first(); t; t = t->next) check_stack(t);
}

static Ref check_in_place(Ref object, const char *table) {
    if (object && !gc_is_live(object)) fatal("heap verification failed: %s has the old address %#x", table, object);
    return object;
}

static Ref check_interned(Ref string) { return check_in_place(string, "the intern table"); }
static void check_in_graph(__attribute__((unused)) RefVisitor *visitor, Ref object) {
    check_in_place(object, "the module graph");
}

void heap_check_tables(void) {
    intern_update(check_interned);
    module_visit_untraced(&(RefVisitor){check_in_graph});
}
