/* The graph that an agent sees is Java's, not the collector's. A Class object stands for its class: it refers to the
 * superclass, loader, constants and statics, and its own fields do not show. Every other object refers to its class. */
#include "vm/api/jvmti/heap_walk.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/api/jvmti/classes.h"
#include "vm/api/jvmti/stack.h"
#include "vm/api/jvmti/tags.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/virtual_thread.h"

/* One bit for each Ref, in pages that are made on demand. */
enum { PAGE_BITS = 20, PAGE_COUNT = 1 << (32 - PAGE_BITS) };
typedef struct {
    uint8_t *pages[PAGE_COUNT];
} RefSet;

/* Whether the object is new to the set. */
static bool set_add(RefSet *set, Ref object) {
    uint8_t **page = &set->pages[object >> PAGE_BITS];
    if (!*page) *page = memory_allocate((1 << PAGE_BITS) / 8);
    uint8_t *byte = *page + object % (1 << PAGE_BITS) / 8;
    const uint8_t before = *byte;
    *byte |= 1 << object % 8;
    return *byte != before;
}

static void set_release(RefSet *set) {
    for (size_t i = 0; i < PAGE_COUNT; i++) free(set->pages[i]);
    free(set);
}

typedef struct {
    RefVisitor roots; /* First, so that it leads to the rest. */
    const HeapQuery *query;
    bool is_aborted;
    jvmtiHeapReferenceKind root_kind;
    RefSet *seen, *locals;
    VEC(Ref) unvisited;
} Walk;

/* An object as a callback gets it. */
typedef struct {
    Ref object;
    jlong class_tag, size, tag, old_tag;
    jint length;
} Shown;

static Shown show(const Walk *walk, Ref object) {
    if (!object) return (Shown){0};
    const Class *cls = object_class(object);
    const jlong tag = tag_get(walk->query->agent, object);
    return (Shown){object, tag_get(walk->query->agent, class_mirror(cls)), (jlong)object_size(object), tag,
                   tag,    class_is_array(cls) ? array_length(object) : -1};
}

