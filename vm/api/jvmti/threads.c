/* The functions for threads and their groups. */
#include "hierarchy.h"
#include "vm/api/jvmti/stack.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/locks.h"
#include "vm/core/threads/virtual_thread.h"
#include "vm/options/release.h"

JVMTI_CAPABILITY(can_suspend, ALWAYS);
JVMTI_CAPABILITY(can_signal_thread, ALWAYS);
JVMTI_CAPABILITY(can_get_current_thread_cpu_time, ALWAYS);
JVMTI_CAPABILITY(can_get_thread_cpu_time, ALWAYS);

#define GROUP "java/lang/ThreadGroup"

JVMTI_FUNCTION(18, GetCurrentThread, jthread *thread) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    JVMTI_NOT_NULL(thread);
    *thread = jvmti_local(t, java_thread_of(t).object);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(17, GetThreadState, jthread thread, jint *state) {
    JVMTI_ENTER(env, PHASE_LIVE);
    const Ref object = root_local(t, java_thread_object(t, thread));
    JVMTI_REQUIRE(object, INVALID_THREAD);
    JVMTI_NOT_NULL(state);
    HeldThread held __attribute__((cleanup(held_thread_close))) = {0};
    held_thread_open(&held, t, thread);
    *state = java_thread_state(object);
    return JVMTI_ERROR_NONE;
}

static Ref group_of(Ref object) {
    return thread_holder(object) && thread_status_of(object) != STATUS_TERMINATED
               ? THREAD_HELD_FIELD(Ref, object, "group")
               : 0;
}

static Ref virtual_group_of(Thread *t, Ref object) {
    Value group = {0};
    if (*virtual_state(object) != VIRTUAL_STATE("TERMINATED"))
        call_direct(t, KNOWN_METHOD(t, "java/lang/Thread", "virtualThreadGroup", "()L" GROUP ";"), NULL, &group);
    return group.ref;
}

static char *text_of(Ref string) {
    char *text = string ? string_to_utf8(string) : memory_format("%s", "");
    return jvmti_hand_over(text, strlen(text) + 1);
}

JVMTI_FUNCTION(9, GetThreadInfo, jthread thread, jvmtiThreadInfo *info) {
    JVMTI_ENTER(env, PHASE_LIVE);
    const Ref object = root_local(t, java_thread_object(t, thread));
    JVMTI_REQUIRE(object, INVALID_THREAD);
    JVMTI_NOT_NULL(info);
    const bool is_whole = thread_holder(object), is_virtual = thread_object_is_virtual(object);
    const Ref group = is_virtual ? virtual_group_of(t, object) : group_of(object);
    *info = (jvmtiThreadInfo){.name = text_of(THREAD_FIELD(Ref, object, "name")),
                              .priority =
                                  is_whole ? THREAD_HELD_FIELD(jint, object, "priority") : JVMTI_THREAD_NORM_PRIORITY,
                              .is_daemon = is_virtual || (is_whole && THREAD_HELD_FIELD(jboolean, object, "daemon")),
                              .thread_group = jvmti_local(t, group),
                              .context_class_loader = jvmti_local(t, THREAD_FIELD(Ref, object, "contextClassLoader"))};
    return JVMTI_ERROR_NONE;
}

/* The live platform threads of a group, or with null all, oldest first. */
static jthread *list_threads(Thread *t, Ref group, jint *count) {
    VEC(Ref) found = {0};
    world_stop(t);
    FOR_EACH_ALIVE(thread) if (!group || group_of(thread->object) == group) VEC_PUSH(&found, thread->object);
    jthread *handles = jvmti_allocate(found.count * sizeof(jthread));
    for (size_t i = 0; i < found.count; i++) handles[i] = jvmti_local(t, found.items[found.count - 1 - i]);
    world_resume(t);
    free(found.items);
    *count = (jint)found.count;
    return handles;
}

JVMTI_FUNCTION(4, GetAllThreads, jint *count, jthread **threads) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(count && threads);
    *threads = list_threads(t, 0, count);
    return JVMTI_ERROR_NONE;
}

/* Groups. */

#define GROUP_OF(handle)                                                    \
    JVMTI_ENTER(env, PHASE_LIVE);                                           \
    const Ref group = root_local(t, jvmti_instance(handle, SYMBOL(GROUP))); \
    JVMTI_REQUIRE(group, INVALID_THREAD_GROUP)

