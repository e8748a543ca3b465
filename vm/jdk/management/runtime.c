/* The natives behind the runtime, compilation and class loading beans. */
#include "vm/jdk/management/runtime.h"
#include "base/clock.h"
#include "base/text.h"
#include "options.h"
#include "vm/core/classes/unload.h"
#include "vm/core/objects/heap.h"
#include "vm/core/objects/results.h"
#include "vm/options/flags.h"
#include "vm/tiering/jit.h"
#include <unistd.h>

#define VM_BEAN "sun/management/VMManagementImpl"

NATIVE(declare_support, VM_BEAN ".initOptionalSupportFields") {
    static const char *const supported[] = {
        "currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport",    "objectMonitorUsageSupport",
        "synchronizerUsageSupport",    "threadAllocatedMemorySupport", "threadContentionMonitoringSupport",
        "compTimeMonitoringSupport",   "gcNotificationSupport",        "remoteDiagnosticCommandsSupport"};
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        *(bool *)field_static_address(known_field(VM_BEAN, supported[i])) = true;
    return true;
}

NATIVE(process_id, VM_BEAN ".getProcessId") {
    result->i = getpid();
    return true;
}

NATIVE(uptime, VM_BEAN ".getUptime0") {
    result->j = (int64_t)gc_usage().nanos_since_start / NANOS_PER_MILLI;
    return true;
}

int64_t runtime_start_millis(void) {
    static int64_t start;
    const int64_t found = (clock_nanos(CLOCK_REALTIME) - (int64_t)gc_usage().nanos_since_start) / NANOS_PER_MILLI;
    return __sync_val_compare_and_swap(&start, 0, found) ?: found;
}

/* Such a word is a flag with no "-XX:" before it. */
static bool is_from_flags_file(const char *word) {
    char name[FLAG_NAME_SIZE];
    word += *word == '+' || *word == '-';
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "=:"), word);
    return flag_origin(name) != FLAG_FROM_DEFAULT;
}

char *runtime_join_options(bool of_flags_file) {
    VEC(const char *) words = {0};
    for (size_t i = 0; i < vm_options.vm_arguments.count; i++)
        if (is_from_flags_file(vm_options.vm_arguments.items[i]) == of_flags_file)
            VEC_PUSH(&words, vm_options.vm_arguments.items[i]);
    char *const text = text_join(words.items, words.count);
    free(words.items);
    return text;
}

NATIVE(startup_time, VM_BEAN ".getStartupTime") {
    result->j = runtime_start_millis();
    return true;
}

NATIVE(compile_time, VM_BEAN ".getTotalCompileTime") {
    result->j = jit_nanos() / NANOS_PER_MILLI;
    return true;
}

NATIVE(total_class_count, VM_BEAN ".getTotalClassCount") {
    result->j = (int64_t)unload_loaded_count();
    return true;
}

NATIVE(unloaded_class_count, VM_BEAN ".getUnloadedClassCount") {
    result->j = (int64_t)unload_class_count();
    return true;
}

NATIVE(is_verbose_class, VM_BEAN ".getVerboseClass") {
    result->i = vm_options.verbose_class;
    return true;
}

NATIVE(set_verbose_class, "sun/management/ClassLoadingImpl.setVerboseClass") {
    vm_options.verbose_class = args[0].i;
    return true;
}
