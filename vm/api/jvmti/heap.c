/* The functions that walk the heap. Those of version 1.0 translate the callbacks of the later ones. */
#include "vm/api/jvmti/heap_walk.h"

#define QUERY(...)                    \
    JVMTI_ENTER(env, PHASE_LIVE);     \
    JVMTI_NEED(env, can_tag_objects); \
    HeapQuery query = {.agent = (AgentEnv *)env, __VA_ARGS__}

static jvmtiError restrict_to(Thread *t, HeapQuery *query, jclass handle) {
    if (!handle) return JVMTI_ERROR_NONE;
    JVMTI_REQUIRE(query->only = jvmti_class(handle), INVALID_CLASS);
    if (handle_kind(handle) == HANDLE_WEAK) root_local(t, jvmti_ref(handle));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(115, FollowReferences, jint filter, jclass cls, jobject start, const jvmtiHeapCallbacks *callbacks,
               void *user_data) {
    QUERY(.filter = filter, .user_data = user_data);
    JVMTI_NOT_NULL(callbacks);
    JVMTI_TRY(restrict_to(t, &query, cls));
    JVMTI_REQUIRE(!start || jvmti_ref(start), INVALID_OBJECT);
    query.callbacks = *callbacks;
    heap_walk_reachable(t, &query, jvmti_ref(start));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(116, IterateThroughHeap, jint filter, jclass cls, const jvmtiHeapCallbacks *callbacks, void *user_data) {
    QUERY(.filter = filter, .user_data = user_data);
    JVMTI_NOT_NULL(callbacks);
    JVMTI_TRY(restrict_to(t, &query, cls));
    query.callbacks = *callbacks;
    heap_walk_all(t, &query);
    return JVMTI_ERROR_NONE;
}

typedef struct {
    jvmtiHeapObjectCallback object;
    jvmtiHeapRootCallback root;
    jvmtiStackReferenceCallback stack;
    jvmtiObjectReferenceCallback reference;
    void *user_data;
} OldCallbacks;

static jint translate_control(jvmtiIterationControl control) {
    return control == JVMTI_ITERATION_ABORT      ? JVMTI_VISIT_ABORT
           : control == JVMTI_ITERATION_CONTINUE ? JVMTI_VISIT_OBJECTS
                                                 : 0;
}

static jint pass_object(jlong class_tag, jlong size, jlong *tag, JNI_UNUSED jint length, void *context) {
    const OldCallbacks *old = context;
    return translate_control(old->object(class_tag, size, tag, old->user_data));
}

static jvmtiIterationControl pass_root(const OldCallbacks *old, jvmtiHeapReferenceKind kind,
                                       const jvmtiHeapReferenceInfo *info, jlong class_tag, jlong size, jlong *tag) {
    const jvmtiHeapRootKind old_kind = JVMTI_HEAP_ROOT_JNI_GLOBAL + (kind - JVMTI_HEAP_REFERENCE_JNI_GLOBAL);
    if (!info) return old->root ? old->root(old_kind, class_tag, size, tag, old->user_data) : JVMTI_ITERATION_CONTINUE;
    const jvmtiHeapReferenceInfoStackLocal *place = &info->stack_local;
    return old->stack ? old->stack(old_kind, class_tag, size, tag, place->thread_tag, place->depth, place->method,
                                   kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL ? place->slot : -1, old->user_data)
                      : JVMTI_ITERATION_CONTINUE;
}

/* NOLINTBEGIN(readability-non-const-parameter): the type is the interface's. */
static jint pass_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                           JNI_UNUSED jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag,
                           JNI_UNUSED jint length, void *context) {
    const OldCallbacks *old = context;
    if (!referrer_tag)
        return translate_control(pass_root(old, kind, info, class_tag, size, tag)) &
               (old->reference ? ~0 : ~JVMTI_VISIT_OBJECTS);
    const jvmtiObjectReferenceKind old_kind =
        kind == JVMTI_HEAP_REFERENCE_SUPERCLASS ? JVMTI_REFERENCE_CLASS : (jvmtiObjectReferenceKind)kind;
    return translate_control(
        old->reference(old_kind, class_tag, size, tag, *referrer_tag, info ? info->field.index : -1, old->user_data));
}
/* NOLINTEND(readability-non-const-parameter) */

JVMTI_FUNCTION(109, IterateOverObjectsReachableFromObject, jobject start, jvmtiObjectReferenceCallback callback,
               void *user_data) {
    OldCallbacks old = {.reference = callback, .user_data = user_data};
    QUERY(.callbacks.heap_reference_callback = pass_reference, .user_data = &old);
    JVMTI_NOT_NULL(callback);
    JVMTI_REQUIRE(jvmti_ref(start), INVALID_OBJECT);
    heap_walk_reachable(t, &query, jvmti_ref(start));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(110, IterateOverReachableObjects, jvmtiHeapRootCallback root, jvmtiStackReferenceCallback stack,
               jvmtiObjectReferenceCallback reference, void *user_data) {
    OldCallbacks old = {.root = root, .stack = stack, .reference = reference, .user_data = user_data};
    QUERY(.callbacks.heap_reference_callback = pass_reference, .user_data = &old);
    heap_walk_reachable(t, &query, 0);
    return JVMTI_ERROR_NONE;
}

static jvmtiError iterate(jvmtiEnv *env, bool needs_class, jclass cls, jvmtiHeapObjectFilter filter, OldCallbacks old) {
    QUERY(.callbacks.heap_iteration_callback = pass_object, .user_data = &old, .takes_subtypes = true);
    JVMTI_REQUIRE(cls || !needs_class, INVALID_CLASS);
    JVMTI_TRY(restrict_to(t, &query, cls));
    JVMTI_NOT_NULL(old.object);
    JVMTI_REQUIRE(filter >= JVMTI_HEAP_OBJECT_TAGGED && filter <= JVMTI_HEAP_OBJECT_EITHER, ILLEGAL_ARGUMENT);
    query.filter = (filter & JVMTI_HEAP_OBJECT_TAGGED ? 0 : JVMTI_HEAP_FILTER_TAGGED) |
                   (filter & JVMTI_HEAP_OBJECT_UNTAGGED ? 0 : JVMTI_HEAP_FILTER_UNTAGGED);
    heap_walk_all(t, &query);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(111, IterateOverHeap, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback, void *user_data) {
    return iterate(env, false, NULL, filter, (OldCallbacks){.object = callback, .user_data = user_data});
}

JVMTI_FUNCTION(112, IterateOverInstancesOfClass, jclass cls, jvmtiHeapObjectFilter filter,
               jvmtiHeapObjectCallback callback, void *user_data) {
    return iterate(env, true, cls, filter, (OldCallbacks){.object = callback, .user_data = user_data});
}
