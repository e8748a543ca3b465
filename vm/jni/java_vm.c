/* The invocation API: how C code makes or finds the VM, gets a JNIEnv, and attaches its own threads. */
#include "vm/compiler/jit.h"
#include "vm/jdk/boot.h"
#include "vm/jni/functions.h"
#include "vm/launcher/home.h"
#include "vm/release.h"

/* Set once JNI_CreateJavaVM has failed or DestroyJavaVM has run. A process can have no second VM. */
static bool is_over;

bool jni_version_is_supported(jint version) {
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                    JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  19 << 16,
                                    20 << 16,        21 << 16,        24 << 16};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (version == versions[i]) return version <= vm_release->jni_version;
    return false;
}

jint jni_GetVersion(JNI_UNUSED JNIEnv *env) { return vm_release->jni_version; }

jboolean jni_IsVirtualThread(JNIEnv *env, jobject thread) {
    JNI_ENTER(env);
    return thread_object_is_virtual(handle_ref(thread));
}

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
    if (is_over) return JNI_ERR;
    if (!t) {
        if (args && !jni_version_is_supported(args->version)) args = NULL;
        t = thread_attach(args ? args->name : NULL, args ? handle_ref(args->group) : 0, daemon);
        if (!t) return JNI_ERR;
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
    Thread *t = jni_thread(env);
    thread_unblock(t);
    boot_end_java(t);
    const int status = boot_finish(t, EXIT_SUCCESS);
    is_over = true;
    thread_detach(t);
    return status == EXIT_SUCCESS ? JNI_OK : JNI_ERR;
}

static const struct JNIInvokeInterface_ invoke_table = {
    .DestroyJavaVM = destroy_vm,
    .AttachCurrentThread = attach_thread,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_daemon,
};
JavaVM jni_java_vm = &invoke_table;

static bool takes_init_args(const JavaVMInitArgs *args) {
    return args->version != JNI_VERSION_1_1 && jni_version_is_supported(args->version);
}

jint JNI_GetDefaultJavaVMInitArgs(void *args) { return takes_init_args(args) ? JNI_OK : JNI_EVERSION; }

jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    const bool exists = space_base && !is_over;
    if (count) *count = exists;
    if (exists && capacity > 0) *vms = &jni_java_vm;
    return JNI_OK;
}

static bool apply_options(Settings *settings, const JavaVMInitArgs *args, Error *error) {
    if (!settings_apply_variable(settings, "JAVA_TOOL_OPTIONS", error)) return false;
    settings->ignore_unrecognized |= args->ignoreUnrecognized;
    for (jint i = 0; i < args->nOptions; i++)
        if (!settings_apply(settings, memory_format("%s", args->options[i].optionString), error) &&
            !(args->ignoreUnrecognized && after_prefix(error->message, "Unrecognized option")))
            return false;
    return settings_apply_variable(settings, "_JAVA_OPTIONS", error) && settings_finish(settings, error);
}

static jint create_vm(JavaVM **vm, void **env, const JavaVMInitArgs *args) {
    static Settings settings;
    settings.java_home = home_of_host();
    Error error;
    if (!apply_options(&settings, args, &error) || !settings_prepare_vm(&settings, &error)) {
        fprintf(stderr, "Error: %s\n", error.message);
        return JNI_ERR;
    }
    Thread *t = thread_adopt(false);
    if (!boot_java(t)) return JNI_ERR;
    jit_start_sampling();
    thread_block(t);
    *vm = &jni_java_vm;
    *env = jni_env(t);
    return JNI_OK;
}

jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *args) {
    static bool was_called;
    if (!takes_init_args(args)) return JNI_EVERSION;
    if (space_base || __atomic_exchange_n(&was_called, true, __ATOMIC_ACQ_REL)) return is_over ? JNI_ERR : JNI_EEXIST;
    const jint status = create_vm(vm, env, args);
    is_over = status != JNI_OK;
    return status;
}
