#include <jni.h>
#include <stdlib.h>

JNIEXPORT jint Java_LocalReferences_deleteOldestFirst(JNIEnv *env, jclass cls, jint count) {
    jobject *all = calloc((size_t)count, sizeof(jobject));
    for (jint i = 0; i < count; i++) all[i] = (*env)->NewIntArray(env, i % 3);
    jint total = 0;
    for (jint i = 0; i < count; i++) {
        total += (*env)->GetArrayLength(env, all[i]);
        (*env)->DeleteLocalRef(env, all[i]);
    }
    free(all);
    return total;
}

/* Each round makes a reference and deletes the oldest. Gives the number of rounds that found theirs intact. */
JNIEXPORT jint Java_LocalReferences_slideWindow(JNIEnv *env, jclass cls, jint rounds, jint width, jint bytes) {
    jobject window[16] = {0};
    jint intact = 0;
    for (jint i = 0; i < rounds; i++) {
        jobject fresh = (*env)->NewByteArray(env, bytes + i % width), oldest = window[i % width];
        if (!fresh) return -1;
        intact += oldest && (*env)->GetArrayLength(env, oldest) == bytes + i % width;
        (*env)->DeleteLocalRef(env, oldest);
        window[i % width] = fresh;
    }
    return intact;
}

static jobject make(JNIEnv *env, jclass cls, jint which) {
    jmethodID method = (*env)->GetStaticMethodID(env, cls, "make", "(I)Ljava/lang/Object;");
    return (*env)->CallStaticObjectMethod(env, cls, method, which);
}

static void report(JNIEnv *env, jclass cls) {
    (*env)->CallStaticVoidMethod(env, cls, (*env)->GetStaticMethodID(env, cls, "report", "()V"));
}

JNIEXPORT jstring Java_LocalReferences_mixFrames(JNIEnv *env, jclass cls) {
    jobject first = make(env, cls, 0), second = make(env, cls, 1), third = make(env, cls, 2);
    jobject again = (*env)->NewLocalRef(env, third);
    (*env)->DeleteLocalRef(env, first);
    (*env)->DeleteLocalRef(env, third);
    report(env, cls);

    (*env)->PushLocalFrame(env, 4);
    jobject inner = make(env, cls, 3);
    (*env)->DeleteLocalRef(env, second);
    make(env, cls, 4);
    (*env)->DeleteLocalRef(env, inner);
    jobject kept = make(env, cls, 5);
    report(env, cls);
    kept = (*env)->PopLocalFrame(env, kept);
    report(env, cls);

    make(env, cls, 6);
    make(env, cls, 7);
    (*env)->DeleteLocalRef(env, kept);
    (*env)->DeleteLocalRef(env, again);
    report(env, cls);
    return (*env)->NewStringUTF(env, "mixed");
}
