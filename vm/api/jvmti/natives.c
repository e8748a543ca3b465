/* How agents come between Java and JNI code: prefixes, the binding of native methods, and the table of JNI functions.
 */
#include "base/text.h"
#include "hierarchy.h"
#include "vm/api/jvmti/agents.h"
#include "vm/api/jvmti/env.h"
#include "vm/options/release.h"

JVMTI_CAPABILITY(can_set_native_method_prefix, ALWAYS);
JVMTI_CAPABILITY(can_generate_native_method_bind_events, ALWAYS);

typedef VEC(char *) Prefixes;

static void release_prefixes(char **items, size_t count) {
    for (size_t i = 0; i < count; i++) free(items[i]);
    free(items);
}

/* A copy of those of all environments, in the order in which they are applied. */
static Prefixes all_prefixes(void) {
    Prefixes all = {0};
    if (!agent_envs) return all;
    mutex_lock(&agents_lock);
    for (const AgentEnv *agent = agent_envs; agent; agent = agent->next)
        for (size_t i = 0; !agent->is_disposed && i < agent->native_prefixes.count; i++)
            VEC_PUSH(&all, jvmti_copy_text(agent->native_prefixes.items[i]));
    mutex_unlock(&agents_lock);
    return all;
}

static const Method *namesake(const Method *method, const char *name) {
    LOCAL_SYMBOLS(held);
    const Symbol *symbol = symbol_find(&held, name, strlen(name));
    return symbol ? class_find_method(GET(method->owner), symbol, GET(method->descriptor)) : NULL;
}

const Method *agents_wrapper_of(const Method *native) {
    const Prefixes prefixes = all_prefixes();
    const char *name = GET(native->name)->text;
    for (size_t i = prefixes.count; i-- > 0;)
        if (text_starts_with(name, prefixes.items[i])) name += strlen(prefixes.items[i]);
    release_prefixes(prefixes.items, prefixes.count);
    const Method *wrapper = name != GET(native->name)->text ? namesake(native, name) : NULL;
    return wrapper && wrapper->kind != METHOD_NATIVE ? wrapper : NULL;
}

const Method *agents_wrapped_by(const Method *wrapper) {
    const Prefixes prefixes = all_prefixes();
    const Method *method = wrapper;
    for (size_t i = 0; i < prefixes.count && method->kind != METHOD_NATIVE; i++) {
        char *name = memory_format("%s%s", prefixes.items[i], GET(method->name)->text);
        method = namesake(method, name) ?: method;
        free(name);
    }
    release_prefixes(prefixes.items, prefixes.count);
    return method->kind == METHOD_NATIVE ? method : NULL;
}

JVMTI_FUNCTION(74, SetNativeMethodPrefixes, jint count, const char *const *prefixes) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NEED(env, can_set_native_method_prefix);
    JVMTI_REQUIRE(count >= 0, ILLEGAL_ARGUMENT);
    JVMTI_NOT_NULL(prefixes);
    for (jint i = 0; i < count; i++) JVMTI_NOT_NULL(prefixes[i]);
    AgentEnv *agent = (AgentEnv *)env;
    mutex_lock(&agents_lock);
    while (agent->native_prefixes.count) free(agent->native_prefixes.items[--agent->native_prefixes.count]);
    for (jint i = 0; i < count; i++) VEC_PUSH(&agent->native_prefixes, jvmti_copy_text(prefixes[i]));
    mutex_unlock(&agents_lock);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(73, SetNativeMethodPrefix, const char *prefix) {
    return jvmti_SetNativeMethodPrefixes(env, prefix != NULL, &prefix);
}

void *agents_note_binding(Thread *t, const Method *method, void *code) {
    FOR_EACH_LISTENER(t, EVENT_NATIVE_METHOD_BIND, jvmtiEventNativeMethodBind) {
        callback(env, jni, thread, (jmethodID)method, code, &code);
    }
    return code;
}

/* An agent's table is as long as that of the release which it runs on. */
static size_t jni_function_count(void) {
    const size_t through_10 = offsetof(struct JNINativeInterface_, GetModule) / sizeof(void *) + 1;
    return through_10 + (vm_release->jni_version >= 21 << 16) + (vm_release->jni_version >= 24 << 16);
}

JVMTI_FUNCTION(120, SetJNIFunctionTable, void *const *table) {
    JVMTI_CHECK(env, PHASE_START | PHASE_LIVE);
    JVMTI_NOT_NULL(table);
    for (size_t i = 0; i < jni_function_count(); i++)
        __atomic_store_n(&jni_function_table[i], table[i], __ATOMIC_RELEASE);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(121, GetJNIFunctionTable, void ***table) {
    JVMTI_CHECK(env, PHASE_START | PHASE_LIVE);
    JVMTI_NOT_NULL(table);
    const size_t size = jni_function_count() * sizeof(void *);
    *table = memcpy(jvmti_allocate(size), jni_function_table, size);
    return JVMTI_ERROR_NONE;
}
