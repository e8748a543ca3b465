#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

JNIEXPORT jstring Java_Data_reverse(JNIEnv *env, jclass cls, jstring text) {
    const jsize length = JNI(GetStringLength, text);
    const jchar *units = JNI(GetStringCritical, text, NULL);
    jchar reversed[length];
    for (jsize i = 0; i < length; i++) reversed[i] = units[length - 1 - i];
    JNI(ReleaseStringCritical, text, units);
    return JNI(NewString, reversed, length);
}

JNIEXPORT jbyteArray Java_Data_utf8(JNIEnv *env, jclass cls, jstring text, jint start, jint length) {
    char bytes[JNI(GetStringUTFLength, text) + 1];
    JNI(GetStringUTFRegion, text, start, length, bytes);
    if (JNI(ExceptionCheck)) return NULL;
    jbyteArray array = JNI(NewByteArray, (jsize)strlen(bytes));
    JNI(SetByteArrayRegion, array, 0, (jsize)strlen(bytes), (const jbyte *)bytes);
    return array;
}

JNIEXPORT void Java_Data_square(JNIEnv *env, jclass cls, jintArray array) {
    jint *numbers = JNI(GetIntArrayElements, array, NULL);
    for (jsize i = JNI(GetArrayLength, array); i--;) numbers[i] *= numbers[i];
    JNI(ReleaseIntArrayElements, array, numbers, JNI_COMMIT);
    numbers[0] = -1;
    JNI(ReleaseIntArrayElements, array, numbers, JNI_ABORT);
    numbers = JNI(GetIntArrayElements, array, NULL);
    numbers[1]++;
    JNI(ReleaseIntArrayElements, array, numbers, 0);
}

JNIEXPORT jlongArray Java_Data_slice(JNIEnv *env, jclass cls, jlongArray array, jint start, jint length) {
    jlong part[4];
    JNI(GetLongArrayRegion, array, start, length, part);
    if (JNI(ExceptionCheck)) return NULL;
    jlongArray slice = JNI(NewLongArray, length);
    JNI(SetLongArrayRegion, slice, 0, length, part);
    return slice;
}

JNIEXPORT jobject Java_Data_buffer(JNIEnv *env, jclass cls) {
    static char bytes[] = "direct";
    jobject buffer = JNI(NewDirectByteBuffer, bytes, sizeof bytes);
    return JNI(GetDirectBufferAddress, buffer) == bytes ? buffer : NULL;
}

JNIEXPORT jlong Java_Data_capacity(JNIEnv *env, jclass cls, jobject buffer) {
    return JNI(GetDirectBufferCapacity, buffer);
}

JNIEXPORT void Java_Data_fail(JNIEnv *env, jclass cls, jint which) {
    jobjectArray table = JNI(NewObjectArray, 2, JNI(FindClass, "[Ljava/lang/String;"), NULL);
    switch (which) {
    case 0: JNI(FindClass, "no/Such"); break;
    case 1: JNI(GetMethodID, cls, "neverNamedAnywhere", "()V"); break;
    case 2: JNI(GetMethodID, cls, "fail", "(I)V"); break;
    case 3: JNI(GetFieldID, cls, "value", "I"); break;
    case 4: JNI(GetStaticFieldID, cls, "value", "I"); break;
    case 5: JNI(GetObjectArrayElement, table, 2); break;
    case 6: JNI(SetObjectArrayElement, table, 1, cls); break;
    case 7: JNI(NewIntArray, -1); break;
    case 8: JNI(ThrowNew, JNI(FindClass, "Ljava/lang/IllegalStateException;"), "from C"); break;
    case 9: JNI(ThrowNew, JNI(FindClass, "java/util/EmptyStackException"), "no such constructor"); break;
    case 10: JNI(MonitorExit, table); break;
    case 11: JNI(RegisterNatives, cls, &(JNINativeMethod){"main", "([Ljava/lang/String;)V", NULL}, 1); break;
    default: JNI(MonitorEnter, table), JNI(MonitorExit, table);
    }
}

static void run(JNIEnv *env, jobject body) {
    JNI(CallVoidMethod, body, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
}

JNIEXPORT jthrowable Java_Data_caught(JNIEnv *env, jclass cls, jobject body) {
    run(env, body);
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    return thrown;
}

/* Allocates far more than the heap holds, so both ways to drop a local must work, and must spare the kept one. */
JNIEXPORT jint Java_Data_churn(JNIEnv *env, jclass cls, jint megabytes) {
    jobject kept = JNI(NewStringUTF, "kept all along");
    for (jint i = 0; i < megabytes / 2 && !JNI(ExceptionCheck); i++) {
        JNI(DeleteLocalRef, JNI(NewByteArray, 1 << 20));
        JNI(PushLocalFrame, 4);
        JNI(NewByteArray, 1 << 20);
        jobject again = JNI(PopLocalFrame, JNI(NewLocalRef, kept));
        JNI(DeleteLocalRef, kept);
        kept = again;
    }
    return JNI(GetStringUTFLength, kept);
}

JNIEXPORT jstring Java_Data_references(JNIEnv *env, jclass cls) {
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID gc = JNI(GetStaticMethodID, system, "gc", "()V");
    jobject local = JNI(NewIntArray, 1), global = JNI(NewGlobalRef, local), weak = JNI(NewWeakGlobalRef, local);
    const int types =
        100 * JNI(GetObjectRefType, local) + 10 * JNI(GetObjectRefType, global) + JNI(GetObjectRefType, weak);
    JNI(DeleteLocalRef, local);
    JNI(CallStaticVoidMethod, system, gc);
    const jboolean kept = JNI(IsSameObject, weak, global);
    JNI(DeleteGlobalRef, global);
    JNI(CallStaticVoidMethod, system, gc);
    char text[64];
    snprintf(text, sizeof text, "types %d, kept %d, cleared %d", types, kept, JNI(IsSameObject, weak, NULL));
    JNI(DeleteWeakGlobalRef, weak);
    return JNI(NewStringUTF, text);
}

typedef struct {
    JavaVM *vm;
    jobject body;
    jint status_before, status_after;
} Errand;

static void *attached_main(void *argument) {
    Errand *errand = argument;
    JavaVM *vm = errand->vm;
    JNIEnv *env;
    errand->status_before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, &(JavaVMAttachArgs){JNI_VERSION_1_8, "from C", NULL});
    if (JNI(FindClass, "Data")) run(env, errand->body);
    (*vm)->DetachCurrentThread(vm);
    errand->status_after = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    return NULL;
}

JNIEXPORT jint Java_Data_onAttachedThread(JNIEnv *env, jclass cls, jobject body) {
    Errand errand = {.body = JNI(NewGlobalRef, body)};
    JNI(GetJavaVM, &errand.vm);
    pthread_t thread;
    pthread_create(&thread, NULL, attached_main, &errand);
    pthread_join(thread, NULL);
    JNI(DeleteGlobalRef, errand.body);
    return 10 * errand.status_before + errand.status_after;
}
