/* The functions that tell who holds a monitor, and who waits for it. */
#include "vm/api/jvmti/stack.h"
#include "vm/core/threads/locks.h"
#include "vm/core/threads/virtual_thread.h"
#include "vm/options/release.h"

JVMTI_CAPABILITY(can_get_owned_monitor_info, ALWAYS);
JVMTI_CAPABILITY(can_get_owned_monitor_stack_depth_info, ALWAYS);
JVMTI_CAPABILITY(can_get_current_contended_monitor, ALWAYS);
JVMTI_CAPABILITY(can_get_monitor_info, ALWAYS);

/* From stack_next's count to shown_next's. */
static jint shown_depth(JavaThread thread, int32_t depth) {
    jint shown = depth;
    StackIter frames = java_thread_frames(thread);
    for (int32_t i = 0; i < depth && stack_next(&frames); i++) shown -= !agents_see(frames.method);
    return shown;
}

/* Each once, with the newest frame that has entered it. */
static jvmtiMonitorStackDepthInfo *list_owned(Thread *t, JavaThread target, jint *count) {
    VEC(jvmtiMonitorStackDepthInfo) owned = {0};
    const HeldMonitors held = locks_held_monitors(target.object);
    for (size_t i = 0; i < held.count; i++) {
        size_t first = 0;
        while (held.items[first].object != held.items[i].object) first++;
        if (first == i)
            VEC_PUSH(&owned, (jvmtiMonitorStackDepthInfo){jvmti_local(t, held.items[i].object),
                                                          shown_depth(target, held.items[i].depth)});
    }
    free(held.items);
    *count = (jint)owned.count;
    return JVMTI_HAND_OVER(owned);
}

JVMTI_FUNCTION(153, GetOwnedMonitorStackDepthInfo, jthread thread, jint *count, jvmtiMonitorStackDepthInfo **monitors) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_get_owned_monitor_stack_depth_info);
    HOLD_THREAD(thread);
    JVMTI_NOT_NULL(count && monitors);
    *monitors = list_owned(t, target, count);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(10, GetOwnedMonitorInfo, jthread thread, jint *count, jobject **monitors) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_get_owned_monitor_info);
    HOLD_THREAD(thread);
    JVMTI_NOT_NULL(count && monitors);
    jvmtiMonitorStackDepthInfo *owned = list_owned(t, target, count);
    *monitors = jvmti_allocate((size_t)*count * sizeof(jobject));
    for (jint i = 0; i < *count; i++) (*monitors)[i] = owned[i].monitor;
    free(owned);
    return JVMTI_ERROR_NONE;
}

static bool awaits_notification(Ref thread) { return thread_status_of(thread) != STATUS_BLOCKED; }
static bool contends(Ref thread) { return vm_release->waiters_contend || !awaits_notification(thread); }

JVMTI_FUNCTION(11, GetCurrentContendedMonitor, jthread thread, jobject *monitor) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_get_current_contended_monitor);
    HOLD_THREAD(thread);
    JVMTI_NOT_NULL(monitor);
    *monitor = jvmti_local(t, contends(target.object) ? thread_awaited(target.object) : 0);
    return JVMTI_ERROR_NONE;
}

static jthread *list_waiters(Thread *t, Ref object, bool (*counts)(Ref thread), jint *count) {
    VEC(jthread) found = {0};
    FOR_EACH_ALIVE(thread) {
        if (thread_awaited(thread->object) == object && counts(thread->object))
            VEC_PUSH(&found, jvmti_local(t, thread->object));
    }
    *count = (jint)found.count;
    return JVMTI_HAND_OVER(found);
}

/* Virtual threads do not show in it, as the specification allows. */
JVMTI_FUNCTION(59, GetObjectMonitorUsage, jobject handle, jvmtiMonitorUsage *usage) {
    JVMTI_ENTER(env, PHASE_LIVE);
    JVMTI_NEED(env, can_get_monitor_info);
    const Ref object = root_local(t, jvmti_ref(handle));
    JVMTI_REQUIRE(object, INVALID_OBJECT);
    JVMTI_NOT_NULL(usage);
    *usage = (jvmtiMonitorUsage){0};
    world_stop(t);
    FOR_EACH_ALIVE(thread) {
        if (thread->id != monitor_owner(object)) continue;
        usage->owner = jvmti_local(t, thread->object);
        usage->entry_count = (jint)monitor_entry_count(object);
    }
    usage->waiters = list_waiters(t, object, contends, &usage->waiter_count);
    usage->notify_waiters = list_waiters(t, object, awaits_notification, &usage->notify_waiter_count);
    world_resume(t);
    return JVMTI_ERROR_NONE;
}
