#include <jni.h>

JNIEXPORT jclass Java_OtherLoader_00024User_find(JNIEnv *env) { return (*env)->FindClass(env, "OtherLoader$User"); }

JNIEXPORT jclass Java_OtherLoader_00024User_define(JNIEnv *env, jclass cls, jobject loader, jbyteArray array) {
    jbyte *bytes = (*env)->GetByteArrayElements(env, array, NULL);
    jclass defined = (*env)->DefineClass(env, "OtherLoader", loader, bytes, (*env)->GetArrayLength(env, array));
    (*env)->ReleaseByteArrayElements(env, array, bytes, JNI_ABORT);
    return defined;
}
