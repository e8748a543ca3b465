/* The natives of jdk.internal.perf.Perf: the library's own counters, and reading those of any VM. */
#include "base/clock.h"
#include "base/mapped_file.h"
#include "options.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/management/counter_file.h"
#include "vm/jdk/management/counters.h"
#include <unistd.h>

#define PERF "jdk/internal/perf/Perf"

NATIVE_ALIAS(native_nothing, PERF ".registerNatives");

NATIVE(frequency, PERF ".highResFrequency") {
    result->j = NANOS_PER_SECOND;
    return true;
}

/* `args` has the name, the variability and the unit. */
static bool create(Thread *t, const Value *args, uint32_t text_size, Bytes initial, Value *result) {
    if (!args[0].ref) return throw_null_pointer(t);
    const int32_t variability = args[1].i, unit = args[2].i;
    if (variability < COUNTER_CONSTANT || variability > COUNTER_VARIABLE || unit < UNIT_NONE || unit > UNIT_HERTZ ||
        (text_size && (unit != UNIT_STRING || variability == COUNTER_MONOTONIC)))
        return throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
    char *const name = string_to_utf8(args[0].ref);
    const void *const value = counters_add(&(CounterKind){name, variability, unit, text_size}, initial);
    free(name);
    if (!value)
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "%s name already exists", text_size ? "PerfByteArray" : "PerfLong");
    if (text_size) counter_file_refresh(); /* Tools wait for these: they have the addresses of the JMX servers. */
    return return_object(result, direct_buffer_new(t, value, text_size ?: (int64_t)sizeof(int64_t)));
}

NATIVE(create_long, PERF ".createLong") {
    return create(t, args + 1, 0, (Bytes){(const uint8_t *)&args[4].j, sizeof(int64_t)}, result);
}

NATIVE(create_byte_array, PERF ".createByteArray") {
    const Ref value = args[4].ref;
    const int32_t max_length = args[5].i;
    if (!value) return throw_null_pointer(t);
    if (max_length < 0 || max_length == INT32_MAX) return throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
    const int32_t length = array_length(value) < max_length ? array_length(value) : max_length;
    return create(t, args + 1, (uint32_t)max_length + 1, (Bytes){array_data(value), (size_t)length}, result);
}

static void release(Bytes counters) {
    if (counters.data != counters_bytes().data) mapped_file_close(counters);
}

/* 0 stands for this process, whose file may not be there yet. */
static bool attach(Thread *t, int32_t pid, Value *result) {
    Bytes counters = counters_bytes();
    const bool is_own = !pid || pid == getpid();
    if (is_own ? vm_options.no_counters : !counter_file_map(pid, &counters))
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Process not found");
    if (is_own) vm_counters_update();
    if (return_object(result, direct_buffer_new(t, counters.data, (int64_t)counters.length))) return true;
    release(counters);
    return false;
}

NATIVE(attach_as_user, PERF ".attach") { return attach(t, args[2].i, result); }
NATIVE(attach_by_pid, PERF ".attach0") { return attach(t, args[1].i, result); }

NATIVE(detach, PERF ".detach") {
    release((Bytes){FIELD(const uint8_t *, args[1].ref, "java/nio/Buffer", "address"),
                    FIELD(uint32_t, args[1].ref, "java/nio/Buffer", "capacity")});
    return true;
}
