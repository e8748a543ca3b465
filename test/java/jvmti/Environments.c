#include "agent.h"
#include <pthread.h>

static JavaVM *java_vm;
static jrawMonitorID monitor;
static int count, waiters;

static void show_phase(const char *where) {
    jvmtiPhase phase;
    MUST(GetPhase, &phase);
    printf("%s in phase %d\n", where, phase);
}

static void on_early_start(jvmtiEnv *env, JNIEnv *jni) {
    void *stored = "nothing";
    show_phase("early VMStart");
    (*env)->SetThreadLocalStorage(env, NULL, "stored before the thread has an object");
    (*env)->GetThreadLocalStorage(env, NULL, &stored);
    puts(stored ? stored : "lost");
}

static void on_start(jvmtiEnv *env, JNIEnv *jni) {
    show_phase("VMStart");
    SHOW(AddCapabilities, &(jvmtiCapabilities){0});
    SHOW(RawMonitorExit, monitor);
}

static void on_init(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    show_phase("VMInit");
    printf("on a %s\n", signature_of(JNI(GetObjectClass, thread)));
}

static void on_death(jvmtiEnv *env, JNIEnv *jni) { show_phase("VMDeath"); }

static void show_versions(void) {
    static const jint versions[] = {0x30010000, 0x30010200, 0x30010300, 0x30020000, 0x30090000,
                                    0x300a0000, 0x300b0000, 0x30110000, 0x30150000, 0x30630000};
    void *env;
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
        printf("GetEnv(%x): %d\n", versions[i], (*java_vm)->GetEnv(java_vm, &env, versions[i]));
    jint version;
    MUST(GetVersionNumber, &version);
    printf("version %x\n", version);
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(java_vm = vm);
    show_phase("Agent_OnLoad");
    printf("options %s\n", options ? options : "absent");
    show_versions();
    char *value;
    MUST(GetSystemProperty, "given", &value);
    printf("given=%s\n", value);
    SHOW(SetSystemProperty, "given", "after");
    SHOW(SetSystemProperty, "java.vm.name", "other");
    SHOW(SetSystemProperty, "unknown", "");
    SHOW(GetSystemProperty, "unknown", &value);
    SHOW(ForceGarbageCollection);
    MUST(CreateRawMonitor, "test", &monitor);
    MUST(RawMonitorEnter, monitor);
    CALLBACKS(.VMStart = on_start, .VMInit = on_init, .VMDeath = on_death);
    ENABLE(VM_START), ENABLE(VM_INIT), ENABLE(VM_DEATH);

    jvmtiEnv *first = ti;
    ti = new_environment(vm);
    CAPABLE(.can_generate_early_vmstart = 1);
    CALLBACKS(.VMStart = on_early_start);
    ENABLE(VM_START);
    ti = first;
    return JNI_OK;
}

JNIEXPORT void Agent_OnUnload(JavaVM *vm) { show_phase("Agent_OnUnload"); }

static void *as_stranger(void *unused) {
    printf("unattached: %d\n", TI(ForceGarbageCollection));
    return NULL;
}

static void show_exclusive_capability(void) {
    const jvmtiCapabilities sampling = {.can_generate_sampled_object_alloc_events = 1};
    jvmtiEnv *other = new_environment(java_vm);
    MUST(AddCapabilities, &sampling);
    printf("taken: %s\n", error_name((*other)->AddCapabilities(other, &sampling)));
    MUST(RelinquishCapabilities, &sampling);
    printf("given up: %s\n", error_name((*other)->AddCapabilities(other, &sampling)));
    (*other)->DisposeEnvironment(other);
    SHOW(AddCapabilities, &sampling);
}

JNIEXPORT void Java_Environments_inLivePhase(JNIEnv *jni, jclass cls, jthread unstarted) {
    unsigned char *memory;
    void *stored;
    char *name;
    jlong tag;
    SHOW(SetSystemProperty, "given", "late");
    SHOW(Allocate, -1, &memory);
    SHOW(Allocate, 1, NULL);
    SHOW(GetErrorName, 1, &name);
    free((char *)signature_of(cls)); /* Against the rules, but common. */
    SHOW(GetTag, cls, &tag);
    SHOW(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_OBJECT_FREE, NULL);
    SHOW(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_OBJECT_FREE, NULL);
    SHOW(SetEventNotificationMode, JVMTI_ENABLE, 1000, NULL);
    SHOW(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_LOAD, cls);
    SHOW(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_LOAD, unstarted);
    SHOW(SetVerboseFlag, 99, JNI_TRUE);
    SHOW(RawMonitorEnter, NULL);
    SHOW(RawMonitorNotify, monitor);
    SHOW(RawMonitorWait, monitor, 1);
    MUST(SetEnvironmentLocalStorage, "stored");
    MUST(GetEnvironmentLocalStorage, &stored);
    puts(stored);
    show_exclusive_capability();
    pthread_t thread;
    if (!pthread_create(&thread, NULL, as_stranger, NULL)) pthread_join(thread, NULL);
}

JNIEXPORT void Java_Environments_count(JNIEnv *jni, jclass cls, jint times) {
    while (times--) {
        MUST(RawMonitorEnter, monitor);
        count++;
        MUST(RawMonitorExit, monitor);
    }
}

JNIEXPORT jint Java_Environments_counted(JNIEnv *jni, jclass cls) { return count; }

JNIEXPORT jstring Java_Environments_await(JNIEnv *jni, jclass cls, jlong millis) {
    MUST(RawMonitorEnter, monitor), MUST(RawMonitorEnter, monitor);
    waiters++;
    const jvmtiError error = TI(RawMonitorWait, monitor, millis);
    waiters--;
    MUST(RawMonitorExit, monitor), MUST(RawMonitorExit, monitor);
    return JNI(NewStringUTF, error_name(error));
}

JNIEXPORT jboolean Java_Environments_notifyWaiter(JNIEnv *jni, jclass cls) {
    MUST(RawMonitorEnter, monitor);
    const jboolean has_waiter = waiters;
    MUST(RawMonitorNotify, monitor);
    MUST(RawMonitorExit, monitor);
    return has_waiter;
}