JVMTI_FUNCTION(13, GetTopThreadGroups, jint *count, jthreadGroup **groups) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NOT_NULL(count && groups);
    *count = 1;
    *groups = jvmti_allocate(sizeof(jthreadGroup));
    **groups = jvmti_local(t, thread_system_group());
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(14, GetThreadGroupInfo, jthreadGroup handle, jvmtiThreadGroupInfo *info) {
    GROUP_OF(handle);
    JVMTI_NOT_NULL(info);
    const Ref name = FIELD(Ref, group, GROUP, "name");
    *info = (jvmtiThreadGroupInfo){.parent = jvmti_local(t, FIELD(Ref, group, GROUP, "parent")),
                                   .name = name ? text_of(name) : NULL,
                                   .max_priority = FIELD(jint, group, GROUP, "maxPriority"),
                                   .is_daemon = FIELD(jboolean, group, GROUP, "daemon")};
    return JVMTI_ERROR_NONE;
}

/* An array that may end in nulls; or null, for none or with an exception pending. */
static Ref subgroups_of(Thread *t, Ref group) {
    if (vm_release->groups_list_threads) return FIELD(Ref, group, GROUP, "groups");
    Value array = {0};
    call_direct(t, KNOWN_METHOD(t, GROUP, "subgroupsAsArray", "()[L" GROUP ";"), ARGS({.ref = group}), &array);
    return array.ref;
}

JVMTI_FUNCTION(15, GetThreadGroupChildren, jthreadGroup handle, jint *thread_count, jthread **threads,
               jint *group_count, jthreadGroup **groups) {
    GROUP_OF(handle);
    JVMTI_NOT_NULL(thread_count && threads && group_count && groups);
    const Ref subgroups = subgroups_of(t, group);
    JVMTI_REQUIRE(!t->exception, OUT_OF_MEMORY);
    VEC(jthreadGroup) found = {0};
    for (int32_t i = 0; subgroups && i < array_length(subgroups); i++) {
        const Ref subgroup = array_ref(subgroups, i);
        if (subgroup) VEC_PUSH(&found, jvmti_local(t, subgroup));
    }
    *group_count = (jint)found.count;
    *groups = JVMTI_HAND_OVER(found);
    *threads = list_threads(t, group, thread_count);
    return JVMTI_ERROR_NONE;
}

/* Suspension. */

static jvmtiError change_suspension(Thread *t, jthread handle, bool suspends) {
    JavaThread target;
    JVMTI_TRY(java_thread_find(t, handle, &target));
    if (java_thread_is_suspended(target) == suspends)
        return suspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    java_thread_set_suspended(target, suspends);
    return JVMTI_ERROR_NONE;
}

static jvmtiError change_list(jvmtiEnv *env, jint count, const jthread *threads, jvmtiError *results, bool suspends) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_suspend);
    JVMTI_REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(threads && results);
    world_stop(t);
    for (jint i = 0; i < count; i++)
        results[i] = threads[i] ? change_suspension(t, threads[i], suspends) : JVMTI_ERROR_INVALID_THREAD;
    world_resume(t);
    thread_await_resumption(t);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(5, SuspendThread, jthread thread) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_suspend);
    world_stop(t);
    const jvmtiError error = change_suspension(t, thread, true);
    world_resume(t);
    thread_await_resumption(t);
    return error;
}

JVMTI_FUNCTION(6, ResumeThread, jthread thread) {
    jvmtiError result;
    JVMTI_TRY(change_list(env, 1, &thread, &result, false));
    return result;
}

JVMTI_FUNCTION(92, SuspendThreadList, jint count, const jthread *threads, jvmtiError *results) {
    return change_list(env, count, threads, results, true);
}

JVMTI_FUNCTION(93, ResumeThreadList, jint count, const jthread *threads, jvmtiError *results) {
    return change_list(env, count, threads, results, false);
}

static jvmtiError change_all_virtual(jvmtiEnv *env, jint count, const jthread *exceptions, bool suspends) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_suspend);
    JVMTI_NEED(env, can_support_virtual_threads);
    JVMTI_REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(exceptions || !count);
    for (jint i = 0; i < count; i++) JVMTI_REQUIRE(thread_object_is_virtual(jvmti_ref(exceptions[i])), INVALID_THREAD);
    world_stop(t);
    java_threads_set_virtual_suspended(suspends, exceptions, count);
    world_resume(t);
    thread_await_resumption(t);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(118, SuspendAllVirtualThreads, jint count, const jthread *exceptions) {
    return change_all_virtual(env, count, exceptions, true);
}

JVMTI_FUNCTION(119, ResumeAllVirtualThreads, jint count, const jthread *exceptions) {
    return change_all_virtual(env, count, exceptions, false);
}

/* Signals. */

