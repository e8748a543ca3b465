#include "vm/api/jvmti/java_thread.h"
#include "hierarchy.h"
#include "vm/core/threads/virtual_thread.h"

/* What a platform thread has in its record. It is made when an agent first sets something. */
typedef struct {
    AgentThread *agents;
    struct DebuggedThread *debugged;
    bool is_suspended;
    uint64_t round; /* In which that was set. */
} VirtualRecord;

static VirtualRecord ended;

/* Nothing lists the virtual threads, so suspending or resuming all of them starts a new round, in which what was set
 * for single ones no longer counts. */
static uint64_t current_round = 1;
static bool are_all_suspended;

static VirtualRecord **record_field(Ref object) { return &VIRTUAL_FIELD(VirtualRecord *, object, "vmAgents"); }

static VirtualRecord *virtual_record(Ref object, bool makes) {
    VirtualRecord *record = __atomic_load_n(record_field(object), __ATOMIC_ACQUIRE);
    if (!record && makes) {
        VirtualRecord *fresh = memory_allocate(sizeof *fresh);
        if (__atomic_compare_exchange_n(record_field(object), &record, fresh, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return fresh; /* NOLINT(clang-analyzer-unix.Malloc): the object keeps it. */
        free(fresh);
    }
    return record == &ended ? NULL : record;
}

static bool is_alive(Ref object) {
    if (!thread_object_is_virtual(object)) return thread_of_object(object);
    return *virtual_state(object) != VIRTUAL_STATE("NEW") && *virtual_state(object) != VIRTUAL_STATE("TERMINATED") &&
           __atomic_load_n(record_field(object), __ATOMIC_RELAXED) != &ended;
}

Ref java_thread_object(const Thread *t, jthread handle) {
    return handle ? jvmti_instance(handle, SYMBOL("java/lang/Thread")) : java_thread_of(t).object;
}

jvmtiError java_thread_find(const Thread *t, jthread handle, JavaThread *thread) {
    *thread = t ? java_thread_of(t) : (JavaThread){0};
    if (!handle) return JVMTI_ERROR_NONE;
    const Ref object = java_thread_object(t, handle);
    JVMTI_REQUIRE(object, INVALID_THREAD);
    JVMTI_REQUIRE(is_alive(object), THREAD_NOT_ALIVE);
    if (object != thread->object) *thread = (JavaThread){object, world_is_stopped() ? thread_running(object) : NULL};
    return JVMTI_ERROR_NONE;
}

AgentThread **java_thread_agents(Ref object, bool makes) {
    if (thread_object_is_virtual(object)) {
        VirtualRecord *record = virtual_record(object, makes);
        return record ? &record->agents : NULL;
    }
    Thread *record = object ? thread_of_object(object) : NULL;
    return record ? &record->agents : NULL;
}

struct DebuggedThread **java_thread_debugged(JavaThread thread, bool makes) {
    if (!java_thread_is_virtual(thread)) return &thread.record->debugged;
    VirtualRecord *record = virtual_record(thread.object, makes);
    return record ? &record->debugged : NULL;
}

AgentThread *java_thread_close(Ref object) {
    ASSERT_LOCKED_LAST(&agents_lock);
    VirtualRecord *record = __atomic_exchange_n(record_field(object), &ended, __ATOMIC_ACQ_REL);
    AgentThread *agents = record ? record->agents : NULL;
    if (record != &ended) free(record);
    return agents;
}

StackIter java_thread_frames(JavaThread thread) {
    return java_thread_runner(thread) ? stack_iter(thread.record) : thread_frames(thread.object);
}

jint java_thread_state(Ref object) {
    enum { CARRYING = JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_WAITING | JVMTI_THREAD_STATE_WAITING_INDEFINITELY };
    const bool is_virtual = thread_object_is_virtual(object);
    jint state = is_virtual || thread_holder(object) ? (jint)thread_status_of(object) : 0;
    if (!is_alive(object)) return state ? STATUS_TERMINATED : 0;
    const JavaThread thread = {object, thread_running(object)};
    const Thread *runner = java_thread_runner(thread);
    if (!runner && !is_virtual) state = CARRYING;
    if (state == STATUS_RUNNABLE && runner && runner->blocked && runner->top_frame &&
        runner->top_frame->kind == FRAME_NATIVE)
        state |= JVMTI_THREAD_STATE_IN_NATIVE;
    if (java_thread_is_suspended(thread)) state |= JVMTI_THREAD_STATE_SUSPENDED;
    return THREAD_FIELD(bool, object, "interrupted") ? state | JVMTI_THREAD_STATE_INTERRUPTED : state;
}

bool java_thread_is_suspended(JavaThread thread) {
    if (!java_thread_is_virtual(thread))
        return java_thread_runner(thread) ? thread.record->suspended : thread.record->is_suspended_carrier;
    const VirtualRecord *record = virtual_record(thread.object, false);
    return record && record->round == current_round ? record->is_suspended : are_all_suspended;
}

static void remember_suspension(VirtualRecord *record, bool suspended) {
    if (!record) return;
    record->is_suspended = suspended;
    record->round = current_round;
}

void java_thread_set_suspended(JavaThread thread, bool suspended) {
    if (java_thread_is_virtual(thread))
        remember_suspension(virtual_record(thread.object, true), suspended);
    else if (!java_thread_runner(thread))
        thread.record->is_suspended_carrier = suspended;
    if (java_thread_runner(thread)) thread_set_suspended(thread.record, suspended);
}

void java_threads_set_virtual_suspended(bool suspended, const jthread *exceptions, jint count) {
    for (jint i = 0; i < count; i++) {
        const JavaThread kept = {.object = jvmti_ref(exceptions[i])};
        VirtualRecord *record = virtual_record(kept.object, true);
        if (!record || record->round > current_round) continue;
        remember_suspension(record, java_thread_is_suspended(kept));
        record->round++;
    }
    current_round++;
    are_all_suspended = suspended;
    for (Thread *t = thread_first(); t; t = t->next)
        if (java_thread_is_virtual(java_thread_of(t)))
            thread_set_suspended(t, java_thread_is_suspended(java_thread_of(t)));
}

/* `t` is running, so nothing else changes these flags. */
void java_thread_switch(Thread *t) {
    const JavaThread now = java_thread_of(t);
    t->suspended = java_thread_is_virtual(now) ? java_thread_is_suspended(now) : t->is_suspended_carrier;
    t->is_suspended_carrier = false;
    thread_await_resumption(t);
}
