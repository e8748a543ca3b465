#include <jni.h>
#include <pthread.h>
#include <xmmintrin.h>

enum { DENORMALS_ARE_ZERO = 0x40, OWN_MODE = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO | _MM_ROUND_UP };

static JavaVM *java_vm;
static jclass test;

/* As in a library that is linked with -ffast-math. */
__attribute__((constructor)) static void start(void) { _mm_setcsr(OWN_MODE); }

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    java_vm = vm;
    _mm_setcsr(OWN_MODE);
    return JNI_VERSION_1_8;
}

static void *call(void *kept) {
    const unsigned before = _mm_getcsr();
    _mm_setcsr(OWN_MODE);
    JNIEnv *env;
    (*java_vm)->AttachCurrentThread(java_vm, (void **)&env, NULL);
    (*env)->CallStaticVoidMethod(env, test, (*env)->GetStaticMethodID(env, test, "show", "()V"));
    (*java_vm)->DetachCurrentThread(java_vm); /* Refused on a thread with Java frames. */
    *(jboolean *)kept = (_mm_getcsr() & ~_MM_EXCEPT_MASK) == OWN_MODE;
    _mm_setcsr(before);
    return NULL;
}

JNIEXPORT jboolean Java_FloatModes_callInOwnMode(JNIEnv *env, jclass cls, jboolean on_new_thread) {
    test = (*env)->NewGlobalRef(env, cls);
    jboolean kept = JNI_FALSE;
    pthread_t thread;
    if (!on_new_thread)
        call(&kept);
    else if (!pthread_create(&thread, NULL, call, &kept))
        pthread_join(thread, NULL);
    return kept;
}

JNIEXPORT void Java_FloatModes_leaveOwnMode(JNIEnv *env, jclass cls) { _mm_setcsr(OWN_MODE); }
