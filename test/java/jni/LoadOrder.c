#include <jni.h>

JNIEXPORT jint Java_LoadOrder_00024Early_answer(void) { return 1; }
JNIEXPORT jint Java_LoadOrder_00024Late_answer(void) { return 2; }
JNIEXPORT jint Java_LoadOrder_registered(void) { return 3; }
static jint registered(void) { return 4; }

JNIEXPORT void Java_LoadOrder_unregister(JNIEnv *env, jclass cls) { (*env)->UnregisterNatives(env, cls); }

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
    jclass cls = (*env)->FindClass(env, "LoadOrder");
    jfieldID loads = (*env)->GetStaticFieldID(env, cls, "loads", "I");
    (*env)->SetStaticIntField(env, cls, loads, (*env)->GetStaticIntField(env, cls, loads) + 1);
    (*env)->RegisterNatives(env, cls, &(JNINativeMethod){"registered", "()I", (void *)registered}, 1);
    return JNI_VERSION_1_8;
}
