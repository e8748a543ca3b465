#include "agent.h"

/* Lint reads this file with whichever jvmti.h the VM is built against. */
#ifdef JNI_VERSION_21

JNIEXPORT void Java_VirtualDebugging_describe(JNIEnv *jni, jclass cls, jthread thread) {
    const jvmtiThreadInfo info = info_of(thread);
    jint state;
    jlong nanos;
    MUST(GetThreadState, thread, &state);
    if (state & JVMTI_THREAD_STATE_WAITING) state &= ~JVMTI_THREAD_STATE_RUNNABLE; /* HotSpot 21 may claim both. */
    printf("%s: state %#x, priority %d, daemon %d, in a group %d\n", info.name, state, info.priority, info.is_daemon,
           info.thread_group != NULL);
    if (state & JVMTI_THREAD_STATE_ALIVE) SHOW(GetThreadCpuTime, thread, &nanos);
}

JNIEXPORT void Java_VirtualDebugging_suspend(JNIEnv *jni, jclass cls, jthread thread, jboolean suspends) {
    const jvmtiError error = suspends ? TI(SuspendThread, thread) : TI(ResumeThread, thread);
    if (error) puts(error_name(error));
}

JNIEXPORT void Java_VirtualDebugging_suspendAll(JNIEnv *jni, jclass cls, jthread except, jboolean suspends) {
    must("all", suspends ? TI(SuspendAllVirtualThreads, 1, &except) : TI(ResumeAllVirtualThreads, 1, &except));
}

static jint depth_of_work(jthread thread) {
    jmethodID method;
    jlocation location;
    for (jint depth = 0;; depth++) {
        MUST(GetFrameLocation, thread, depth, &method, &location);
        if (!strcmp(name_of(method), "work")) return depth;
    }
}

JNIEXPORT jstring Java_VirtualDebugging_argumentOf(JNIEnv *jni, jclass cls, jthread thread) {
    jobject text;
    MUST(GetLocalObject, thread, depth_of_work(thread), 0, &text);
    return text;
}

JNIEXPORT void Java_VirtualDebugging_follow(JNIEnv *jni, jclass cls, jthread thread) {
    MUST(SetThreadLocalStorage, thread, "its own storage");
    MUST(NotifyFramePop, thread, depth_of_work(thread));
    MUST(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_METHOD_ENTRY, thread);
    MUST(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_FRAME_POP, thread);
}

static void report(jthread thread, const char *what) {
    void *storage;
    MUST(GetThreadLocalStorage, NULL, &storage);
    printf("%s %s, with %s\n", info_of(thread).name, what, storage ? (const char *)storage : "no storage");
}

static void on_entry(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method) {
    if (!strcmp(name_of(method), "leaf")) report(thread, "enters leaf");
    if (!strcmp(name_of(method), "contended")) report(thread, "enters contended");
}

static void on_pop(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, jboolean has_thrown) {
    report(thread, name_of(method));
}

static void on_start(jvmtiEnv *env, JNIEnv *jni, jthread thread) { report(thread, "starts"); }
static void on_end(jvmtiEnv *env, JNIEnv *jni, jthread thread) { report(thread, "ends"); }

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_support_virtual_threads = 1, .can_suspend = 1, .can_access_local_variables = 1,
            .can_generate_method_entry_events = 1, .can_generate_frame_pop_events = 1, .can_get_thread_cpu_time = 1);
    CALLBACKS(.VirtualThreadStart = on_start, .VirtualThreadEnd = on_end, .MethodEntry = on_entry, .FramePop = on_pop);
    ENABLE(VIRTUAL_THREAD_START);
    ENABLE(VIRTUAL_THREAD_END);
    return JNI_OK;
}
#endif
