/* ThreadMXBean's deadlocks and ThreadInfos. Facts are gathered with the world stopped, and become objects later. */
#include "vm/core/objects/results.h"
#include "vm/core/threads/backtrace.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/continuation.h"
#include "vm/jdk/management/threads.h"

typedef VEC(Ref) RefList;

/* Frees the list. Its objects are rooted. */
static Ref list_to_array(Thread *t, Class *array_class, RefList list) {
    const Ref array = t->exception ? 0 : array_new(t, array_class, (int32_t)list.count);
    for (size_t i = 0; array && i < list.count; i++) array_store_ref(array, (int32_t)i, list.items[i]);
    free(list.items);
    return array;
}

static bool find_deadlocks(Thread *t, bool with_synchronizers, Value *result) {
    RefList stuck = {0};
    world_stop(t);
    FOR_EACH_ALIVE(other)
    if (locks_is_deadlocked(other, with_synchronizers)) VEC_PUSH(&stuck, root_local(t, other->object));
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
    int64_t blocked_millis, waited_millis;
    Backtrace stack;
    HeldMonitors monitors;
    RefList synchronizers;
} Sample;

typedef struct {
    Thread *asker;
    bool with_monitors, with_synchronizers;
    int32_t max_depth; /* Negative for no limit. */
    VEC(Sample) samples;
} Survey;

enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

static int64_t wait_millis(int64_t nanos) { return threads_time_waits ? nanos / NANOS_PER_MILLI : NOT_MEASURED; }

static int32_t state_of(const Thread *thread, ThreadStatus status) {
    return (int32_t)status | (thread->suspended ? STATE_SUSPENDED : 0) |
           (status == STATUS_RUNNABLE && thread_is_in_native(thread) ? STATE_IN_NATIVE : 0);
}

static Sample take_sample(const Survey *survey, const Thread *thread) {
    if (!thread) return (Sample){0};
    const HeldMonitors monitors = survey->with_monitors ? locks_held_monitors(thread->object) : (HeldMonitors){0};
    for (size_t i = 0; i < monitors.count; i++) root_local(survey->asker, monitors.items[i].object);
    const WaitTimes times = thread_wait_times(thread);
    /* As on HotSpot, a carrier shows as waiting for its virtual thread. */
    const Ref carried = continuation_of_virtual_thread(thread) ? thread->current : 0;
    const ThreadStatus status = carried ? STATUS_WAITING : thread_status(thread);
    return (Sample){.object = root_local(survey->asker, thread->object),
                    .obstacle = root_local(survey->asker, carried ?: locks_obstacle(thread)),
                    .obstacle_owner = root_local(survey->asker, carried ?: locks_obstacle_owner(thread)),
                    .state = state_of(thread, status),
                    .blocked_count = thread->blocked_count,
                    .waited_count = thread->waited_count,
                    .blocked_millis = wait_millis(times.blocked),
                    .waited_millis = wait_millis(times.waited),
                    .stack = survey->max_depth ? backtrace_capture(survey->asker, stack_iter_platform(thread))
                                               : (Backtrace){0},
                    .monitors = monitors};
}

static void note_if_owned(Ref object, void *context) {
    Survey *survey = context;
    const Ref owner = locks_synchronizer_owner(object);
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

/* Frees `held`, and leaves out the monitors of frames from `stack_depth` on. Gives their depths too. */
static Ref monitors_to_array(Thread *t, Class *array_class, HeldMonitors held, size_t stack_depth, Ref *depths) {
    RefList objects = {0};
    for (size_t i = 0; i < held.count; i++) {
        if (held.items[i].depth >= (int32_t)stack_depth) continue;
        held.items[objects.count] = held.items[i];
        VEC_PUSH(&objects, held.items[i].object);
    }
    *depths = t->exception ? 0 : array_new(t, KNOWN_CLASS(t, "[I"), (int32_t)objects.count);
    for (size_t i = 0; *depths && i < objects.count; i++) ((int32_t *)array_data(*depths))[i] = held.items[i].depth;
    free(held.items);
    return list_to_array(t, array_class, objects);
}

/* Frees the sample's lists, also when an exception is pending already. */
static Ref info_new(Thread *t, const Sample *sample, int32_t max_depth) {
    const size_t depth = (uint32_t)max_depth < sample->stack.count ? (size_t)max_depth : sample->stack.count;
    const Ref stack = t->exception ? 0 : backtrace_to_elements(t, sample->stack.items, depth);
    free(sample->stack.items);
    Class *objects = t->exception ? NULL : KNOWN_CLASS(t, "[Ljava/lang/Object;");
    Ref depths;
    const Ref monitors = monitors_to_array(t, objects, sample->monitors, depth, &depths);
    const Ref synchronizers = list_to_array(t, objects, sample->synchronizers);
    if (t->exception || !sample->object) return 0;
    Method *constructor = KNOWN_METHOD(t, "java/lang/management/ThreadInfo", "<init>",
                                       "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                       "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
    return call_new(
        t, constructor,
        ARGS({.ref = sample->object}, {.i = sample->state}, {.ref = sample->obstacle}, {.ref = sample->obstacle_owner},
             {.j = (int64_t)sample->blocked_count}, {.j = sample->blocked_millis}, {.j = (int64_t)sample->waited_count},
             {.j = sample->waited_millis}, {.ref = stack}, {.ref = monitors}, {.ref = depths}, {.ref = synchronizers}));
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
