/* The functions about the VM as a whole: its properties, clocks, logs and extensions, and the names of errors. */
#include "base/clock.h"
#include "base/text.h"
#include "options.h"
#include "vm/api/jvmti/env.h"
#include "vm/options/log.h"

/* Options pass these to the module system, which removes them. */
static bool is_internal(const char *key) {
    return text_starts_with(key, "jdk.module.") && !text_starts_with(key, "jdk.module.main") &&
           !text_ends_with(key, ".path");
}

static bool is_writable(const char *key) {
    return !is_internal(key) && strcmp(key, "jdk.debug") != 0 && strcmp(key, "jdk.boot.class.path.append") != 0 &&
           (!text_starts_with(key, "java.vm.") || !strcmp(key, "java.vm.info"));
}

JVMTI_FUNCTION(130, GetSystemProperties, jint *count, char ***keys) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(count && keys);
    const Property *const all = vm_options.properties.items;
    *keys = jvmti_allocate(vm_options.properties.count * sizeof **keys);
    *count = 0;
    for (size_t i = 0; i < vm_options.properties.count; i++) {
        size_t first = 0;
        while (strcmp(all[first].key, all[i].key) != 0) first++;
        if (first == i && !is_internal(all[i].key)) (*keys)[(*count)++] = jvmti_copy_text(all[i].key);
    }
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(131, GetSystemProperty, const char *key, char **value) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(key && value);
    JVMTI_REQUIRE(options_property(key) && !is_internal(key), NOT_AVAILABLE);
    *value = jvmti_copy_text(options_property(key));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(132, SetSystemProperty, const char *key, const char *value) {
    JVMTI_CHECK(env, PHASE_ONLOAD);
    JVMTI_NOT_NULL(key);
    JVMTI_REQUIRE(options_property(key) && is_writable(key), NOT_AVAILABLE);
    if (value) options_change_property(jvmti_copy_text(key), jvmti_copy_text(value));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(138, GetTimerInfo, jvmtiTimerInfo *info) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(info);
    *info = (jvmtiTimerInfo){.max_value = -1, .kind = JVMTI_TIMER_ELAPSED};
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(139, GetTime, jlong *nanos) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(nanos);
    *nanos = clock_nanos(CLOCK_MONOTONIC);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(144, GetAvailableProcessors, jint *count) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(count);
    *count = vm_options.processor_count;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(129, GetJLocationFormat, jvmtiJlocationFormat *format) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(format);
    *format = JVMTI_JLOCATION_JVMBCI;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(150, SetVerboseFlag, jvmtiVerboseFlag flag, jboolean is_on) {
    JVMTI_CHECK(env, PHASE_ANY);
    switch (flag) {
    case JVMTI_VERBOSE_OTHER: break;
    case JVMTI_VERBOSE_GC: log_select(&log_stdout, LOG_GC, is_on); break;
    case JVMTI_VERBOSE_CLASS: vm_options.verbose_class = is_on; break;
    case JVMTI_VERBOSE_JNI: vm_options.verbose_jni = is_on; break;
    default: return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError list_no_extensions(jvmtiEnv *env, jint *count, void **extensions) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_NOT_NULL(count && extensions);
    *count = 0;
    *extensions = NULL;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(124, GetExtensionFunctions, jint *count, void **functions) {
    return list_no_extensions(env, count, functions);
}

JVMTI_FUNCTION(125, GetExtensionEvents, jint *count, void **events) { return list_no_extensions(env, count, events); }

JVMTI_FUNCTION(126, SetExtensionEventCallback, JNI_UNUSED jint index, JNI_UNUSED jvmtiExtensionEvent callback) {
    JVMTI_CHECK(env, PHASE_ONLOAD | PHASE_LIVE);
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

/* clang-format off */
#define ERRORS(X) \
    X(NONE) X(INVALID_THREAD) X(INVALID_THREAD_GROUP) X(INVALID_PRIORITY) X(THREAD_NOT_SUSPENDED) X(THREAD_SUSPENDED) \
    X(THREAD_NOT_ALIVE) X(INVALID_OBJECT) X(INVALID_CLASS) X(CLASS_NOT_PREPARED) X(INVALID_METHODID) \
    X(INVALID_LOCATION) X(INVALID_FIELDID) X(INVALID_MODULE) X(NO_MORE_FRAMES) X(OPAQUE_FRAME) X(TYPE_MISMATCH) \
    X(INVALID_SLOT) X(DUPLICATE) X(NOT_FOUND) X(INVALID_MONITOR) X(NOT_MONITOR_OWNER) X(INTERRUPT) \
    X(INVALID_CLASS_FORMAT) X(CIRCULAR_CLASS_DEFINITION) X(FAILS_VERIFICATION) \
    X(UNSUPPORTED_REDEFINITION_METHOD_ADDED) X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) X(INVALID_TYPESTATE) \
    X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) X(UNSUPPORTED_REDEFINITION_METHOD_DELETED) X(UNSUPPORTED_VERSION) \
    X(NAMES_DONT_MATCH) X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) \
    X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) \
    X(UNSUPPORTED_OPERATION) X(UNMODIFIABLE_CLASS) X(UNMODIFIABLE_MODULE) X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) \
    X(NULL_POINTER) X(ABSENT_INFORMATION) X(INVALID_EVENT_TYPE) X(ILLEGAL_ARGUMENT) X(NATIVE_METHOD) \
    X(CLASS_LOADER_UNSUPPORTED) X(OUT_OF_MEMORY) X(ACCESS_DENIED) X(WRONG_PHASE) X(INTERNAL) X(UNATTACHED_THREAD) \
    X(INVALID_ENVIRONMENT)
/* clang-format on */

JVMTI_FUNCTION(128, GetErrorName, jvmtiError error, char **name) {
#define AS_ERROR_NAME(name) [JVMTI_ERROR_##name] = "JVMTI_ERROR_" #name,
    static const char *const names[] = {ERRORS(AS_ERROR_NAME)};
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(name);
    JVMTI_REQUIRE((size_t)error < COUNT_OF(names) && names[error], ILLEGAL_ARGUMENT);
    *name = jvmti_copy_text(names[error]);
    return JVMTI_ERROR_NONE;
}