JVMTI_FUNCTION(7, StopThread, jthread thread, jobject exception) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_signal_thread);
    HOLD_THREAD(thread);
    const Ref object = jvmti_instance(exception, SYMBOL("java/lang/Throwable"));
    JVMTI_REQUIRE(object, INVALID_OBJECT);
    Thread *runner = java_thread_runner(target);
    JVMTI_REQUIRE(!java_thread_is_virtual(target) || runner == t || java_thread_is_suspended(target),
                  THREAD_NOT_SUSPENDED);
    JVMTI_REQUIRE(runner, OPAQUE_FRAME);
    thread_send_stop(runner, object);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(8, InterruptThread, jthread thread) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_signal_thread);
    JavaThread found;
    JVMTI_TRY(java_thread_find(t, thread, &found));
    if (thread_object_is_virtual(root_local(t, found.object))) {
        call_virtual(t, KNOWN_METHOD(t, "java/lang/Thread", "interrupt", "()V"), ARGS({.ref = found.object}), NULL);
        return JVMTI_ERROR_NONE;
    }
    HOLD_THREAD(thread);
    thread_interrupt_now(target.record);
    return JVMTI_ERROR_NONE;
}

/* Agents' own threads. */

typedef struct AgentTask {
    struct AgentTask *next;
    Ref object; /* A thread's own record roots it. */
    jvmtiEnv *env;
    jvmtiStartFunction function;
    const void *argument;
} AgentTask;

static AgentTask *tasks; /* Under agents_lock, until their threads run. */

static AgentTask take_task(Ref object) {
    mutex_lock(&agents_lock);
    AgentTask **link = &tasks;
    while ((*link)->object != object) link = &(*link)->next;
    const AgentTask task = **link;
    free(*link);
    *link = task.next;
    mutex_unlock(&agents_lock);
    return task;
}

static void run_task(Thread *t) {
    const AgentTask task = take_task(t->object);
    t->is_agent = true;
    thread_publish_name(THREAD_FIELD(Ref, t->object, "name"));
    thread_push_registers();
    const RootScope scope = jni_call_out(t);
    task.function(task.env, jni_env(t), (void *)task.argument);
    jni_come_back(t, scope);
}

JVMTI_FUNCTION(12, RunAgentThread, jthread thread, jvmtiStartFunction function, const void *argument, jint priority) {
    JVMTI_ENTER(env, PHASE_LIVE);
    const Ref object = root_local(t, java_thread_object(t, thread));
    JVMTI_REQUIRE(!thread_object_is_virtual(object), UNSUPPORTED_OPERATION);
    JVMTI_REQUIRE(thread && object && !thread_of_object(object) && thread_holder(object), INVALID_THREAD);
    JVMTI_NOT_NULL(function);
    JVMTI_REQUIRE(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY, INVALID_PRIORITY);
    THREAD_HELD_FIELD(jint, object, "priority") = priority;
    THREAD_HELD_FIELD(jboolean, object, "daemon") = true;
    AgentTask *task = memory_allocate(sizeof *task);
    mutex_lock(&agents_lock);
    *task = (AgentTask){tasks, object, env, function, argument};
    tasks = task;
    mutex_unlock(&agents_lock);
    if (thread_start(t, object, run_task)) return JVMTI_ERROR_NONE;
    take_task(object);
    return JVMTI_ERROR_OUT_OF_MEMORY;
}

/* Processor time. */

static jvmtiError describe_timer(jvmtiTimerInfo *info) {
    JVMTI_NOT_NULL(info);
    *info = (jvmtiTimerInfo){.max_value = -1, .kind = JVMTI_TIMER_TOTAL_CPU};
    return JVMTI_ERROR_NONE;
}

static jvmtiError read_timer(JavaThread thread, jlong *nanos) {
    JVMTI_NOT_NULL(nanos);
    JVMTI_REQUIRE(!java_thread_is_virtual(thread), UNSUPPORTED_OPERATION);
    *nanos = thread.record->os_id ? clock_nanos(clock_of_thread(thread.record->os_id, THREAD_CPU_TIME)) : 0;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(134, GetCurrentThreadCpuTimerInfo, jvmtiTimerInfo *info) {
    JVMTI_CHECK(env, PHASE_START | PHASE_LIVE);
    JVMTI_NEED(env, can_get_current_thread_cpu_time);
    return describe_timer(info);
}

JVMTI_FUNCTION(135, GetCurrentThreadCpuTime, jlong *nanos) {
    JVMTI_CHECK(env, PHASE_START | PHASE_LIVE);
    JVMTI_NEED(env, can_get_current_thread_cpu_time);
    JVMTI_REQUIRE(thread_current(), UNATTACHED_THREAD);
    return read_timer(java_thread_of(thread_current()), nanos);
}

JVMTI_FUNCTION(136, GetThreadCpuTimerInfo, jvmtiTimerInfo *info) {
    JVMTI_CHECK(env, PHASE_LIVE);
    JVMTI_NEED(env, can_get_thread_cpu_time);
    return describe_timer(info);
}

JVMTI_FUNCTION(137, GetThreadCpuTime, jthread thread, jlong *nanos) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_get_thread_cpu_time);
    HOLD_THREAD(thread);
    return read_timer(target, nanos);
}
