/* The natives behind ThreadMXBean. They gather facts with the world stopped, and make objects of them afterwards. */
#include "vm/classes/hierarchy.h"
#include "vm/jdk/backtrace.h"
#include "vm/jdk/results.h"
#include "vm/objects/roots.h"
#include "vm/runtime/call.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/thread_private.h"

#define VM_BEAN "sun/management/VMManagementImpl"
#define THREADS "sun/management/ThreadImpl"
#define SYNCHRONIZER "java/util/concurrent/locks/AbstractOwnableSynchronizer"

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

/* The kernel always measures CPU time, and the bean itself remembers whether it was turned off. */
NATIVE(is_cpu_time_enabled, VM_BEAN ".isThreadCpuTimeEnabled") {
    result->i = true;
    return true;
}
NATIVE_ALIAS(native_nothing, THREADS ".setThreadCpuTimeEnabled0");
NATIVE_ALIAS(native_nothing, VM_BEAN ".isThreadAllocatedMemoryEnabled");

/* `from` or the first after it whose java.lang.Thread is alive. */
static const Thread *skip_to_alive(const Thread *from) {
    while (from && !(from->object && thread_of_object(from->object))) from = from->next;
    return from;
}
#define FOR_EACH_ALIVE(name) \
    for (const Thread *name = skip_to_alive(thread_first()); name; name = skip_to_alive(name->next))

static const Thread *thread_with_java_id(int64_t id) {
    FOR_EACH_ALIVE(other) if (THREAD_FIELD(int64_t, other->object, "tid") == id) return other;
    return NULL;
}

/* The low bits of a thread's clock in Linux. Above them lies the complement of its id. */
typedef enum { CLOCK_OF_USER_TIME = 5, CLOCK_OF_CPU_TIME = 6 } ThreadClock;
enum { THREAD_CLOCK_BITS = 3 };

static int64_t read_clock(const Thread *thread, ThreadClock clock) {
    if (!thread) return -1;
    return thread->os_id ? clock_nanos((clockid_t)(~(unsigned)thread->os_id << THREAD_CLOCK_BITS | clock)) : 0;
}

static bool read_clocks(Thread *t, ThreadClock clock, const int64_t *ids, int64_t *times, int32_t count) {
    if (count == 1 && ids[0] == 0) { /* The bean's name for the current thread. */
        times[0] = read_clock(t, clock);
        return true;
    }
    world_stop(t);
    for (int32_t i = 0; i < count; i++) times[i] = read_clock(thread_with_java_id(ids[i]), clock);
    world_resume(t);
    return true;
}

static bool read_clock_array(Thread *t, ThreadClock clock, const Value *args) {
    return read_clocks(t, clock, array_data(args[0].ref), array_data(args[1].ref), array_length(args[0].ref));
}

NATIVE(cpu_time, THREADS ".getThreadTotalCpuTime0") {
    return read_clocks(t, CLOCK_OF_CPU_TIME, &args[0].j, &result->j, 1);
}
NATIVE(user_time, THREADS ".getThreadUserCpuTime0") {
    return read_clocks(t, CLOCK_OF_USER_TIME, &args[0].j, &result->j, 1);
}
NATIVE(cpu_times, THREADS ".getThreadTotalCpuTime1") { return read_clock_array(t, CLOCK_OF_CPU_TIME, args); }
NATIVE(user_times, THREADS ".getThreadUserCpuTime1") { return read_clock_array(t, CLOCK_OF_USER_TIME, args); }

static ThreadStatus status_of(const Thread *thread) {
    return THREAD_FIELD(ThreadStatus, thread->object, "threadStatus");
}

static bool is_parked(const Thread *thread) {
    return status_of(thread) == STATUS_PARKED || status_of(thread) == STATUS_PARKED_TIMED;
}

/* The monitor's object or the park blocker that holds the thread up, or null. */
static Ref obstacle_of(const Thread *thread) {
    return is_parked(thread) ? THREAD_FIELD(Ref, thread->object, "parkBlocker") : thread->awaited;
}

