#include <dlfcn.h>
#include <jni.h>

JNIEXPORT jboolean JNICALL Java_AmbientLibraries_sees(JNIEnv *env, jclass cls, jstring name) {
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    const jboolean is_seen = dlsym(RTLD_DEFAULT, text) != NULL;
    (*env)->ReleaseStringUTFChars(env, name, text);
    return is_seen;
}
