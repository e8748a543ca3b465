#include <jni.h>
#include <stdlib.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

JNIEXPORT void Java_LongWork_copyRegion(JNIEnv *env, __attribute__((unused)) jclass cls, jbyteArray from,
                                        jbyteArray to) {
    const jsize length = JNI(GetArrayLength, from);
    jbyte *buffer = malloc((size_t)length);
    JNI(GetByteArrayRegion, from, 0, length, buffer);
    JNI(SetByteArrayRegion, to, 1, length - 1, buffer);
    free(buffer);
}

JNIEXPORT void Java_LongWork_negateLast(JNIEnv *env, __attribute__((unused)) jclass cls, jbyteArray array) {
    jbyte *elements = JNI(GetByteArrayElements, array, NULL);
    elements[JNI(GetArrayLength, array) - 1] *= -1;
    JNI(ReleaseByteArrayElements, array, elements, 0);
}

JNIEXPORT jstring Java_LongWork_throughChars(JNIEnv *env, __attribute__((unused)) jclass cls, jstring text) {
    const jchar *units = JNI(GetStringChars, text, NULL);
    jstring copy = JNI(NewString, units, JNI(GetStringLength, text));
    JNI(ReleaseStringChars, text, units);
    return copy;
}

JNIEXPORT jstring Java_LongWork_throughUtf8(JNIEnv *env, __attribute__((unused)) jclass cls, jstring text) {
    const char *bytes = JNI(GetStringUTFChars, text, NULL);
    jstring copy = JNI(NewStringUTF, bytes);
    JNI(ReleaseStringUTFChars, text, bytes);
    return copy;
}

JNIEXPORT jobjectArray Java_LongWork_newFilled(JNIEnv *env, jclass cls, jint length) {
    return JNI(NewObjectArray, length, JNI(GetObjectClass, cls), cls);
}
