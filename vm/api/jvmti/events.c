/* Which environment gets which event on which thread, and the step from the VM into a callback. */
#include "vm/api/jvmti/agents.h"
#include "vm/api/jvmti/env.h"
#include "vm/api/jvmti/java_thread.h"
#include "vm/api/jvmti/tags.h"
#include "vm/core/hooks.h"
#include "vm/options/release.h"

#define BIT(event) (UINT64_C(1) << EVENT_##event)

/* What may be sent before the live phase. */
#define PRIMORDIAL_EVENTS (BIT(NATIVE_METHOD_BIND) | BIT(DYNAMIC_CODE_GENERATED))
#define START_EVENTS                                                                                       \
    (PRIMORDIAL_EVENTS | BIT(VM_START) | BIT(THREAD_START) | BIT(THREAD_END) | BIT(CLASS_FILE_LOAD_HOOK) | \
     BIT(CLASS_LOAD) | BIT(CLASS_PREPARE) | BIT(COMPILED_METHOD_LOAD) | BIT(COMPILED_METHOD_UNLOAD))
/* What cannot be enabled for one thread. */
#define GLOBAL_EVENTS                                                                               \
    (BIT(VM_INIT) | BIT(VM_DEATH) | BIT(VM_START) | BIT(THREAD_START) | BIT(VIRTUAL_THREAD_START) | \
     BIT(COMPILED_METHOD_LOAD) | BIT(COMPILED_METHOD_UNLOAD) | BIT(DYNAMIC_CODE_GENERATED) | BIT(DATA_DUMP_REQUEST))

static const AgentCapabilities needed_for[EVENT_COUNT] = {
    [EVENT_EXCEPTION] = {.can_generate_exception_events = 1},
    [EVENT_EXCEPTION_CATCH] = {.can_generate_exception_events = 1},
    [EVENT_SINGLE_STEP] = {.can_generate_single_step_events = 1},
    [EVENT_FRAME_POP] = {.can_generate_frame_pop_events = 1},
    [EVENT_BREAKPOINT] = {.can_generate_breakpoint_events = 1},
    [EVENT_FIELD_ACCESS] = {.can_generate_field_access_events = 1},
    [EVENT_FIELD_MODIFICATION] = {.can_generate_field_modification_events = 1},
    [EVENT_METHOD_ENTRY] = {.can_generate_method_entry_events = 1},
    [EVENT_METHOD_EXIT] = {.can_generate_method_exit_events = 1},
    [EVENT_NATIVE_METHOD_BIND] = {.can_generate_native_method_bind_events = 1},
    [EVENT_COMPILED_METHOD_LOAD] = {.can_generate_compiled_method_load_events = 1},
    [EVENT_COMPILED_METHOD_UNLOAD] = {.can_generate_compiled_method_load_events = 1},
    [EVENT_MONITOR_WAIT] = {.can_generate_monitor_events = 1},
    [EVENT_MONITOR_WAITED] = {.can_generate_monitor_events = 1},
    [EVENT_MONITOR_CONTENDED_ENTER] = {.can_generate_monitor_events = 1},
    [EVENT_MONITOR_CONTENDED_ENTERED] = {.can_generate_monitor_events = 1},
    [EVENT_GARBAGE_COLLECTION_START] = {.can_generate_garbage_collection_events = 1},
    [EVENT_GARBAGE_COLLECTION_FINISH] = {.can_generate_garbage_collection_events = 1},
    [EVENT_OBJECT_FREE] = {.can_generate_object_free_events = 1},
    [EVENT_VM_OBJECT_ALLOC] = {.can_generate_vm_object_alloc_events = 1},
    [EVENT_SAMPLED_OBJECT_ALLOC] = {.can_generate_sampled_object_alloc_events = 1},
    [EVENT_VIRTUAL_THREAD_START] = {.can_support_virtual_threads = 1},
    [EVENT_VIRTUAL_THREAD_END] = {.can_support_virtual_threads = 1},
};

static bool is_event(int index) {
    if (index > EVENT_SAMPLED_OBJECT_ALLOC) return index < EVENT_COUNT && vm_release->has_virtual_threads;
    return (index >= 0 && index <= EVENT_DATA_DUMP_REQUEST) ||
           (index >= EVENT_MONITOR_WAIT && index <= EVENT_MONITOR_CONTENDED_ENTERED) ||
           (index >= EVENT_RESOURCE_EXHAUSTED && index <= EVENT_VM_OBJECT_ALLOC) || index == EVENT_SAMPLED_OBJECT_ALLOC;
}

