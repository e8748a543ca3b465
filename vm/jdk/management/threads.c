/* ThreadMXBean's counts, times and allocated bytes. */
#include "vm/jdk/management/threads.h"
#include "vm/core/threads/native.h"

#define VM_BEAN "sun/management/VMManagementImpl"

#define COUNT_NATIVE(member, name)                   \
    NATIVE(count_##member, VM_BEAN "." name) {       \
        result->j = (int64_t)thread_counts().member; \
        return true;                                 \
    }
COUNT_NATIVE(live, "getLiveThreadCount")
COUNT_NATIVE(daemons, "getDaemonThreadCount")
COUNT_NATIVE(peak, "getPeakThreadCount")
COUNT_NATIVE(started, "getTotalThreadCount")

NATIVE(reset_peak_count, THREADS ".resetPeakThreadCount0") {
    thread_reset_peak();
    return true;
}

/* These two are always measured, and the bean itself remembers whether one was turned off. */
NATIVE(is_always_enabled, VM_BEAN ".isThreadCpuTimeEnabled") {
    result->i = true;
    return true;
}
NATIVE_ALIAS(is_always_enabled, VM_BEAN ".isThreadAllocatedMemoryEnabled");
NATIVE_ALIAS(native_nothing, THREADS ".setThreadCpuTimeEnabled0");
NATIVE_ALIAS(native_nothing, THREADS ".setThreadAllocatedMemoryEnabled0");

const Thread *thread_with_java_id(int64_t id) {
    FOR_EACH_ALIVE(other) if (THREAD_FIELD(int64_t, other->object, "tid") == id) return other;
    return NULL;
}

static int64_t read_clock(const Thread *thread, ThreadClock clock) {
    return thread->os_id ? clock_nanos(clock_of_thread(thread->os_id, clock)) : 0;
}

typedef int64_t Gauge(const Thread *thread);
static int64_t cpu_time(const Thread *thread) { return read_clock(thread, THREAD_CPU_TIME); }
static int64_t user_time(const Thread *thread) { return read_clock(thread, THREAD_USER_TIME); }
static int64_t allocated_bytes(const Thread *thread) { return (int64_t)gc_allocated_bytes(&thread->buffer); }

static bool read_gauges(Thread *t, Gauge *gauge, const int64_t *ids, int64_t *readings, int32_t count) {
    if (count == 1 && ids[0] == 0) { /* The bean's name for the current thread. */
        readings[0] = gauge(t);
        return true;
    }
    world_stop(t);
    for (int32_t i = 0; i < count; i++) {
        const Thread *thread = thread_with_java_id(ids[i]);
        readings[i] = thread ? gauge(thread) : NOT_MEASURED;
    }
    world_resume(t);
    return true;
}

#define GAUGE_NATIVES(gauge, name)                                                                                 \
    NATIVE(one_##gauge, THREADS "." name "0") { return read_gauges(t, gauge, &args[0].j, &result->j, 1); }         \
    NATIVE(many_##gauge, THREADS "." name "1") {                                                                   \
        return read_gauges(t, gauge, array_data(args[0].ref), array_data(args[1].ref), array_length(args[0].ref)); \
    }
GAUGE_NATIVES(cpu_time, "getThreadTotalCpuTime")
GAUGE_NATIVES(user_time, "getThreadUserCpuTime")
GAUGE_NATIVES(allocated_bytes, "getThreadAllocatedMemory")

NATIVE(total_allocated_bytes, THREADS ".getTotalThreadAllocatedMemory") {
    world_stop(t);
    result->j = (int64_t)thread_counts().allocated_by_ended;
    for (const Thread *other = thread_first(); other; other = other->next) result->j += allocated_bytes(other);
    world_resume(t);
    return true;
}

NATIVE(is_timing_waits, VM_BEAN ".isThreadContentionMonitoringEnabled") {
    result->i = threads_time_waits;
    return true;
}

NATIVE(set_timing_waits, THREADS ".setThreadContentionMonitoringEnabled0") {
    threads_time_waits = args[0].i;
    return true;
}

/* The bean calls this for all threads, just before it turns timing on. */
NATIVE(reset_wait_times, THREADS ".resetContentionTimes0") {
    world_stop(t);
    for (Thread *other = thread_first(); other; other = other->next)
        other->wait_times = (WaitTimes){.since = clock_nanos(CLOCK_MONOTONIC)};
    world_resume(t);
    return true;
}
