#include "agent.h"

enum { FIRST_THREAD = 100 };

static struct {
    int is_reached;
    jvmtiHeapReferenceInfoStackLocal local;
} found[FIRST_THREAD];

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_tag_objects = 1);
    return JNI_OK;
}

JNIEXPORT jobject Java_Roots_tag(JNIEnv *jni, jclass cls, jobject object, jlong tag) {
    MUST(SetTag, object, tag);
    return object;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is the interface's. */
static jint on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                         jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                         void *data) {
    if (*tag >= FIRST_THREAD) return JVMTI_VISIT_OBJECTS;
    found[*tag].is_reached = 1;
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL) found[*tag].local = info->stack_local;
    return JVMTI_VISIT_OBJECTS;
}

JNIEXPORT jboolean Java_Roots_reaches(JNIEnv *jni, jclass cls, jlong tag) {
    memset(found, 0, sizeof found);
    MUST(FollowReferences, 0, NULL, NULL, &(jvmtiHeapCallbacks){.heap_reference_callback = on_reference}, NULL);
    return found[tag].is_reached;
}

JNIEXPORT void Java_Roots_showLocal(JNIEnv *jni, jclass cls, jlong tag, jboolean checks_depth) {
    const jvmtiHeapReferenceInfoStackLocal *local = &found[tag].local;
    if (!Java_Roots_reaches(jni, cls, tag)) abort();
    printf("%ld is in slot %d of %s on thread %ld\n", tag, local->slot, name_of(local->method), local->thread_tag);
    if (!checks_depth) return;
    jmethodID method;
    jlocation location;
    MUST(GetFrameLocation, NULL, local->depth, &method, &location);
    printf("  at its depth is %s\n", name_of(method));
}
