#include <jni.h>

JNIEXPORT void JNICALL Java_StackOverflow_throughJni(JNIEnv *env, jclass cls);

JNIEXPORT void JNICALL Java_StackOverflow_throughJni(JNIEnv *env, jclass cls) {
    (*env)->CallStaticVoidMethod(env, cls, (*env)->GetStaticMethodID(env, cls, "throughJni", "()V"));
}
