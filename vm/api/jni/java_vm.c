/* The invocation API: how C code makes or finds the VM, gets a JNIEnv, and attaches its own threads. */
#include "vm/api/jni/java_vm.h"
#include "options.h"
#include "vm/api/jni/functions.h"
#include "vm/core/hooks.h"
#include "vm/jdk/natives/boot.h"
#include "vm/options/release.h"
#include <jvmti.h>

JniHost jni_host;
jint (*jni_vfprintf_hook)(FILE *file, const char *format, va_list arguments);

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
    if (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) return vm_hooks.agents.get_env(env, version);
    Thread *t = thread_current();
    *env = t && jni_version_is_supported(version) ? jni_env(t) : NULL;
    if (!t) return JNI_EDETACHED;
    return *env ? JNI_OK : JNI_EVERSION;
}

static jint attach(void **env, const JavaVMAttachArgs *args, bool daemon) {
    Thread *t = thread_current();
    if (jni_host.is_over || world_is_halted()) return JNI_ERR;
    if (!t) {
        if (args && !jni_version_is_supported(args->version)) args = NULL;
        const FloatMode mode = float_mode_enter_java();
        t = thread_attach(args ? args->name : NULL, args ? handle_ref(args->group) : 0, daemon);
        float_mode_leave_java(mode);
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
    if (world_is_halted()) return JNI_ERR;
    if (!t) return JNI_OK;
    if (t->top_frame) return JNI_ERR;
    const FloatMode mode = float_mode_enter_java();
    thread_unblock(t);
    thread_detach(t);
    float_mode_leave_java(mode);
    return JNI_OK;
}

static jint destroy_vm(JavaVM *vm) {
    void *env;
    JavaVMAttachArgs args = {.version = JNI_VERSION_1_2, .name = "DestroyJavaVM"};
    if (attach_thread(vm, &env, &args) != JNI_OK || jni_thread(env)->top_frame) return JNI_ERR;
    Thread *t = jni_thread(env);
    const FloatMode mode = float_mode_enter_java();
    thread_unblock(t);
    boot_end_java(t);
    const int status = boot_finish(t, EXIT_SUCCESS);
    jni_host.is_over = true;
    thread_abandon(t);
    float_mode_leave_java(mode);
    return status == EXIT_SUCCESS ? JNI_OK : JNI_ERR;
}

void jni_exit_process(Thread *t, int status, bool is_destroyed) {
    jni_host.is_over = is_destroyed;
    thread_abandon(t);
    if (jni_host.exit_hook) jni_host.exit_hook(status);
    exit(status);
}

static const struct JNIInvokeInterface_ invoke_table = {
    .DestroyJavaVM = destroy_vm,
    .AttachCurrentThread = attach_thread,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_daemon,
};
JavaVM jni_java_vm = &invoke_table;

jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    const bool exists =
        space_base && !__atomic_load_n(&jni_host.is_being_created, __ATOMIC_ACQUIRE) && !jni_host.is_over;
    if (count) *count = exists;
    if (exists && capacity > 0) *vms = &jni_java_vm;
    return JNI_OK;
}
