/* Environments, their table of functions, and the step into the VM. */
#include "vm/api/jvmti/env.h"
#include "base/allocator.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/api/jvmti/agents.h"
#include "vm/api/jvmti/tags.h"
#include "vm/core/frozen/thaw.h"
#include "vm/options/release.h"

enum { FUNCTION_COUNT = 156 };

AgentEnv *agent_envs;
AgentsLock agents_lock;
AgentPhase agents_phase = PHASE_PRIMORDIAL;
static bool has_started_early;
static void *functions[FUNCTION_COUNT];
static __thread AgentVisit *current_visit;

static jvmtiError not_available(void) { return JVMTI_ERROR_NOT_AVAILABLE; }

static void fill_table(void) {
    extern const AgentFunction first_function[] __asm__("__start_jvmti_functions");
    extern const AgentFunction end_of_functions[] __asm__("__stop_jvmti_functions");
    for (size_t i = 0; i < FUNCTION_COUNT; i++) functions[i] = not_available;
    for (const AgentFunction *function = first_function; function < end_of_functions; function++) {
        ASSERT(functions[function->number - 1] == not_available, "two functions have number %zu", function->number);
        functions[function->number - 1] = function->code;
    }
}

static int latest_major_version(void) { return vm_release->class_version - JAVA_1 + 1; }

/* The interface has had the JDK's number since 13. */
static bool is_supported(jint version) {
    const int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    const int minor = (version & JVMTI_VERSION_MASK_MINOR) >> JVMTI_VERSION_SHIFT_MINOR;
    if (major >= 13) return major <= latest_major_version();
    return major == 1 ? minor <= 2 : (major == 9 || major == 11) && !minor;
}

/* Any JNI code may ask for an environment, and not only an agent that is being attached. */
static void admit_late_agent(void) {
    JNI_ENTER(jni_env(thread_current()));
    class_thaw_for_agents(t);
}

int agents_get_env(void **env, int version) {
    *env = NULL;
    if ((version & JVMTI_VERSION_MASK_INTERFACE_TYPE) != JVMTI_VERSION_INTERFACE_JVMTI || !is_supported(version))
        return JNI_EVERSION;
    if (agents_phase != PHASE_ONLOAD && (agents_phase != PHASE_LIVE || !thread_current())) return JNI_EDETACHED;
    if (agents_phase == PHASE_LIVE && !__atomic_load_n(&agent_envs, __ATOMIC_ACQUIRE)) admit_late_agent();
    AgentEnv *agent = memory_allocate(sizeof *agent), **end = &agent_envs;
    agent->functions = functions;
    agent->is_retransformable = true;
    mutex_lock(&agents_lock);
    if (!agent_envs) fill_table();
    while (*end) end = &(*end)->next;
    __atomic_store_n(end, agent, __ATOMIC_RELEASE);
    mutex_unlock(&agents_lock);
    *env = agent;
    return JNI_OK;
}

/* An agent may give its environment a table of its own, so that says nothing. */
AgentEnv *agent_env(jvmtiEnv *env) {
    AgentEnv *agent = __atomic_load_n(&agent_envs, __ATOMIC_ACQUIRE);
    while (agent && agent != (AgentEnv *)env) agent = agent->next;
    return agent && !agent->is_disposed ? agent : NULL;
}

void agents_start_early(void) { has_started_early = true; }

AgentPhase agent_phase(const AgentEnv *agent) {
    const bool is_early = has_started_early && agent->capabilities.can_generate_early_vmstart;
    return agents_phase == PHASE_PRIMORDIAL && is_early ? PHASE_START : agents_phase;
}

jvmtiError agent_check(jvmtiEnv *env, AgentPhase phases) {
    const AgentEnv *agent = agent_env(env);
    JVMTI_REQUIRE(agent, INVALID_ENVIRONMENT);
    return agent_phase(agent) & phases ? JVMTI_ERROR_NONE : JVMTI_ERROR_WRONG_PHASE;
}

jvmtiError agent_visit_begin(AgentVisit *visit, jvmtiEnv *env, AgentPhase phases) {
    JVMTI_CHECK(env, phases);
    if (agents_phase == PHASE_ONLOAD) return JVMTI_ERROR_NONE;
    Thread *t = thread_current();
    /* A thread that runs is in the callback of a collection or of a heap walk. */
    JVMTI_REQUIRE(t && t->blocked, UNATTACHED_THREAD);
    visit->jni = jni_visit_begin(jni_env(t));
    visit->outer = current_visit;
    current_visit = visit;
    return JVMTI_ERROR_NONE;
}

void agent_visit_end(AgentVisit *visit) {
    Thread *t = visit->jni.thread;
    if (!t) return;
    current_visit = visit->outer;
    scope_close(t, visit->jni.scope);
    for (size_t i = 0; i < visit->results.count; i++) root_local(t, visit->results.items[i]);
    visit->jni.scope += visit->results.count;
    free(visit->results.items);
    t->exception = 0;
    jni_visit_end(&visit->jni);
}

/* The handle names the place that the root will have when the visit has ended. */
jobject jvmti_local(Thread *t, Ref ref) {
    AgentVisit *visit = current_visit;
    ASSERT(visit && visit->jni.thread == t, "a handle is made outside a JVMTI function");
    if (!ref) return NULL;
    const jobject reused = jni_fill_hole(&visit->jni, ref);
    if (reused) return reused;
    VEC_PUSH(&visit->results, root_local(t, ref));
    return handle_at(visit->jni.scope + visit->results.count - 1, ref);
}

void *jvmti_allocate(size_t size) {
    if (!size) return NULL;
    void *block = process_malloc(size);
    if (!block) fatal("out of native memory");
    return memset(block, 0, size);
}