/* The java.lang.Thread that owns `object`, if that is a synchronizer. */
static Ref synchronizer_owner(Ref object) {
    for (const Class *cls = object_class(object); cls; cls = GET(cls->super))
        if (GET(cls->name) == SYMBOL(SYNCHRONIZER)) return FIELD(Ref, object, SYNCHRONIZER, "exclusiveOwnerThread");
    return 0;
}

static Ref obstacle_owner(const Thread *thread) {
    const Ref obstacle = obstacle_of(thread);
    if (!obstacle) return 0;
    if (is_parked(thread)) return synchronizer_owner(obstacle);
    FOR_EACH_ALIVE(other) if (other->id == monitor_owner(obstacle)) return other->object;
    return 0;
}

typedef VEC(Ref) RefList;

/* Frees the list. Its objects are rooted. */
static Ref list_to_array(Thread *t, Class *array_class, RefList list) {
    const Ref array = t->exception ? 0 : array_new(t, array_class, (int32_t)list.count);
    for (size_t i = 0; array && i < list.count; i++) array_store_ref(array, (int32_t)i, list.items[i]);
    free(list.items);
    return array;
}

static const Thread *waits_for(const Thread *thread, bool with_synchronizers) {
    const bool counts = status_of(thread) == STATUS_BLOCKED || (with_synchronizers && is_parked(thread));
    const Ref owner = counts ? obstacle_owner(thread) : 0;
    return owner ? thread_of_object(owner) : NULL;
}

static bool find_deadlocks(Thread *t, bool with_synchronizers, Value *result) {
    RefList stuck = {0};
    world_stop(t);
    const uint32_t longest_cycle = thread_counts().live;
    FOR_EACH_ALIVE(start) {
        const Thread *at = waits_for(start, with_synchronizers);
        for (uint32_t steps = 0; at && at != start && steps < longest_cycle; steps++)
            at = waits_for(at, with_synchronizers);
        if (at == start) VEC_PUSH(&stuck, root_local(t, start->object));
    }
    world_resume(t);
    return !stuck.count || return_object(result, list_to_array(t, KNOWN_CLASS(t, "[Ljava/lang/Thread;"), stuck));
}

NATIVE(monitor_deadlocks, THREADS ".findMonitorDeadlockedThreads0") { return find_deadlocks(t, false, result); }
NATIVE(all_deadlocks, THREADS ".findDeadlockedThreads0") { return find_deadlocks(t, true, result); }

/* What goes into one ThreadInfo. Its objects are rooted, and `object` is null for a thread that does not exist. */
typedef struct {
    Ref object, obstacle, obstacle_owner;
    int32_t state;
    uint64_t blocked_count, waited_count;
    Backtrace stack;
    RefList monitors, synchronizers;
} Sample;

typedef struct {
    Thread *asker;
    bool with_monitors, with_synchronizers;
    int32_t max_depth; /* Negative for no limit. */
    VEC(Sample) samples;
} Survey;

enum { STATE_SUSPENDED = 0x100000, NOT_MEASURED = -1, UNKNOWN_DEPTH = -1 };

/* No thread lists its monitors, but a frame that will unlock an object must refer to it. */
typedef struct {
    RefVisitor visitor;
    uint32_t owner;
    RefList found;
} MonitorSearch;

static void note_if_locked(RefVisitor *visitor, Ref object) {
    MonitorSearch *search = (MonitorSearch *)visitor;
    if (!object || monitor_owner(object) != search->owner) return;
    for (size_t i = 0; i < search->found.count; i++)
        if (search->found.items[i] == object) return;
    VEC_PUSH(&search->found, object);
}

static Sample take_sample(const Survey *survey, const Thread *thread) {
    if (!thread) return (Sample){0};
    MonitorSearch search = {{note_if_locked}, thread->id, {0}};
    if (survey->with_monitors) stack_visit_roots(thread, &search.visitor);
    for (size_t i = 0; i < search.found.count; i++) root_local(survey->asker, search.found.items[i]);
    return (Sample){.object = root_local(survey->asker, thread->object),
                    .obstacle = root_local(survey->asker, obstacle_of(thread)),
                    .obstacle_owner = root_local(survey->asker, obstacle_owner(thread)),
                    .state = (int32_t)status_of(thread) | (thread->suspended ? STATE_SUSPENDED : 0),
                    .blocked_count = thread->blocked_count,
                    .waited_count = thread->waited_count,
                    .stack = survey->max_depth ? backtrace_capture(survey->asker, thread) : (Backtrace){0},
                    .monitors = search.found};
}

