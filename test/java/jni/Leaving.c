#include <jni.h>
#include <pthread.h>

static JavaVM *java_vm;

static void *lock_twice(void *lock) {
    JNIEnv *env;
    (*java_vm)->AttachCurrentThread(java_vm, (void **)&env, NULL);
    for (int i = 0; i < 3; i++) (*env)->MonitorEnter(env, lock);
    (*env)->MonitorExit(env, lock);
    (*java_vm)->DetachCurrentThread(java_vm);
    return NULL;
}

JNIEXPORT void Java_Leaving_00024User_lockAndDetach(JNIEnv *env, jclass cls, jobject lock) {
    (*env)->GetJavaVM(env, &java_vm);
    jobject global = (*env)->NewGlobalRef(env, lock);
    pthread_t thread;
    if (!pthread_create(&thread, NULL, lock_twice, global)) pthread_join(thread, NULL);
    (*env)->DeleteGlobalRef(env, global);
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID set = (*env)->GetStaticMethodID(env, system, "setProperty",
                                              "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
    jstring word = (*env)->NewStringUTF(env, "unloaded");
    (*env)->CallStaticObjectMethod(env, system, set, word, word);
}
