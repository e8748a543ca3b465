#include "agent.h"

static int samples, collects;
static jclass main_class, item_class;
static jthread sampled;

static void on_sample(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object, jclass cls, jlong size) {
    jlong measured;
    MUST(GetObjectSize, object, &measured);
    if (measured != size || !JNI(IsInstanceOf, object, cls) || !JNI(IsSameObject, thread, sampled)) abort();
    const int is_item = JNI(IsSameObject, cls, item_class);
    samples += is_item;
    if (collects && is_item) MUST(ForceGarbageCollection);
    if (!strcmp(signature_of(cls), "[J"))
        JNI(CallStaticVoidMethod, main_class, JNI(GetStaticMethodID, main_class, "noteSample", "()V"));
}

static void on_vm_object(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object, jclass cls, jlong size) {
    if (strstr(signature_of(cls), "Item")) printf("the VM made %s of %ld bytes\n", signature_of(cls), size);
}

static void on_exhaustion(jvmtiEnv *env, JNIEnv *jni, jint flags, const void *reserved, const char *description) {
    printf("exhausted, flags %d: %s\n", flags, description);
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_generate_sampled_object_alloc_events = 1, .can_generate_vm_object_alloc_events = 1,
            .can_generate_resource_exhaustion_heap_events = 1);
    CALLBACKS(.SampledObjectAlloc = on_sample, .VMObjectAlloc = on_vm_object, .ResourceExhausted = on_exhaustion);
    ENABLE(RESOURCE_EXHAUSTED);
    SHOW(SetHeapSamplingInterval, -1);
    return JNI_OK;
}

JNIEXPORT void Java_Allocations_sample(JNIEnv *jni, jclass cls, jthread thread, jint interval, jboolean must_collect) {
    main_class = JNI(NewGlobalRef, cls);
    item_class = JNI(NewGlobalRef, JNI(FindClass, "Allocations$Item"));
    sampled = JNI(NewGlobalRef, thread);
    samples = 0;
    collects = must_collect;
    MUST(SetHeapSamplingInterval, interval);
    MUST(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, thread);
}

JNIEXPORT jint Java_Allocations_stopSampling(JNIEnv *jni, jclass cls) {
    MUST(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, sampled);
    return samples;
}

JNIEXPORT void Java_Allocations_watchVm(JNIEnv *jni, jclass cls, jboolean is_on) {
    MUST(SetEventNotificationMode, is_on ? JVMTI_ENABLE : JVMTI_DISABLE, JVMTI_EVENT_VM_OBJECT_ALLOC, NULL);
}
