/* The JVM_* and jio_* functions that the JDK's libraries call on their own account. Their callers are JNI code, so the
 * thread is blocked. The JDK ships no header for them. */
#include "base/clock.h"
#include "options.h"
#include "vm/api/jni/env.h"
#include "vm/api/jni/java_vm.h"
#include "vm/api/jni/library.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/load.h"
#include "vm/core/threads/crash.h"
#include "vm/core/threads/signals.h"
#include "vm/options/release.h"
#include <dlfcn.h>
#include <pthread.h>

#define EXPORT(type, name, ...)       \
    JNIEXPORT type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

EXPORT(void *, JVM_LoadLibrary, const char *path, jboolean throw_on_failure) {
    void *library = library_open(path);
    if (library || !throw_on_failure) return library;
    JNI_ENTER(jni_env(thread_current()));
    throw_new(t, EXC_UNSATISFIED_LINK, "%s: %s", path, dlerror());
    return NULL;
}

EXPORT(void, JVM_UnloadLibrary, void *library) { dlclose(library); }

EXPORT(void *, JVM_FindLibraryEntry, void *library, const char *name) { return dlsym(library, name); }

/* The JDK's own launcher finds LauncherHelper with this. */
EXPORT(jclass, JVM_FindClassFromBootLoader, JNIEnv *env, const char *name) {
    JNI_ENTER(env);
    LOCAL_SYMBOLS(held);
    const Class *cls = strlen(name) <= SYMBOL_MAX_LENGTH ? class_find_boot(t, symbol_of_for(&held, name)) : NULL;
    return cls ? JNI_LOCAL(class_mirror(cls)) : NULL;
}

/* libjava asks as soon as JNI_OnLoad returns, and that may have changed the floating-point mode too. */
EXPORT(jboolean, JVM_IsSupportedJNIVersion, jint version) {
    float_mode_enter_java();
    return jni_version_is_supported(version);
}

EXPORT(jint, JVM_ActiveProcessorCount, void) { return vm_options.processor_count; }

EXPORT(jboolean, JVM_IsUseContainerSupport, void) { return JNI_TRUE; }

EXPORT(jboolean, JVM_IsContainerized, void) { return vm_options.is_contained; }

EXPORT(jboolean, JVM_IsStaticallyLinked, void) { return JNI_FALSE; }

EXPORT(jboolean, JVM_SupportsCX8, void) { return JNI_TRUE; }

EXPORT(jlong, JVM_NanoTime, JNI_UNUSED JNIEnv *env, JNI_UNUSED jclass cls) { return clock_nanos(CLOCK_MONOTONIC); }

EXPORT(jlong, JVM_CurrentTimeMillis, JNI_UNUSED JNIEnv *env, JNI_UNUSED jclass cls) {
    return clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI;
}

/* The management libraries ask this table for its version as they load. Their natives that would use the rest of it
 * are bound to vm/jdk/management instead. */
enum { MANAGEMENT_VERSION_SLOT = 2, MANAGEMENT_SLOTS = 48 };

static jlong management_version(void) { return vm_release->management_version; }

static jlong management_refusal(void) {
    JNI_ENTER(jni_env(thread_current()));
    return throw_new(t, EXC_UNSUPPORTED, "Thaw does not implement '%s'",
                     METHOD_JAVA_NAME(((NativeFrame *)t->top_frame)->method));
}

EXPORT(void *, JVM_GetManagement, jint version) {
    static jlong (*table[MANAGEMENT_SLOTS])(void);
    for (int i = 0; i < MANAGEMENT_SLOTS; i++)
        table[i] = i == MANAGEMENT_VERSION_SLOT ? management_version : management_refusal;
    return version == vm_release->management_version ? table : NULL;
}

/* A program's own fault handler calls this, under -XX:+AllowUserSignalHandlers. */
EXPORT(int, JVM_handle_linux_signal, int number, siginfo_t *info, void *context, int abort_if_unrecognized) {
    if (signals_claim(number, info, context)) return true;
    if (abort_if_unrecognized) crash_report(number, info, context);
    return false;
}

EXPORT(char *, JVM_NativePath, char *path) { return path; }

EXPORT(void *, JVM_RawMonitorCreate, void) {
    pthread_mutex_t *mutex = memory_allocate(sizeof(pthread_mutex_t));
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

EXPORT(void, JVM_RawMonitorDestroy, void *mutex) {
    pthread_mutex_destroy(mutex);
    free(mutex);
}

EXPORT(jint, JVM_RawMonitorEnter, void *mutex) { return pthread_mutex_lock(mutex); }

EXPORT(void, JVM_RawMonitorExit, void *mutex) { pthread_mutex_unlock(mutex); }

/* Unlike vsnprintf, gives -1 when the text was cut. */
EXPORT(int, jio_vsnprintf, char *buffer, size_t size, const char *format, va_list arguments) {
    if ((intptr_t)size <= 0) return -1;
    const int length = vsnprintf(buffer, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

EXPORT(int, jio_snprintf, char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

EXPORT(int, jio_vfprintf, FILE *file, const char *format, va_list arguments) {
    return (jni_vfprintf_hook ?: vfprintf)(file, format, arguments);
}

int jio_fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = jio_vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
