/* Starting the VM for a program that has loaded libjvm.so. */
#include "vm/api/attach/attach.h"
#include "vm/api/jni/functions.h"
#include "vm/api/jni/java_vm.h"
#include "vm/core/threads/crash.h"
#include "vm/jdk/natives/boot.h"
#include "vm/launcher/home.h"
#include "vm/options/release.h"
#include "vm/tiering/jit.h"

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

static bool take_hook(const JavaVMOption *option) {
    if (!strcmp(option->optionString, "exit"))
        jni_host.exit_hook = option->extraInfo;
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
    attach_advertise();
    thread_block(t);
    *vm = &jni_java_vm;
    *env = jni_env(t);
    return JNI_OK;
}

jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *args) {
    static bool was_called;
    if (!takes_init_args(args)) return JNI_EVERSION;
    if (space_base || __atomic_exchange_n(&was_called, true, __ATOMIC_ACQ_REL))
        return jni_host.is_over ? JNI_ERR : JNI_EEXIST;
    __atomic_store_n(&jni_host.is_being_created, true, __ATOMIC_SEQ_CST);
    const FloatMode mode = float_mode_enter_java();
    const jint status = create_vm(vm, env, args);
    float_mode_leave_java(mode);
    jni_host.is_over = status != JNI_OK;
    __atomic_store_n(&jni_host.is_being_created, false, __ATOMIC_RELEASE);
    return status;
}
