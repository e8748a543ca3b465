#include "agent.h"
#include <stdarg.h>

static jlong freed;
static int starts, finishes;
/* The order of a walk is the VM's choice, so its lines are sorted. */
static char *lines[200];
static int line_count, from_roots;

static void on_free(jvmtiEnv *env, jlong tag) { __atomic_add_fetch(&freed, tag, __ATOMIC_RELAXED); }
static void on_pause(jvmtiEnv *env) { starts++; }
static void on_pause_end(jvmtiEnv *env) { finishes++; }

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_tag_objects = 1, .can_generate_object_free_events = 1, .can_generate_garbage_collection_events = 1);
    CALLBACKS(.ObjectFree = on_free, .GarbageCollectionStart = on_pause, .GarbageCollectionFinish = on_pause_end);
    ENABLE(OBJECT_FREE), ENABLE(GARBAGE_COLLECTION_START), ENABLE(GARBAGE_COLLECTION_FINISH);
    return JNI_OK;
}

JNIEXPORT void Java_Tags_tag(JNIEnv *jni, jclass cls, jobject object, jlong tag) { MUST(SetTag, object, tag); }

JNIEXPORT jlong Java_Tags_tagOf(JNIEnv *jni, jclass cls, jobject object) {
    jlong tag;
    MUST(GetTag, object, &tag);
    return tag;
}

JNIEXPORT jobjectArray Java_Tags_withTag(JNIEnv *jni, jclass cls, jlong tag) {
    jint count;
    jobject *found;
    MUST(GetObjectsWithTags, 1, &tag, &count, &found, NULL);
    return JNI(NewObjectArray, count, JNI(FindClass, "java/lang/Object"), count ? *found : NULL);
}

/* Disabling the event waits for those that are due. */
JNIEXPORT jlong Java_Tags_collect(JNIEnv *jni, jclass cls) {
    MUST(ForceGarbageCollection);
    DISABLE(OBJECT_FREE), ENABLE(OBJECT_FREE);
    return freed;
}

JNIEXPORT jboolean Java_Tags_arePausesPaired(JNIEnv *jni, jclass cls) {
    const int finished = __atomic_load_n(&finishes, __ATOMIC_SEQ_CST);
    return finished >= 2 && starts >= finished && starts <= __atomic_load_n(&finishes, __ATOMIC_SEQ_CST) + 1;
}

static void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (line_count == sizeof lines / sizeof *lines || vasprintf(&lines[line_count++], format, arguments) < 0) abort();
    va_end(arguments);
}

static int by_text(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static void print_notes(const char *title) {
    puts(title);
    qsort(lines, line_count, sizeof *lines, by_text);
    for (int i = 0; i < line_count; i++) printf("  %s\n", lines[i]);
    line_count = 0;
}

/* Which constants are resolved is the VM's business. */
static jint on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                         jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                         void *data) {
    const int has_index = kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD ||
                          kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT;
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && *tag == 1) {
        note("local %d at depth %d", info->stack_local.slot, info->stack_local.depth);
        *tag = 100;
    }
    if (kind == JVMTI_HEAP_REFERENCE_OTHER && *tag == 100) note("a local that was not followed is shown again");
    if (!from_roots && *tag && kind != JVMTI_HEAP_REFERENCE_CONSTANT_POOL)
        note("%ld (of %ld) -> %ld (of %ld): kind %d, index %d, length %d", *referrer_tag, referrer_class_tag, *tag,
             class_tag, kind, has_index ? info->field.index : -1, length);
    return *tag && !from_roots ? JVMTI_VISIT_OBJECTS : 0;
}

static jint on_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag, jlong *tag,
                     jvalue value, jvmtiPrimitiveType type, void *data) {
    const double number = type == 'D' ? value.d : type == 'S' ? value.s : type == 'I' ? value.i : value.z;
    if (*tag != 4) note("%ld has %c %g: kind %d, index %d", *tag, type, number, kind, info->field.index);
    return 0;
}

static jint on_array(jlong class_tag, jlong size, jlong *tag, jint count, jvmtiPrimitiveType type, const void *elements,
                     void *data) {
    note("%ld has %d of %c in %ld bytes, ending in %ld", *tag, count, type, size, ((const jlong *)elements)[count - 1]);
    return 0;
}

static jint on_string(jlong class_tag, jlong size, jlong *tag, const jchar *units, jint length, void *data) {
    note("%ld has %d characters, ending in %x", *tag, length, units[length - 1]);
    return 0;
}

static jint on_object(jlong class_tag, jlong size, jlong *tag, jint length, void *data) {
    note("%ld (of %ld): length %d", *tag, class_tag, length);
    return 0;
}

static const jvmtiHeapCallbacks callbacks = {on_object, on_reference, on_field, on_array, on_string};

JNIEXPORT void Java_Tags_follow(JNIEnv *jni, jclass cls, jobject start) {
    from_roots = !start;
    MUST(FollowReferences, 0, NULL, start, &callbacks, NULL);
    print_notes("FollowReferences");
}

JNIEXPORT void Java_Tags_iterate(JNIEnv *jni, jclass cls, jclass only) {
    MUST(IterateThroughHeap, JVMTI_HEAP_FILTER_UNTAGGED, only, &callbacks, NULL);
    print_notes("IterateThroughHeap");
}

static jvmtiIterationControl on_old_object(jlong class_tag, jlong size, jlong *tag, void *data) {
    note("%ld (of %ld)", *tag, class_tag);
    return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl on_old_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size, jlong *tag,
                                              jlong referrer_tag, jint index, void *data) {
    if (*tag && kind != JVMTI_REFERENCE_CONSTANT_POOL)
        note("%ld -> %ld: kind %d, index %d", referrer_tag, *tag, kind, index);
    return *tag ? JVMTI_ITERATION_CONTINUE : JVMTI_ITERATION_IGNORE;
}

JNIEXPORT void Java_Tags_iterateAsOfOld(JNIEnv *jni, jclass cls, jobject start, jclass only) {
    MUST(IterateOverInstancesOfClass, only, JVMTI_HEAP_OBJECT_EITHER, on_old_object, NULL);
    print_notes("IterateOverInstancesOfClass");
    MUST(IterateOverObjectsReachableFromObject, start, on_old_reference, NULL);
    print_notes("IterateOverObjectsReachableFromObject");
}

static jint count_to_three(jlong class_tag, jlong size, jlong *tag, jint length, void *count) {
    return ++*(int *)count == 3 ? JVMTI_VISIT_ABORT : 0;
}

JNIEXPORT jint Java_Tags_countUntilAborted(JNIEnv *jni, jclass cls) {
    int count = 0;
    MUST(IterateThroughHeap, 0, NULL, &(jvmtiHeapCallbacks){.heap_iteration_callback = count_to_three}, &count);
    return count;
}
