#include "agent.h"

static jniNativeInterface *original;

static jint five(JNIEnv *jni, jclass cls) { return 5; }

JNIEXPORT jint Java_NativeBinding_found(JNIEnv *jni, jclass cls) { return 1; }
JNIEXPORT jint Java_NativeBinding_unwrapped(JNIEnv *jni, jclass cls) { return 2; }
JNIEXPORT jint Java_NativeBinding_redirected(JNIEnv *jni, jclass cls) { return 3; }

static void on_bind(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, void *code, void **new_code) {
    jclass owner;
    if (TI(GetMethodDeclaringClass, method, &owner) || strcmp(signature_of(owner), "LNativeBinding;")) return;
    printf("binding %s\n", name_of(method));
    if (code == Java_NativeBinding_redirected) *new_code = five;
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    start_agent(vm);
    SHOW(SetNativeMethodPrefix, "one_");
    CAPABLE(.can_set_native_method_prefix = 1, .can_generate_native_method_bind_events = 1);
    MUST(SetNativeMethodPrefix, "one_");
    CALLBACKS(.NativeMethodBind = on_bind);
    ENABLE(NATIVE_METHOD_BIND);
    ti = new_environment(vm);
    CAPABLE(.can_set_native_method_prefix = 1);
    MUST(SetNativeMethodPrefixes, 2, (char *[]){"unused_", "two_"});
    return JNI_OK;
}

JNIEXPORT void Java_NativeBinding_register(JNIEnv *jni, jclass cls) {
    JNI(RegisterNatives, cls, &(JNINativeMethod){"registered", "()I", five}, 1);
}

JNIEXPORT jint Java_NativeBinding_lengthOf(JNIEnv *jni, jclass cls, jarray array) { return JNI(GetArrayLength, array); }

static jsize noisy_length(JNIEnv *jni, jarray array) {
    const jsize length = original->GetArrayLength(jni, array);
    if (length == 4) puts("intercepted");
    return length;
}

JNIEXPORT void Java_NativeBinding_interceptLengths(JNIEnv *jni, jclass cls, jboolean is_on) {
    if (is_on) MUST(GetJNIFunctionTable, &original);
    jniNativeInterface table = *original;
    if (is_on) table.GetArrayLength = noisy_length;
    MUST(SetJNIFunctionTable, &table);
}
