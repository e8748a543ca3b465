/* What the JVMTI functions share: environments, phases, the step from an agent's code into the VM, and the delivery of
 * events. An agent's code runs as JNI code does, on a blocked thread or on one that the VM does not know. */
#pragma once
#include "vm/api/jni/env.h"
#include "vm/api/jvmti/capabilities.h"
#include "vm/core/agent_events.h"
#include <jvmti.h>

/* One for each GetEnv. A jvmtiEnv * is its address. It is never freed, so the list can be read without a lock. */
typedef struct AgentEnv {
    const void *functions;
    struct AgentEnv *next; /* In the order of creation. */
    AgentCapabilities capabilities;
    void *callbacks[EVENT_COUNT];
    uint64_t enabled;                    /* The events that it has asked for on all threads. */
    uint64_t deliverable;                /* Those that have a callback, and that its phase allows. */
    uint32_t thread_counts[EVENT_COUNT]; /* How many threads it has named for each. */
    bool is_disposed;
    bool is_retransformable, has_hooked_classes; /* The first is settled when it first enables ClassFileLoadHook. */
    const void *storage;
    struct TagTable *tags;
    VEC(char *) native_prefixes;
} AgentEnv;

extern AgentEnv *agent_envs;
/* NULL unless it is an environment that has not been disposed. */
AgentEnv *agent_env(jvmtiEnv *env);
/* Guards what changes in the environments, and each Thread.agents. */
typedef MUTEX(RANK_INNERMOST) AgentsLock;
extern AgentsLock agents_lock;

typedef enum {
    PHASE_ONLOAD = 1,
    PHASE_PRIMORDIAL = 2,
    PHASE_START = 4,
    PHASE_LIVE = 8,
    PHASE_DEAD = 16,
    PHASE_ANY = 31
} AgentPhase;
extern AgentPhase agents_phase;
/* An environment with can_generate_early_vmstart is in the start phase before the others. */
AgentPhase agent_phase(const AgentEnv *agent);
void agents_start_early(void);

/* The headers of 17 lack it. */
#define JVMTI_ERROR_UNSUPPORTED_OPERATION ((jvmtiError)73)

typedef struct {
    size_t number;
    void *code;
} AgentFunction;

/* Defines jvmti_Name and puts it in the table, so that each file lists its own functions. `number` is the position
 * that the specification gives. A slot with no function answers JVMTI_ERROR_NOT_AVAILABLE. */