static uint64_t allowed_by_phase(const AgentEnv *agent) {
    const AgentCapabilities has = agent->capabilities;
    const bool hooks_early = has.can_generate_early_class_hook_events && has.can_generate_all_class_hook_events;
    switch (agent_phase(agent)) {
    case PHASE_LIVE: return UINT64_MAX;
    case PHASE_START: return START_EVENTS;
    case PHASE_DEAD: return 0;
    default: return PRIMORDIAL_EVENTS | (hooks_early ? BIT(CLASS_FILE_LOAD_HOOK) : 0);
    }
}

/* Compiled code makes clones and the arrays of Array.newInstance as if bytecode had, unless it was compiled with the
 * event on. */
static void recompile_allocations(Thread *t) {
    const Method *method =
        KNOWN_METHOD(t, "java/lang/reflect/Array", "newInstance", "(Ljava/lang/Class;I)Ljava/lang/Object;");
    if (!method) return;
    world_stop(t);
    vm_hooks.invalidate_code(dependency_on(ON_BODY, method_body(method)), NULL);
    vm_hooks.invalidate_code(dependency_on_unannounced_objects(), NULL);
    world_resume(t);
}

void agents_update(Thread *t) {
    uint64_t wanted = 0;
    mutex_lock(&agents_lock);
    for (AgentEnv *agent = agent_envs; agent; agent = agent->next) {
        uint64_t with_callback = 0, enabled = agent->enabled;
        for (AgentEvent event = 0; event < EVENT_COUNT; event++) {
            with_callback |= (uint64_t)(agent->callbacks[event] != NULL) << event;
            enabled |= (uint64_t)(agent->thread_counts[event] != 0) << event;
        }
        agent->deliverable = with_callback & allowed_by_phase(agent);
        wanted |= agent->deliverable & enabled;
    }
    const uint64_t added = wanted & ~__atomic_exchange_n(&agent_events, wanted, __ATOMIC_SEQ_CST);
    mutex_unlock(&agents_lock);
    if (added & BIT(VM_OBJECT_ALLOC)) recompile_allocations(t);
    debugging_update(t);
}

static AgentThread *find_in(AgentThread *const *list, const AgentEnv *agent) {
    AgentThread *own = list ? __atomic_load_n(list, __ATOMIC_ACQUIRE) : NULL;
    while (own && own->agent != agent) own = own->next;
    return own;
}

static AgentThread **list_of(const Thread *target, bool makes) {
    const JavaThread thread = java_thread_of(target);
    return java_thread_is_virtual(thread) ? java_thread_agents(thread.object, makes) : &thread.record->agents;
}

/* A thread that is alive has yet to call agents_forget_thread, which takes the lock. */
AgentThread *agent_thread_make(AgentEnv *agent, Ref thread_object) {
    ASSERT_LOCKED_LAST(&agents_lock);
    AgentThread **list = thread_object ? java_thread_agents(thread_object, true) : list_of(thread_current(), true);
    AgentThread *own = find_in(list, agent);
    if (own || !list) return own;
    own = memory_allocate(sizeof *own);
    *own = (AgentThread){.agent = agent, .next = *list};
    __atomic_store_n(list, own, __ATOMIC_RELEASE);
    return own;
}

static void enable_for_thread(AgentThread *own, AgentEvent event, bool is_on) {
    if ((own->enabled >> event & 1) == is_on) return;
    own->enabled ^= UINT64_C(1) << event;
    own->agent->thread_counts[event] += is_on ? 1 : -1;
}

void agents_forget_thread(Thread *t) {
    if (!__atomic_load_n(&agent_envs, __ATOMIC_ACQUIRE)) return;
    bool had_events = false;
    mutex_lock(&agents_lock);
    const JavaThread thread = java_thread_of(t);
    AgentThread *list = java_thread_is_virtual(thread) ? java_thread_close(thread.object)
                                                       : __atomic_exchange_n(&t->agents, NULL, __ATOMIC_RELAXED);
    for (AgentThread *own; (own = list); free(own)) {
        had_events |= own->enabled != 0;
        for (AgentEvent event = 0; event < EVENT_COUNT; event++) enable_for_thread(own, event, false);
        list = own->next;
    }
    mutex_unlock(&agents_lock);
    if (had_events) agents_update(t);
}

bool agent_listens(const AgentEnv *agent, const Thread *t, AgentEvent event) {
    if (!(agent->deliverable >> event & 1)) return false;
    if (agent->enabled >> event & 1) return true;
    const AgentThread *own = t ? find_in(list_of(t, false), agent) : NULL;
    return own && own->enabled >> event & 1;
}

