#include <jni.h>

JNIEXPORT jint Java_LaterFunctions_version(JNIEnv *env, jclass cls) { return (*env)->GetVersion(env); }

JNIEXPORT jboolean Java_LaterFunctions_supports(JNIEnv *env, jclass cls, jint version) {
    JavaVM *vm;
    void *found;
    (*env)->GetJavaVM(env, &vm);
    return (*vm)->GetEnv(vm, &found, version) == JNI_OK;
}

/* Lint reads this file with whichever jni.h the VM is built against. */
#ifdef JNI_VERSION_21
JNIEXPORT jboolean Java_LaterFunctions_isVirtual(JNIEnv *env, jclass cls, jobject thread) {
    return (*env)->IsVirtualThread(env, thread);
}
#endif

JNIEXPORT jlong Java_LaterFunctions_utfLength(JNIEnv *env, jclass cls, jstring text) {
#ifdef JNI_VERSION_24
    return (*env)->GetStringUTFLengthAsLong(env, text);
#else
    return (*env)->GetStringUTFLength(env, text);
#endif
}

JNIEXPORT jobject Java_LaterFunctions_buffer(JNIEnv *env, jclass cls, jlong capacity) {
    static char memory[8];
    return (*env)->NewDirectByteBuffer(env, memory, capacity);
}