#define JVMTI_FUNCTION(number, Name, ...)                                                       \
    static jvmtiError jvmti_##Name(jvmtiEnv *env, ##__VA_ARGS__);                               \
    static const AgentFunction function_##Name                                                  \
        __attribute__((used, section("jvmti_functions"), aligned(8))) = {number, jvmti_##Name}; \
    static jvmtiError jvmti_##Name(jvmtiEnv *env, ##__VA_ARGS__)

/* Returns the result of a call, if that is an error. */
#define JVMTI_TRY(call)                                \
    do {                                               \
        const jvmtiError tried_ = (call);              \
        if (tried_ != JVMTI_ERROR_NONE) return tried_; \
    } while (0)
#define JVMTI_REQUIRE(condition, ERROR) JVMTI_TRY((condition) ? JVMTI_ERROR_NONE : JVMTI_ERROR_##ERROR)
#define JVMTI_NEED(env, capability) JVMTI_REQUIRE(((AgentEnv *)(env))->capabilities.capability, MUST_POSSESS_CAPABILITY)
#define JVMTI_NOT_NULL(pointer) JVMTI_REQUIRE(pointer, NULL_POINTER)

/* The first line of a function that touches no object: returns the error for a bad environment or a wrong phase. Any
 * thread may get past it, also from the callback of a collection or of a heap walk. */
#define JVMTI_CHECK(env, phases) JVMTI_TRY(agent_check(env, phases))
jvmtiError agent_check(jvmtiEnv *env, AgentPhase phases);

/* A function's stay in the VM. No exception outlasts it, but for one that was pending before. */
typedef struct AgentVisit {
    JniVisit jni;
    struct AgentVisit *outer;
    VEC(Ref) results;
} AgentVisit;
jvmtiError agent_visit_begin(AgentVisit *visit, jvmtiEnv *env, AgentPhase phases);
void agent_visit_end(AgentVisit *visit);

/* The first line of any other: it also refuses an unattached thread, and makes `t` run until the block ends. In the
 * OnLoad phase there is no thread, and `t` is NULL. */
#define JVMTI_ENTER(env, phases)                                      \
    AgentVisit visit __attribute__((cleanup(agent_visit_end))) = {0}; \
    JVMTI_TRY(agent_visit_begin(&visit, env, phases));                \
    __attribute__((unused)) Thread *const t = visit.jni.thread

/* A local handle that outlives the function, which may make any number. The object is rooted in the current scope, so
 * if the function has opened one of its own, nothing may collect garbage once that is closed. Null gives NULL. */
jobject jvmti_local(Thread *t, Ref ref);
/* What Deallocate frees, and also `free`, which agents get away with on HotSpot. The memory is zeroed, and the text
 * may be NULL. The third takes a block of the VM's own. */
void *jvmti_allocate(size_t size);
char *jvmti_copy_text(const char *text);
void *jvmti_hand_over(void *block, size_t size);
#define JVMTI_HAND_OVER(vec) jvmti_hand_over((vec).items, (vec).count * sizeof(__typeof__(*(vec).items)))

/* For a handle that an agent gives. Null also if it leads to no object. */
Ref jvmti_ref(jobject handle);
/* Likewise, and null for what is no instance of that class. */
Ref jvmti_instance(jobject handle, const Symbol *boot_class);
/* NULL if the handle is no Class object. */
Class *jvmti_class(jclass handle);
/* NULL if the ID is not that of a field which `cls` has. */
const Field *jvmti_field(const Class *cls, jfieldID id);
/* NULL if the ID is not that of a method, or its class has been unloaded. */
Method *jvmti_method(jmethodID id);

/* What one environment has set for one thread. */
typedef struct AgentThread {
    AgentEnv *agent;
    struct AgentThread *next;
    uint64_t enabled;
    const void *storage; /* SetThreadLocalStorage's. */
} AgentThread;
/* Makes the record if need be. Needs agents_lock. NULL if the java.lang.Thread is not alive. Null stands for the
 * current thread, which early in boot has no object. */
AgentThread *agent_thread_make(AgentEnv *agent, Ref thread_object);

/* Whether the environment, or any, wants the event now: on all threads or on `t`, which is the current thread, a
 * stopped one or NULL. */
bool agent_listens(const AgentEnv *agent, const Thread *t, AgentEvent event);
bool agents_listen(const Thread *t, AgentEvent event);

/* Works out agent_events anew, and calls debugging_update. `t` is running, or NULL in the OnLoad phase. */
void agents_update(Thread *t);
/* Told whenever agent_events, a thread's own set or the capabilities may have changed. */
void debugging_update(Thread *t);

typedef struct {
    Thread *thread;
    AgentEvent event;
    AgentEnv *agent; /* The one whose turn it is. */
    void *callback;
    JNIEnv *jni;
    jthread handle;
    bool is_calling, has_run;
    Ref pending;
    RootScope scope;
} Delivery;
bool delivery_next(Delivery *delivery);
void delivery_end(Delivery *delivery);

#define DELIVERY_LET(declaration) for (__attribute__((unused)) declaration; !delivery.has_run; delivery.has_run = true)
/* Runs the statement once for each environment that listens, in order, with `t` blocked, its pending exception put
 * aside and a JNI frame pushed. An exception that a callback leaves is dropped. The statement sees `agent`, `env`,
 * `jni`, `thread` and `callback`, and may use `continue` or `return`, but not `break`. Handles for further arguments
 * are made before, with root_local and handle_of.
 *
 *     FOR_EACH_LISTENER(t, EVENT_CLASS_LOAD, jvmtiEventClassLoad) callback(env, jni, thread, mirror);
 *
 * With a NULL `t` the calling thread is left as it is, and `jni` and `thread` are NULL. */
#define FOR_EACH_LISTENER(t, which, Type)                                                              \
    for (Delivery delivery __attribute__((cleanup(delivery_end))) = {.thread = (t), .event = (which)}; \
         thread_push_registers(), delivery_next(&delivery);)                                           \
        DELIVERY_LET(AgentEnv *const agent = delivery.agent)                                           \
    DELIVERY_LET(jvmtiEnv *const env = (jvmtiEnv *)agent)                                              \
    DELIVERY_LET(JNIEnv *const jni = delivery.jni)                                                     \
    DELIVERY_LET(const jthread thread = delivery.handle)                                               \
    DELIVERY_LET(const Type callback = (Type)delivery.callback)
