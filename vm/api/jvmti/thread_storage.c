/* The pointer that each environment may keep for each thread. */
#include "vm/api/jvmti/java_thread.h"

/* The lock keeps another thread's record from going as that thread ends. */
static jvmtiError exchange(AgentEnv *agent, Thread *t, jthread thread, const void **data, bool is_set) {
    JavaThread target;
    JVMTI_TRY(java_thread_find(t, thread, &target));
    const Ref object = jvmti_ref(thread);
    mutex_lock(&agents_lock);
    AgentThread *own = agent_thread_make(agent, object);
    if (own && is_set) own->storage = *data;
    if (!is_set) *data = own ? own->storage : NULL;
    mutex_unlock(&agents_lock);
    return own || !is_set ? JVMTI_ERROR_NONE : JVMTI_ERROR_THREAD_NOT_ALIVE;
}

JVMTI_FUNCTION(102, GetThreadLocalStorage, jthread thread, const void **data) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    JVMTI_NOT_NULL(data);
    return exchange(agent_env(env), t, thread, data, false);
}

JVMTI_FUNCTION(103, SetThreadLocalStorage, jthread thread, const void *data) {
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);
    return exchange(agent_env(env), t, thread, &data, true);
}