bool agents_listen(const Thread *t, AgentEvent event) {
    for (const AgentEnv *agent = agent_envs; agent; agent = agent->next)
        if (agent_listens(agent, t, event)) return true;
    return false;
}

void delivery_end(Delivery *delivery) {
    Thread *t = delivery->thread;
    if (!t || !delivery->is_calling) return;
    delivery->is_calling = false;
    jni_come_back(t, delivery->scope);
    t->exception = delivery->pending;
}

bool delivery_next(Delivery *delivery) {
    Thread *t = delivery->thread;
    delivery_end(delivery);
    AgentEnv *agent = delivery->agent ? delivery->agent->next : agent_envs;
    while (agent && !(agent_listens(agent, t, delivery->event) &&
                      (delivery->callback = __atomic_load_n(&agent->callbacks[delivery->event], __ATOMIC_RELAXED))))
        agent = agent->next;
    if (!agent) return false;
    delivery->agent = agent;
    delivery->has_run = false;
    if (!t) return true;
    ASSERT_RUNNING(t);
    const bool has_jni = agent_phase(agent) != PHASE_PRIMORDIAL;
    delivery->jni = has_jni ? jni_env(t) : NULL;
    delivery->handle = has_jni ? handle_of(java_thread_of(t).object) : NULL;
    delivery->scope = scope_open(t);
    delivery->pending = t->exception ? exception_take(t) : 0;
    delivery->is_calling = true;
    jni_call_out(t);
    return true;
}

JVMTI_FUNCTION(122, SetEventCallbacks, const jvmtiEventCallbacks *callbacks, jint size) {
    JVMTI_ENTER(env, PHASE_ONLOAD | PHASE_LIVE);
    JVMTI_REQUIRE(size >= 0, ILLEGAL_ARGUMENT);
    const size_t count = callbacks ? (size_t)size / sizeof(void *) : 0;
    mutex_lock(&agents_lock);
    for (AgentEvent event = 0; event < EVENT_COUNT; event++)
        __atomic_store_n(&((AgentEnv *)env)->callbacks[event], event < count ? ((void *const *)callbacks)[event] : NULL,
                         __ATOMIC_RELAXED);
    mutex_unlock(&agents_lock);
    agents_update(t);
    return JVMTI_ERROR_NONE;
}

/* `thread_object` is null for all threads. False if that thread has ended. */
static bool set_mode(AgentEnv *agent, Ref thread_object, AgentEvent event, bool is_on) {
    if (event == EVENT_CLASS_FILE_LOAD_HOOK && is_on && !agent->has_hooked_classes) {
        agent->has_hooked_classes = true;
        agent->is_retransformable = agent->capabilities.can_retransform_classes;
    }
    AgentThread *own = thread_object ? agent_thread_make(agent, thread_object) : NULL;
    if (own) enable_for_thread(own, event, is_on);
    if (!thread_object) agent->enabled = (agent->enabled & ~(UINT64_C(1) << event)) | (uint64_t)is_on << event;
    return own || !thread_object;
}

JVMTI_FUNCTION(2, SetEventNotificationMode, jvmtiEventMode mode, jvmtiEvent type, jthread thread) {
    JVMTI_ENTER(env, PHASE_ONLOAD | PHASE_LIVE);
    AgentEnv *agent = (AgentEnv *)env;
    JavaThread target;
    JVMTI_TRY(java_thread_find(t, thread, &target));
    const int event = (int)type - JVMTI_MIN_EVENT_TYPE_VAL;
    JVMTI_REQUIRE(is_event(event), INVALID_EVENT_TYPE);
    JVMTI_REQUIRE(!thread || !(GLOBAL_EVENTS >> event & 1), ILLEGAL_ARGUMENT);
    const bool is_on = mode == JVMTI_ENABLE;
    JVMTI_REQUIRE(!is_on || !(needed_for[event].bits & ~agent->capabilities.bits), MUST_POSSESS_CAPABILITY);
    if (event == EVENT_OBJECT_FREE) tags_flush_freed(t);
    const Ref thread_object = jvmti_ref(thread);
    mutex_lock(&agents_lock);
    const bool is_set = set_mode(agent, thread_object, event, is_on);
    mutex_unlock(&agents_lock);
    JVMTI_REQUIRE(is_set, THREAD_NOT_ALIVE);
    agents_update(t);
    return JVMTI_ERROR_NONE;
}