char *jvmti_copy_text(const char *text) {
    return text ? memcpy(jvmti_allocate(strlen(text) + 1), text, strlen(text)) : NULL;
}

void *jvmti_hand_over(void *block, size_t size) {
    void *copy = size ? memcpy(jvmti_allocate(size), block, size) : NULL;
    free(block);
    return copy;
}

static bool may_have_instances(uint32_t cls) {
    return space_has_meta(cls, sizeof(Class)) &&
           GET(((const Class *)space_at(cls))->display[0]) == loader_find(loader_boot(), SYMBOL("java/lang/Object"));
}

/* HotSpot reads through any handle, and gives an error unless it finds an object. Here a stray address would be taken
 * for a Ref or a root, so nothing is read before it is known to be there. */
Ref jvmti_ref(jobject handle) {
    if (handle_kind(handle) != HANDLE_LOCAL && !root_is_slot(handle_slot(handle))) return 0;
    const Ref object = handle_ref(handle);
    return gc_may_read(object) && may_have_instances(object_header(object)->cls.offset) ? object : 0;
}

Ref jvmti_instance(jobject handle, const Symbol *boot_class) {
    const Ref object = jvmti_ref(handle);
    return object && class_extends_boot_class(object_class(object), boot_class) ? object : 0;
}

Class *jvmti_class(jclass handle) {
    const Ref mirror = jvmti_instance(handle, SYMBOL("java/lang/Class"));
    return mirror ? class_identity(mirror_class(mirror)) : NULL;
}

static bool is_in_class_space(const void *address, size_t size) {
    return address == space_at(space_offset(address)) && space_has_meta(space_offset(address), size);
}

static bool declares_field(const Class *cls, const Field *field) {
    const uintptr_t distance = (uintptr_t)field - (uintptr_t)GET(cls->fields);
    return distance % sizeof *field == 0 && distance / sizeof *field < cls->field_count;
}

/* The ID of a static field needs no class on HotSpot, so any will do here too. */
const Field *jvmti_field(const Class *cls, jfieldID id) {
    const Field *field = (const Field *)id;
    if (!is_in_class_space(field, sizeof *field) || !space_has_meta(field->owner.offset, sizeof(Class))) return NULL;
    const Class *owner = GET(field->owner);
    return declares_field(owner, field) && (field->access & ACC_STATIC || class_is_subtype(cls, owner)) ? field : NULL;
}

static bool is_in_table_of(const Class *owner, uint32_t method) {
    const uint32_t distance = method - owner->methods.offset;
    if (distance % sizeof(Method) == 0 && distance / sizeof(Method) < owner->method_count) return true;
    const ClassHistory *history = space_has_meta(owner->history.offset, sizeof *history) ? GET(owner->history) : NULL;
    if (!history || !space_has_meta(history->added.offset, history->added_count * sizeof(MethodLink))) return false;
    for (uint32_t i = 0; i < history->added_count; i++)
        if (GET(history->added)[i].offset == method) return true;
    return false;
}

/* The memory of an unloaded class stays readable, but may hold anything by now. So this believes only a method and a
 * class that lead to each other. An obsolete method is in no table, but its body names one that is. */
Method *jvmti_method(jmethodID id) {
    Method *method = (Method *)id;
    if (!is_in_class_space(method, sizeof *method) || !space_has_meta(method->owner.offset, sizeof(Class))) return NULL;
    const Class *owner = GET(method->owner);
    const bool is_listed =
        is_in_table_of(owner, space_offset(method)) || (space_has_meta(method->body.offset, sizeof(MethodBody)) &&
                                                        is_in_table_of(owner, GET(method->body)->method.offset));
    return is_listed && !class_keeper(owner)->is_dead ? method : NULL;
}

JVMTI_FUNCTION(46, Allocate, jlong size, unsigned char **memory) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(memory);
    JVMTI_REQUIRE(size >= 0, ILLEGAL_ARGUMENT);
    *memory = size ? process_malloc((size_t)size) : NULL;
    return *memory || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

JVMTI_FUNCTION(47, Deallocate, unsigned char *memory) {
    JVMTI_CHECK(env, PHASE_ANY);
    free(memory);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(88, GetVersionNumber, jint *version) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(version);
    *version = JVMTI_VERSION_INTERFACE_JVMTI | latest_major_version() << JVMTI_VERSION_SHIFT_MAJOR;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(133, GetPhase, jvmtiPhase *phase) {
    static const jvmtiPhase phases[] = {[PHASE_ONLOAD] = JVMTI_PHASE_ONLOAD,
                                        [PHASE_PRIMORDIAL] = JVMTI_PHASE_PRIMORDIAL,
                                        [PHASE_START] = JVMTI_PHASE_START,
                                        [PHASE_LIVE] = JVMTI_PHASE_LIVE,
                                        [PHASE_DEAD] = JVMTI_PHASE_DEAD};
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(phase);
    *phase = phases[agent_phase((AgentEnv *)env)];
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(147, GetEnvironmentLocalStorage, const void **data) {
    JVMTI_CHECK(env, PHASE_ANY);
    JVMTI_NOT_NULL(data);
    *data = ((AgentEnv *)env)->storage;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(148, SetEnvironmentLocalStorage, const void *data) {
    JVMTI_CHECK(env, PHASE_ANY);
    ((AgentEnv *)env)->storage = data;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(127, DisposeEnvironment) {
    JVMTI_ENTER(env, PHASE_ANY);
    AgentEnv *agent = (AgentEnv *)env;
    mutex_lock(&agents_lock);
    memset(agent->callbacks, 0, sizeof agent->callbacks);
    agent->capabilities.bits = 0;
    agent->is_disposed = true;
    mutex_unlock(&agents_lock);
    tags_release(agent);
    agents_update(t);
    return JVMTI_ERROR_NONE;
}
