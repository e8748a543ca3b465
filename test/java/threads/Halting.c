#include <jni.h>
#include <stdlib.h>
#include <unistd.h>

static JavaVM *java_vm;
static long ticks;

JNIEXPORT void Java_Halting_tick(JNIEnv *env, jclass cls) { __atomic_add_fetch(&ticks, 1, __ATOMIC_RELAXED); }

/* One call may have been under way. */
static void at_exit(void) {
    const long before = __atomic_load_n(&ticks, __ATOMIC_RELAXED);
    usleep(30 * 1000);
    printf("the daemon has stopped: %d\n", __atomic_load_n(&ticks, __ATOMIC_RELAXED) - before <= 1);
    void *env;
    printf("GetEnv %d, ", (*java_vm)->GetEnv(java_vm, &env, JNI_VERSION_1_8));
    printf("attach %d, ", (*java_vm)->AttachCurrentThread(java_vm, &env, NULL));
    printf("detach %d\n", (*java_vm)->DetachCurrentThread(java_vm));
}

JNIEXPORT void Java_Halting_registerExitHandler(JNIEnv *env, jclass cls) {
    (*env)->GetJavaVM(env, &java_vm);
    atexit(at_exit);
}
