/* The invocation API: how C code makes or finds the VM, gets a JNIEnv, and attaches its own threads. */
#include "vm/api/jni/java_vm.h"
#include "options.h"
#include "vm/api/jni/functions.h"
#include "vm/core/threads/crash.h"
#include "vm/jdk/natives/boot.h"
#include "vm/launcher/home.h"
#include "vm/options/release.h"
#include "vm/tiering/jit.h"

/* Set once JNI_CreateJavaVM has failed or DestroyJavaVM has run. A process can have no second VM. */
static bool is_over;
/* Other threads must not find a VM that is not ready for them. */
static bool is_being_created;

/* What a host may pass among its options. */
static void (*exit_hook)(jint status);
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
    Thread *t = thread_current();
    *env = t && jni_version_is_supported(version) ? jni_env(t) : NULL;
    if (!t) return JNI_EDETACHED;
    return *env ? JNI_OK : JNI_EVERSION;
}

static jint attach(void **env, const JavaVMAttachArgs *args, bool daemon) {
    Thread *t = thread_current();
    if (is_over || world_is_halted()) return JNI_ERR;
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
    is_over = true;
    thread_abandon(t);
    float_mode_leave_java(mode);
    return status == EXIT_SUCCESS ? JNI_OK : JNI_ERR;
}

void jni_exit_process(Thread *t, int status, bool is_destroyed) {
    is_over = is_destroyed;
    thread_abandon(t);
    if (exit_hook) exit_hook(status);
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

static bool takes_init_args(const JavaVMInitArgs *args) {
    /* Until a JDK has been found, the release is the oldest. */
    if (!space_base && args->version > vm_release->jni_version)
        settings_find_jdk(&(Settings){.java_home = home_of_host()}, &(Error){0});
    return args->version != JNI_VERSION_1_1 && jni_version_is_supported(args->version);
}

/* The start of JNI 1.1's arguments. Launchers still ask in this form how large a stack the main thread needs. */
typedef struct {
    jint version;
    char **properties;
    jint check_source, native_stack_size, java_stack_size;
} OldInitArgs;

jint JNI_GetDefaultJavaVMInitArgs(void *args) {
    if (takes_init_args(args)) return JNI_OK;
    OldInitArgs *old = args;
    if (old->version == JNI_VERSION_1_1) {
        old->version = JNI_VERSION_1_2;
        old->java_stack_size = (jint)thread_os_stack_size(DEFAULT_STACK_SIZE);
    }
    return JNI_ERR;
}

jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    const bool exists = space_base && !__atomic_load_n(&is_being_created, __ATOMIC_ACQUIRE) && !is_over;
    if (count) *count = exists;
    if (exists && capacity > 0) *vms = &jni_java_vm;
    return JNI_OK;
}

static bool take_hook(const JavaVMOption *option) {
    if (!strcmp(option->optionString, "exit"))
        exit_hook = option->extraInfo;
    else if (!strcmp(option->optionString, "abort"))
        crash_set_abort_hook(option->extraInfo);
    else if (!strcmp(option->optionString, "vfprintf"))
        jni_vfprintf_hook = option->extraInfo;
    else
        return false;
    return true;
}

static bool apply_options(Settings *settings, const JavaVMInitArgs *args, Error *error) {
    if (!settings_begin(settings, error)) return false;
    settings->ignore_unrecognized |= args->ignoreUnrecognized;
    for (jint i = 0; i < args->nOptions; i++)
        if (!take_hook(&args->options[i]) &&
            !settings_apply(settings, memory_format("%s", args->options[i].optionString), error))
            return false;
    return settings_apply_variable(settings, "_JAVA_OPTIONS", error) && settings_finish(settings, error);
}

static jint create_vm(JavaVM **vm, void **env, const JavaVMInitArgs *args) {
    static Settings settings;
    settings.java_home = home_of_host();
    Error error;
    if (!apply_options(&settings, args, &error) || !settings_prepare_vm(&settings, &error)) {
        jio_fprintf(stderr, "Error: %s\n", error.message);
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
    __atomic_store_n(&is_being_created, true, __ATOMIC_SEQ_CST);
    const FloatMode mode = float_mode_enter_java();
    const jint status = create_vm(vm, env, args);
    float_mode_leave_java(mode);
    is_over = status != JNI_OK;
    __atomic_store_n(&is_being_created, false, __ATOMIC_RELEASE);
    return status;
}
