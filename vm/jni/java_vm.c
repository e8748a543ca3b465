/* The JavaVM table: how C code gets a JNIEnv, and attaches its own threads. */
#include "vm/jni/functions.h"
#include "vm/runtime/call.h"

bool jni_version_is_supported(jint version) {
    return version == JNI_VERSION_1_1 || version == JNI_VERSION_1_2 || version == JNI_VERSION_1_4 ||
           version == JNI_VERSION_1_6 || version == JNI_VERSION_1_8 || version == JNI_VERSION_9 ||
           version == JNI_VERSION_10;
}

jint jni_GetVersion(JNI_UNUSED JNIEnv *env) { return JNI_VERSION_10; }

jint jni_GetJavaVM(JNI_UNUSED JNIEnv *env, JavaVM **vm) {
    *vm = &jni_java_vm;
    return JNI_OK;
}

static jint get_env(JNI_UNUSED JavaVM *vm, void **env, jint version) {
    Thread *t = thread_current();
    *env = t && jni_version_is_supported(version) ? jni_env(t) : NULL;
    if (!t) return JNI_EDETACHED;
    return *env ? JNI_OK : JNI_EVERSION;
}

static jint attach(void **env, const JavaVMAttachArgs *args, bool daemon) {
    Thread *t = thread_current();
    if (!t) {
        if (args && !jni_version_is_supported(args->version)) args = NULL;
        t = thread_attach(args ? args->name : NULL, args ? handle_ref(args->group) : 0, daemon);
        if (!t) return JNI_ERR;
        jni_frames_enter(t);
        thread_block(t);
    }
    *env = jni_env(t);
    return JNI_OK;
}

static jint attach_thread(JNI_UNUSED JavaVM *vm, void **env, void *args) { return attach(env, args, false); }

static jint attach_daemon(JNI_UNUSED JavaVM *vm, void **env, void *args) { return attach(env, args, true); }

static jint detach_thread(JNI_UNUSED JavaVM *vm) {
    Thread *t = thread_current();
    if (!t) return JNI_OK;
    if (t->top_frame) return JNI_ERR;
    thread_unblock(t);
    thread_detach(t);
    return JNI_OK;
}

static jint destroy_vm(JavaVM *vm) {
    void *env;
    JavaVMAttachArgs args = {.version = JNI_VERSION_1_2, .name = "DestroyJavaVM"};
    if (attach_thread(vm, &env, &args) != JNI_OK || jni_thread(env)->top_frame) return JNI_ERR;
    JNI_ENTER(env);
    thread_await_last(t);
    return call_direct(t, KNOWN_METHOD(t, "java/lang/Shutdown", "shutdown", "()V"), NULL, NULL) ? JNI_OK : JNI_ERR;
}

static const struct JNIInvokeInterface_ invoke_table = {
    .DestroyJavaVM = destroy_vm,
    .AttachCurrentThread = attach_thread,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_daemon,
};
JavaVM jni_java_vm = &invoke_table;
