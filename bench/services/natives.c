/* The C side of Natives.java. A function that takes a count does its work that many times. */
#include <jni.h>

#define UNUSED __attribute__((unused))

jint Java_Natives_increment(UNUSED JNIEnv *env, UNUSED jclass cls, jint n) { return n + 1; }

jdouble Java_Natives_sum(UNUSED JNIEnv *env, UNUSED jobject self, jobject object, jint a, jlong b, jdouble c, jint d,
                         jint e, jint f, jfloat g) {
    return (jdouble)((object != NULL) + a + b + d + e + f) + c + g;
}

jint Java_Natives_callStatic(JNIEnv *env, jclass cls, jint count) {
    jmethodID method = (*env)->GetStaticMethodID(env, cls, "plusOne", "(I)I");
    jint n = 0;
    while (n < count) n = (*env)->CallStaticIntMethod(env, cls, method, n);
    return n;
}

jint Java_Natives_callVirtual(JNIEnv *env, jobject self, jint count) {
    jmethodID method =
        (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "same", "(Ljava/lang/Object;)Ljava/lang/Object;");
    for (jint i = 0; i < count; i++) (*env)->DeleteLocalRef(env, (*env)->CallObjectMethod(env, self, method, self));
    return count;
}

jint Java_Natives_readField(JNIEnv *env, jobject self, jint count) {
    jfieldID field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, self), "field", "I");
    jint sum = 0;
    for (jint i = 0; i < count; i++) sum += (*env)->GetIntField(env, self, field);
    return sum;
}

jint Java_Natives_makeReferences(JNIEnv *env, UNUSED jclass cls, jobject object, jint count) {
    for (jint i = 0; i < count; i++) {
        (*env)->DeleteLocalRef(env, (*env)->NewLocalRef(env, object));
        (*env)->DeleteGlobalRef(env, (*env)->NewGlobalRef(env, object));
    }
    return count;
}

jint Java_Natives_readArray(JNIEnv *env, UNUSED jclass cls, jbyteArray array, jint count) {
    for (jint i = 0; i < count; i++)
        (*env)->ReleaseByteArrayElements(env, array, (*env)->GetByteArrayElements(env, array, NULL), JNI_ABORT);
    return count;
}

jint Java_Natives_copyString(JNIEnv *env, UNUSED jclass cls, jstring text, jint count) {
    for (jint i = 0; i < count; i++) {
        const char *bytes = (*env)->GetStringUTFChars(env, text, NULL);
        (*env)->DeleteLocalRef(env, (*env)->NewStringUTF(env, bytes));
        (*env)->ReleaseStringUTFChars(env, text, bytes);
    }
    return count;
}
