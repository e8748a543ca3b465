#include "agent.h"

enum { MOST_THREADS = 16 };

static jrawMonitorID lock;
static struct {
    const char *name;
    char events[256];
} logs[MOST_THREADS];

static char *log_of(const char *name) {
    int i = 0;
    while (logs[i].name && strcmp(logs[i].name, name) != 0) i++;
    logs[i].name = name;
    return logs[i].events;
}

static void note(JNIEnv *jni, jthread thread, jobject monitor, const char *event) {
    const char *name = info_of(thread).name;
    if (strncmp(name, "t-", 2) != 0) return;
    if (monitor && strcmp(signature_of(JNI(GetObjectClass, monitor)), "LThreadControl$Lock;") != 0) return;
    MUST(RawMonitorEnter, lock);
    strncat(log_of(name), event, sizeof logs->events - strlen(log_of(name)) - 1);
    MUST(RawMonitorExit, lock);
}

#define EVENT(name, ...) static void name(jvmtiEnv *env, JNIEnv *jni, jthread thread, ##__VA_ARGS__)
EVENT(on_start) { note(jni, thread, NULL, "starts"); }
EVENT(on_end) { note(jni, thread, NULL, ", ends"); }
EVENT(on_contended, jobject monitor) { note(jni, thread, monitor, ", contends"); }
EVENT(on_entered, jobject monitor) { note(jni, thread, monitor, ", enters"); }
EVENT(on_wait, jobject monitor, jlong millis) { note(jni, thread, monitor, millis ? ", waits a while" : ", waits"); }
EVENT(on_waited, jobject monitor, jboolean is_late) { note(jni, thread, monitor, is_late ? ", times out" : ", wakes"); }

JNIEXPORT jstring Java_ThreadControl_events(JNIEnv *jni, jclass cls, jstring name) {
    MUST(RawMonitorEnter, lock);
    const jstring events = JNI(NewStringUTF, log_of(JNI(GetStringUTFChars, name, NULL)));
    MUST(RawMonitorExit, lock);
    return events;
}

JNIEXPORT void Java_ThreadControl_describe(JNIEnv *jni, jclass cls, jthread thread) {
    const jvmtiThreadInfo info = info_of(thread);
    jint state, count;
    MUST(GetThreadState, thread, &state);
    printf("%s: state %#x, priority %d, daemon %d, in a group %d\n", info.name, state, info.priority, info.is_daemon,
           info.thread_group != NULL);
    jobject contended;
    jvmtiMonitorStackDepthInfo *owned;
    jvmtiStackInfo *stack;
    if (!(state & JVMTI_THREAD_STATE_ALIVE)) return (void)SHOW(GetFrameCount, thread, &count);
    MUST(GetCurrentContendedMonitor, thread, &contended);
    MUST(GetOwnedMonitorStackDepthInfo, thread, &count, &owned);
    MUST(GetThreadListStackTraces, 1, &thread, 1, &stack);
    printf("  in %s, contends %d, owns %d at depth %d\n", name_of(stack->frame_buffer->method), contended != NULL,
           count, count ? owned->stack_depth : 0);
}

JNIEXPORT void Java_ThreadControl_describeGroup(JNIEnv *jni, jclass cls, jthreadGroup group) {
    jint thread_count, group_count;
    jthread *threads;
    jthreadGroup *groups;
    jvmtiThreadGroupInfo info;
    MUST(GetThreadGroupChildren, group, &thread_count, &threads, &group_count, &groups);
    MUST(GetThreadGroupInfo, groups[0], &info);
    printf("%d threads, %d groups: %s up to %d\n", thread_count, group_count, info.name, info.max_priority);
    MUST(GetTopThreadGroups, &group_count, &groups);
    MUST(GetThreadGroupInfo, groups[0], &info);
    printf("%d at the top: %s\n", group_count, info.name);
}

JNIEXPORT void Java_ThreadControl_describeMonitor(JNIEnv *jni, jclass cls, jobject monitor) {
    jvmtiMonitorUsage usage;
    MUST(GetObjectMonitorUsage, monitor, &usage);
    printf("%s has entered %d times; %d contend, %d wait\n", info_of(usage.owner).name, usage.entry_count,
           usage.waiter_count, usage.notify_waiter_count);
}

JNIEXPORT void Java_ThreadControl_suspend(JNIEnv *jni, jclass cls, jthread thread, jboolean suspends) {
    puts(error_name(suspends ? TI(SuspendThread, thread) : TI(ResumeThread, thread)));
}

JNIEXPORT void Java_ThreadControl_stop(JNIEnv *jni, jclass cls, jthread thread, jobject exception) {
    MUST(StopThread, thread, exception);
}

JNIEXPORT void Java_ThreadControl_interrupt(JNIEnv *jni, jclass cls, jthread thread) { MUST(InterruptThread, thread); }

JNIEXPORT jboolean Java_ThreadControl_usesProcessor(JNIEnv *jni, jclass cls, jthread thread) {
    jlong nanos;
    MUST(GetThreadCpuTime, thread, &nanos);
    return nanos > 0;
}

static void run_agent(jvmtiEnv *env, JNIEnv *jni, void *argument) {
    const jvmtiThreadInfo info = info_of(NULL);
    printf("%s runs with %s, priority %d, daemon %d\n", info.name, (const char *)argument, info.priority,
           info.is_daemon);
}

JNIEXPORT void Java_ThreadControl_runAgentThread(JNIEnv *jni, jclass cls, jthread thread) {
    SHOW(RunAgentThread, thread, run_agent, NULL, 99);
    MUST(RunAgentThread, thread, run_agent, "its argument", JVMTI_THREAD_MAX_PRIORITY);
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    CAPABLE(.can_suspend = 1, .can_signal_thread = 1, .can_get_monitor_info = 1, .can_get_current_contended_monitor = 1,
            .can_get_owned_monitor_stack_depth_info = 1, .can_generate_monitor_events = 1,
            .can_get_thread_cpu_time = 1);
    MUST(CreateRawMonitor, "logs", &lock);
    CALLBACKS(.ThreadStart = on_start, .ThreadEnd = on_end, .MonitorContendedEnter = on_contended,
              .MonitorContendedEntered = on_entered, .MonitorWait = on_wait, .MonitorWaited = on_waited);
    ENABLE(THREAD_START);
    ENABLE(THREAD_END);
    for (jvmtiEvent event = JVMTI_EVENT_MONITOR_WAIT; event <= JVMTI_EVENT_MONITOR_CONTENDED_ENTERED; event++)
        MUST(SetEventNotificationMode, JVMTI_ENABLE, event, NULL);
    return JNI_OK;
}
