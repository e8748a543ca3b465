#include <jni.h>

JNIEXPORT void JNICALL Java_WrittenConstants_setStatic(JNIEnv *env, jclass self, jclass owner, jint value) {
    (*env)->SetStaticIntField(env, owner, (*env)->GetStaticFieldID(env, owner, "VALUE", "I"), value);
}

JNIEXPORT void JNICALL Java_WrittenConstants_setInstance(JNIEnv *env, jclass self, jobject holder, jint value) {
    jfieldID field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, holder), "value", "I");
    (*env)->SetIntField(env, holder, field, value);
}
