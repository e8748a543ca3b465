#include <jni.h>
#include <pthread.h>
#include <stdio.h>

typedef struct {
    JavaVM *vm;
    jclass cls;
    jmethodID twice;
    jfieldID count;
    jint result;
} Callback;

static void *call_back(void *argument) {
    Callback *call = argument;
    JNIEnv *env;
    (*call->vm)->AttachCurrentThread(call->vm, (void **)&env, NULL);
    (*env)->SetStaticIntField(env, call->cls, call->count, (*env)->GetStaticIntField(env, call->cls, call->count) + 1);
    call->result = (*env)->CallStaticIntMethod(env, call->cls, call->twice, 4) +
                   (*env)->CallStaticIntMethodA(env, call->cls, call->twice, &(jvalue){.i = 100});
    (*call->vm)->DetachCurrentThread(call->vm);
    return NULL;
}

JNIEXPORT jint Java_Edges_callFromThread(JNIEnv *env, jclass edges, jclass cls) {
    Callback call = {.cls = (*env)->NewGlobalRef(env, cls),
                     .twice = (*env)->GetStaticMethodID(env, cls, "twice", "(I)I"),
                     .count = (*env)->GetStaticFieldID(env, cls, "count", "I")};
    (*env)->GetJavaVM(env, &call.vm);
    pthread_t thread;
    if (!pthread_create(&thread, NULL, call_back, &call)) pthread_join(thread, NULL);
    return call.result;
}

JNIEXPORT jstring Java_Edges_readConstants(JNIEnv *env, jclass edges, jclass cls) {
    const jint most = (*env)->GetStaticIntField(env, cls, (*env)->GetStaticFieldID(env, cls, "MOST", "I"));
    jstring name =
        (*env)->GetStaticObjectField(env, cls, (*env)->GetStaticFieldID(env, cls, "NAME", "Ljava/lang/String;"));
    char text[64];
    snprintf(text, sizeof text, "%d %d", most, name ? (*env)->GetStringLength(env, name) : -1);
    return (*env)->NewStringUTF(env, text);
}

JNIEXPORT jstring Java_Edges_fromBytes(JNIEnv *env, jclass edges, jbyteArray bytes, jboolean throwing) {
    char text[64];
    (*env)->GetByteArrayRegion(env, bytes, 0, (*env)->GetArrayLength(env, bytes), (jbyte *)text);
    if (!throwing) return (*env)->NewStringUTF(env, text);
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), text);
    return NULL;
}

JNIEXPORT jstring Java_Edges_negativeLength(JNIEnv *env, jclass edges) {
    return (*env)->NewString(env, (const jchar[]){'x'}, -3);
}

JNIEXPORT jstring Java_Edges_blankString(JNIEnv *env, jclass edges) {
    jstring blank = (*env)->AllocObject(env, (*env)->FindClass(env, "java/lang/String"));
    char text[64] = "x";
    (*env)->GetStringUTFRegion(env, blank, 0, 0, text);
    const int first = text[0];
    (*env)->GetStringRegion(env, blank, 0, 1, (jchar *)text);
    const jboolean has_thrown = (*env)->ExceptionCheck(env);
    (*env)->ExceptionClear(env);
    snprintf(text, sizeof text, "blank: %d %d %d %d %d %d", (*env)->GetStringLength(env, blank),
             (*env)->GetStringUTFLength(env, blank), !(*env)->GetStringChars(env, blank, NULL),
             !(*env)->GetStringUTFChars(env, blank, NULL), first, has_thrown);
    return (*env)->NewStringUTF(env, text);
}

/* The specification forbids this, but many libraries do it. */
JNIEXPORT void Java_Edges_workWhilePending(JNIEnv *env, jclass edges, jthrowable pending) {
    (*env)->Throw(env, pending);
    jclass unused = (*env)->FindClass(env, "Edges$Unused");
    (*env)->NewObjectArray(env, 1, unused, NULL);
    (*env)->CallStaticVoidMethod(env, unused, (*env)->GetStaticMethodID(env, unused, "show", "()V"));
}

JNIEXPORT void Java_Edges_misuse(JNIEnv *env, jclass edges, jint how, jobject receiver) {
    jclass runnable = (*env)->FindClass(env, "java/lang/Runnable");
    switch (how) {
    case 0: (*env)->GetMethodID(env, runnable, "finalize", "()V"); break;
    case 1: (*env)->RegisterNatives(env, edges, &(JNINativeMethod){"misuse", "()V", NULL}, 1); break;
    case 2: (*env)->ThrowNew(env, edges, "no such constructor"); break;
    default:
        (*env)->CallNonvirtualVoidMethod(env, receiver, runnable, (*env)->GetMethodID(env, runnable, "run", "()V"));
    }
}