static void note_if_owned(Ref object, void *context) {
    Survey *survey = context;
    const Ref owner = synchronizer_owner(object);
    for (size_t i = 0; owner && i < survey->samples.count; i++)
        if (survey->samples.items[i].object == owner)
            VEC_PUSH(&survey->samples.items[i].synchronizers, root_local(survey->asker, object));
}

/* `ids` is null for all threads. */
static void take_samples(Survey *survey, Ref ids) {
    world_stop(survey->asker);
    for (int32_t i = 0; ids && i < array_length(ids); i++)
        VEC_PUSH(&survey->samples, take_sample(survey, thread_with_java_id(((int64_t *)array_data(ids))[i])));
    if (!ids) FOR_EACH_ALIVE(other) VEC_PUSH(&survey->samples, take_sample(survey, other));
    if (survey->with_synchronizers) gc_visit_survivors(note_if_owned, survey);
    world_resume(survey->asker);
}

/* Frees the sample's lists, also when an exception is pending already. */
static Ref info_new(Thread *t, const Sample *sample, int32_t max_depth) {
    const size_t depth = (uint32_t)max_depth < sample->stack.count ? (size_t)max_depth : sample->stack.count;
    const Ref stack = t->exception ? 0 : backtrace_to_elements(t, sample->stack.items, depth);
    free(sample->stack.items);
    Class *objects = t->exception ? NULL : KNOWN_CLASS(t, "[Ljava/lang/Object;");
    const Ref monitors = list_to_array(t, objects, sample->monitors);
    const Ref synchronizers = list_to_array(t, objects, sample->synchronizers);
    const Ref depths = t->exception ? 0 : array_new(t, KNOWN_CLASS(t, "[I"), array_length(monitors));
    if (!depths || !sample->object) return 0;
    for (int32_t i = 0; i < array_length(depths); i++) ((int32_t *)array_data(depths))[i] = UNKNOWN_DEPTH;
    Method *constructor = KNOWN_METHOD(t, "java/lang/management/ThreadInfo", "<init>",
                                       "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                       "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
    return call_new(t, constructor,
                    ARGS({.ref = sample->object}, {.i = sample->state}, {.ref = sample->obstacle},
                         {.ref = sample->obstacle_owner}, {.j = (int64_t)sample->blocked_count}, {.j = NOT_MEASURED},
                         {.j = (int64_t)sample->waited_count}, {.j = NOT_MEASURED}, {.ref = stack}, {.ref = monitors},
                         {.ref = depths}, {.ref = synchronizers}));
}

/* Frees the samples. `infos` is null if an exception is pending. */
static bool report(Thread *t, const Survey *survey, Ref infos) {
    for (size_t i = 0; i < survey->samples.count; i++) {
        const Ref info = info_new(t, &survey->samples.items[i], survey->max_depth);
        if (info) array_store_ref(infos, (int32_t)i, info);
    }
    free(survey->samples.items);
    return !t->exception;
}

NATIVE(thread_infos, THREADS ".getThreadInfo1") {
    Survey survey = {.asker = t, .max_depth = args[1].i};
    take_samples(&survey, args[0].ref);
    return report(t, &survey, args[2].ref);
}

NATIVE(dump_threads, THREADS ".dumpThreads0") {
    Survey survey = {.asker = t, .with_monitors = args[1].i, .with_synchronizers = args[2].i, .max_depth = args[3].i};
    take_samples(&survey, args[0].ref);
    result->ref = array_new(t, KNOWN_CLASS(t, "[Ljava/lang/management/ThreadInfo;"), (int32_t)survey.samples.count);
    return report(t, &survey, result->ref);
}