static bool passes_filters(const Walk *walk, const Shown *shown) {
    const HeapQuery *query = walk->query;
    const Class *cls = object_class(shown->object);
    const jint traits = (shown->tag ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                        (shown->class_tag ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return !walk->is_aborted && !(query->filter & traits) &&
           (!query->only || cls == query->only || (query->takes_subtypes && class_is_subtype(cls, query->only)));
}

static void keep_tag(const Walk *walk, Shown *shown) {
    if (shown->tag != shown->old_tag) tag_set(walk->query->agent, shown->object, shown->old_tag = shown->tag);
}

/* Takes what a callback has returned, and what it has done to the tag. */
static void heed(Walk *walk, Shown *shown, jint control) {
    keep_tag(walk, shown);
    walk->is_aborted |= (control & JVMTI_VISIT_ABORT) != 0;
}

static void report_reference(Walk *walk, jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, Ref from,
                             Ref target) {
    if (!target || !walk->seen || walk->is_aborted) return;
    const jvmtiHeapReferenceCallback callback = walk->query->callbacks.heap_reference_callback;
    Shown shown = show(walk, target);
    jint control = JVMTI_VISIT_OBJECTS;
    if (callback && passes_filters(walk, &shown)) {
        Shown referrer = show(walk, from);
        jlong *referrer_tag = from == target ? &shown.tag : from ? &referrer.tag : NULL;
        control = callback(kind, info, shown.class_tag, referrer.class_tag, shown.size, &shown.tag, referrer_tag,
                           shown.length, walk->query->user_data);
        keep_tag(walk, &referrer);
        heed(walk, &shown, control);
    }
    if (control & JVMTI_VISIT_OBJECTS && set_add(walk->seen, target)) VEC_PUSH(&walk->unvisited, target);
}

static void report_indexed(Walk *walk, jvmtiHeapReferenceKind kind, jint index, Ref from, Ref target) {
    report_reference(walk, kind, &(jvmtiHeapReferenceInfo){.field.index = index}, from, target);
}

/* The VM leaves a loader's list of its classes empty, so the list's field leads to each of them. */
static void report_defined_classes(Walk *walk, Ref holder, jint index) {
    const Loader *loader = loader_if_known(holder);
    if (!loader) return;
    ClassSegmentIter classes = class_segment_iter(loader);
    for (const Class *cls; (cls = class_segment_next(&classes));)
        report_indexed(walk, JVMTI_HEAP_REFERENCE_FIELD, index, holder, class_mirror(cls));
}

static void report_field(Walk *walk, Ref holder, const Field *field, jint index) {
    if (field == KNOWN_FIELD("java/lang/ClassLoader", "classes")) report_defined_classes(walk, holder, index);
    const bool is_static = field->access & ACC_STATIC;
    const jvmtiHeapReferenceKind kind = is_static ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD;
    const void *address = is_static ? field_static_address(field) : object_field(holder, field->offset);
    if (field->type == TYPE_REF) return report_indexed(walk, kind, index, holder, *(const Ref *)address);
    const jvmtiPrimitiveFieldCallback callback = walk->query->callbacks.primitive_field_callback;
    if (!callback) return;
    Shown shown = show(walk, holder);
    jvalue value = {0};
    jni_prepare_constant(NULL, field);
    memcpy(&value, address, type_size(field->type));
    if (passes_filters(walk, &shown))
        heed(walk, &shown,
             callback(kind, &(jvmtiHeapReferenceInfo){.field.index = index}, shown.class_tag, &shown.tag, value,
                      (jvmtiPrimitiveType)field->type, walk->query->user_data));
}

/* Fields are numbered through all of a class's interfaces, and then from Object down, static or not. */
static jint count_interface_fields(const Class *cls) {
    jint count = 0;
    for (int i = 0; i < cls->itable_count; i++) {
        const Class *interface = GET(GET(cls->itable)[i].interface);
        if (interface != cls) count += interface->field_count;
    }
    return count;
}

/* Reports the instance fields of `holder` that `cls` declares or inherits, and gives the index after the last. A null
 * holder only counts. */
static jint report_instance_fields(Walk *walk, Ref holder, const Class *cls, jint index) {
    if (!cls) return index;
    index = report_instance_fields(walk, holder, GET(cls->super), index);
    FOR_EACH_SHOWN_FIELD(field, cls) {
        if (holder && !(field->access & ACC_STATIC)) report_field(walk, holder, field, index);
        index++;
    }
    return index;
}

static void report_constants(Walk *walk, const Class *cls) {
    const Class *version = class_current(cls);
    for (uint16_t i = 1; i < version->pool_count; i++) {
        const PoolEntry *entry = pool_entry(version, i);
        const Class *named = pool_tag(version, i) == POOL_CLASS ? GET(entry->cls) : NULL;
        const Ref constant = pool_tag(version, i) == POOL_STRING ? *GET(entry->constant)
                             : named && !class_is_frozen(named)  ? class_mirror(named)
                                                                 : 0;
        report_indexed(walk, JVMTI_HEAP_REFERENCE_CONSTANT_POOL, i, class_mirror(cls), constant);
    }
}

static void report_class(Walk *walk, const Class *cls) {
    if (class_is_array(cls) || class_status(cls) < CLASS_LINKED) return;
    const Ref mirror = class_mirror(cls);
    const Class *super = GET(cls->super);
    if (super && GET(super->super))
        report_reference(walk, JVMTI_HEAP_REFERENCE_SUPERCLASS, NULL, mirror, class_mirror(super));
    report_reference(walk, JVMTI_HEAP_REFERENCE_CLASS_LOADER, NULL, mirror, GET(cls->loader)->object);
    report_reference(walk, JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, NULL, mirror,
                     FIELD(Ref, mirror, "java/lang/Class", "protectionDomain"));
    report_reference(walk, JVMTI_HEAP_REFERENCE_SIGNERS, NULL, mirror,
                     FIELD(Ref, mirror, "java/lang/Class", "signers"));
    if (walk->seen) report_constants(walk, cls);
    for (int i = 0; i < cls->interface_count; i++)
        report_reference(walk, JVMTI_HEAP_REFERENCE_INTERFACE, NULL, mirror, class_mirror(class_interface(cls, i)));
    jint index = report_instance_fields(walk, 0, super, count_interface_fields(cls));
    FOR_EACH_SHOWN_FIELD(field, cls) {
        if (field->access & ACC_STATIC) report_field(walk, mirror, field, index);
        index++;
    }
}

static void report_elements(Walk *walk, Ref array) {
    const JavaType type = object_class(array)->element_type;
    for (int32_t i = 0; type == TYPE_REF && walk->seen && i < array_length(array); i++)
        report_indexed(walk, JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, i, array, array_ref(array, i));
    const jvmtiArrayPrimitiveValueCallback callback = walk->query->callbacks.array_primitive_value_callback;
    if (type == TYPE_REF || !callback) return;
    Shown shown = show(walk, array);
    if (passes_filters(walk, &shown))
        heed(walk, &shown,
             callback(shown.class_tag, shown.size, &shown.tag, shown.length, (jvmtiPrimitiveType)type,
                      array_data(array), walk->query->user_data));
}

static void report_text(Walk *walk, Ref string) {
    const jvmtiStringPrimitiveValueCallback callback = walk->query->callbacks.string_primitive_value_callback;
    if (!callback || !FIELD(Ref, string, "java/lang/String", "value")) return;
    Shown shown = show(walk, string);
    if (!passes_filters(walk, &shown)) return;
    const int32_t length = string_length(string);
    jchar *units = memory_allocate(((size_t)length + 1) * sizeof *units);
    for (int32_t i = 0; i < length; i++) units[i] = string_char_at(string, i);
    heed(walk, &shown, callback(shown.class_tag, shown.size, &shown.tag, units, length, walk->query->user_data));
    free(units);
}

/* A walk that has no `seen` reports only the primitive parts. */
static void report_contents(Walk *walk, Ref object) {
    const Class *cls = object_class(object);
    const Class *mirrored = class_is_boot_class(cls, SYMBOL("java/lang/Class")) ? mirror_class(object) : NULL;
    if (mirrored && !class_is_primitive(mirrored) && !class_is_version(mirrored)) return report_class(walk, mirrored);
    report_reference(walk, JVMTI_HEAP_REFERENCE_CLASS, NULL, object, class_mirror(cls));
    if (class_is_array(cls)) return report_elements(walk, object);
    if (walk->seen || walk->query->callbacks.primitive_field_callback)
        report_instance_fields(walk, object, cls, count_interface_fields(cls));
    if (class_is_boot_class(cls, SYMBOL("java/lang/String"))) report_text(walk, object);
}

static void report_survivor(Ref object, void *context) {
    Walk *walk = context;
    if (walk->is_aborted) return;
    const jvmtiHeapIterationCallback callback = walk->query->callbacks.heap_iteration_callback;
    Shown shown = show(walk, object);
    if (!passes_filters(walk, &shown)) return;
    if (callback)
        heed(walk, &shown, callback(shown.class_tag, shown.size, &shown.tag, shown.length, walk->query->user_data));
    report_contents(walk, object);
}

void heap_walk_all(Thread *t, const HeapQuery *query) {
    world_stop(t);
    gc_visit_survivors(report_survivor, &(Walk){.query = query});
    world_resume(t);
}

static void report_root(RefVisitor *visitor, Ref object) {
    Walk *walk = (Walk *)visitor;
    report_reference(walk, walk->root_kind, NULL, 0, object);
}

/* For what a stack holds beside its locals, where the visitor cannot tell the two apart. */
static void report_root_unless_local(RefVisitor *visitor, Ref object) {
    if (set_add(((Walk *)visitor)->locals, object)) report_root(visitor, object);
}

static void report_local(Walk *walk, const jvmtiHeapReferenceInfo *info, Ref object) {
    set_add(walk->locals, object);
    report_reference(walk, JVMTI_HEAP_REFERENCE_STACK_LOCAL, info, 0, object);
}

/* The local roots of a record that are yet to be reported. A carrier's go on where its virtual thread's end. */
typedef struct {
    const Ref *items;
    size_t count;
} JniLocals;

static void report_jni_locals(Walk *walk, const jvmtiHeapReferenceInfo *info, JniLocals *left, size_t from) {
    for (; left->count > from; left->count--)
        report_reference(walk, JVMTI_HEAP_REFERENCE_JNI_LOCAL, info, 0, left->items[left->count - 1]);
}

static void report_stack(Walk *walk, Ref thread, JniLocals *jni_locals) {
    /* The record of a JNI local is the start of this one. */
    jvmtiHeapReferenceInfo info = {.stack_local = {.thread_tag = tag_get(walk->query->agent, thread),
                                                   .thread_id = FIELD(int64_t, thread, "java/lang/Thread", "tid")}};
    jvmtiHeapReferenceInfoStackLocal *place = &info.stack_local;
    for (StackIter frames = thread_frames(thread); shown_next(&frames); place->depth++) {
        place->method = shown_place(&frames).method;
        place->location = frames.bci;
        for (place->slot = 0; frames.body && place->slot < frames.body->max_locals; place->slot++)
            report_local(walk, &info, stack_local(&frames, (uint16_t)place->slot));
        if (frames.current->kind == FRAME_NATIVE && !frames.is_saved)
            report_jni_locals(walk, &info, jni_locals, ((const NativeFrame *)frames.current)->scope);
    }
    place->depth = 0;
    place->method = NULL;
    if (!thread_object_is_virtual(thread)) report_jni_locals(walk, &info, jni_locals, 0);
}

/* Nothing lists the frames that are saved in the heap, so they are reported as roots when the walk comes to them. */
static void report_saved_frames(Walk *walk, Ref object) {
    /* A thread that is still being constructed has no continuation. */
    if (thread_object_is_virtual(object) && VIRTUAL_FIELD(Ref, object, "cont") && !thread_running(object))
        report_stack(walk, object, &(JniLocals){0});
    if (!class_is_boot_class(object_class(object), SYMBOL("jdk/internal/vm/StackChunk"))) return;
    const Ref references = CHUNK_FIELD(Ref, object, "vmReferences");
    for (int32_t i = 0; references && i < array_length(references); i++)
        report_root_unless_local(&walk->roots, array_ref(references, i));
}

static void report_roots(Walk *walk) {
    walk->roots.visit = report_root;
    walk->root_kind = JVMTI_HEAP_REFERENCE_JNI_GLOBAL;
    roots_visit_global(&walk->roots);
    walk->root_kind = JVMTI_HEAP_REFERENCE_SYSTEM_CLASS;
    ClassSegmentIter classes = class_segment_iter(loader_boot());
    for (const Class *cls; (cls = class_segment_next(&classes));) report_root(&walk->roots, class_mirror(cls));
    for (const Thread *t = thread_first(); t; t = t->next) {
        if (!t->object) continue;
        JniLocals jni_locals = {t->local_roots.items, t->local_roots.count};
        report_reference(walk, JVMTI_HEAP_REFERENCE_THREAD, NULL, 0, t->object);
        if (java_thread_is_virtual(java_thread_of(t))) report_stack(walk, t->current, &jni_locals);
        report_stack(walk, t->object, &jni_locals);
    }
    walk->root_kind = JVMTI_HEAP_REFERENCE_OTHER;
    walk->roots.visit = report_root_unless_local;
    for (const Thread *t = thread_first(); t; t = t->next) stack_visit_roots(t, &walk->roots);
}

void heap_walk_reachable(Thread *t, const HeapQuery *query, Ref start) {
    Walk walk = {.query = query, .seen = memory_allocate(sizeof(RefSet)), .locals = memory_allocate(sizeof(RefSet))};
    if (start) root_local(t, start);
    world_stop(t);
    if (!start)
        report_roots(&walk);
    else if (set_add(walk.seen, start))
        report_contents(&walk, start);
    while (walk.unvisited.count && !walk.is_aborted) {
        const Ref object = walk.unvisited.items[--walk.unvisited.count];
        report_contents(&walk, object);
        if (!start) report_saved_frames(&walk, object);
    }
    world_resume(t);
    set_release(walk.seen);
    set_release(walk.locals);
    free(walk.unvisited.items);
}
