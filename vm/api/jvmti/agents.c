#include "vm/api/jvmti/agents.h"
#include "base/futex.h"
#include "options.h"
#include "vm/api/jni/library.h"
#include "vm/api/jvmti/debugger.h"
#include "vm/api/jvmti/env.h"
#include "vm/api/jvmti/raw_monitors.h"
#include "vm/api/jvmti/tags.h"
#include "vm/classfile/names.h"
#include "vm/core/frozen/thaw.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/thread_private.h"
#include "vm/options/flags.h"
#include "vm/options/release.h"
#include <dlfcn.h>
#include <stdio.h>

/* One for each time that a library was loaded as an agent. It is never freed. */
typedef struct Agent {
    AgentOption option;
    void *library;
    char *suffix; /* Of its functions' names. It is empty unless the agent is linked into the host. */
    bool awaits_jvm_on_load, has_failed;
    struct Agent *next;
} Agent;

typedef jint EntryPoint(JavaVM *vm, char *options, void *reserved);

static Agent *agents;

static void *find_function(const Agent *agent, const char *name) {
    char *symbol = memory_format("%s%s", name, agent->suffix);
    void *function = dlsym(agent->library, symbol);
    free(symbol);
    return function;
}

void *agents_find_function(const char *name) {
    void *function = NULL;
    for (const Agent *agent = agents; agent && !function; agent = agent->next)
        if (!agent->has_failed) function = dlsym(agent->library, name);
    return function;
}

/* An agent L that is linked into the host has an Agent_OnLoad_L, and a path stands for the L in its libL.so. */
static bool find_in_host(Agent *agent, const char *entry) {
    const char *name = agent->option.is_path ? basename(agent->option.name) : agent->option.name;
    const int affixes = agent->option.is_path ? sizeof "lib.so" - 1 : 0;
    if ((int)strlen(name) <= affixes) return false;
    agent->suffix = memory_format("_%.*s", (int)strlen(name) - affixes, name + (affixes ? strlen("lib") : 0));
    agent->library = dlopen(NULL, RTLD_LAZY);
    if (find_function(agent, entry)) return true;
    free(agent->suffix);
    return false;
}

/* After a failure dlerror has the cause. */
static bool open_library(Agent *agent, const char *entry) {
    if (find_in_host(agent, entry)) return true;
    agent->suffix = "";
    if (agent->option.is_path) return (agent->library = library_open(agent->option.name));
    char *path = memory_format("%s/lib/lib%s.so", vm_options.java_home, agent->option.name);
    agent->library = library_open(path) ?: library_open(path + strlen(vm_options.java_home) + strlen("/lib/"));
    free(path);
    return agent->library;
}

/* Gives whether its library was an agent's already. */
static bool enlist(Agent *agent) {
    bool is_known = false;
    mutex_lock(&agents_lock);
    Agent **end = &agents;
    for (; *end; end = &(*end)->next) is_known |= (*end)->library == agent->library;
    __atomic_store_n(end, agent, __ATOMIC_RELEASE);
    mutex_unlock(&agents_lock);
    if (!is_known) library_add_agent(agent->library);
    return is_known;
}

/* An agent may keep its options, and write to them. */
static jint call_entry(EntryPoint *entry, const Agent *agent) {
    const jint status = entry(&jni_java_vm, jvmti_copy_text(agent->option.options), NULL);
    float_mode_enter_java();
    return status;
}

static jint call_entry_blocked(Thread *t, EntryPoint *entry, const Agent *agent) {
    thread_push_registers();
    const RootScope scope = jni_call_out(t);
    const jint status = call_entry(entry, agent);
    jni_come_back(t, scope);
    t->exception = 0;
    return status;
}

static _Noreturn void fail_to_start(const char *message) {
    fflush(NULL);
    dprintf(vm_options.output_on_stderr ? STDERR_FILENO : STDOUT_FILENO,
            "Error occurred during initialization of VM\n%s\n", message);
    _exit(EXIT_FAILURE);
}

static void load_at_start(AgentOption option) {
    Agent *agent = memory_allocate(sizeof *agent);
    agent->option = option;
    if (!open_library(agent, "Agent_OnLoad"))
        fail_to_start(memory_format("Could not find agent library %s %s, with error: %s", option.name,
                                    option.is_path ? "in absolute path" : "on the library path", dlerror()));
    enlist(agent);
    agent->awaits_jvm_on_load = option.is_xrun && find_function(agent, "JVM_OnLoad");
    if (agent->awaits_jvm_on_load) return;
    EntryPoint *on_load = find_function(agent, "Agent_OnLoad");
    if (!on_load)
        fail_to_start(memory_format("Could not find %s: %s",
                                    option.is_xrun ? "JVM_OnLoad or Agent_OnLoad function in the library"
                                                   : "Agent_OnLoad function in the agent library",
                                    option.name));
    if (call_entry(on_load, agent) != JNI_OK)
        fail_to_start(memory_format("agent library failed %s: %s", vm_release->agent_failure, option.name));
}

void agents_load(void) {
    agents_phase = PHASE_ONLOAD;
    raw_monitors_act_as_main(true);
    for (size_t i = 0; i < vm_options.agents.count; i++) load_at_start(vm_options.agents.items[i]);
    raw_monitors_act_as_main(false);
    agents_phase = PHASE_PRIMORDIAL;
    for (const AgentEnv *agent = agent_envs; agent; agent = agent->next)
        vm_options.agents_transform_boot |= agent->has_hooked_classes && agent->capabilities.can_generate_early_vmstart;
    agents_update(NULL);
}

static bool is_loading_expected(void) { return flag_origin("EnableDynamicAgentLoading") != FLAG_FROM_DEFAULT; }

/* libinstrument asks, and has Java print the warning. */
JNIEXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void);
jboolean JVM_PrintWarningAtDynamicAgentLoad(void) { return !vm_options.refuses_late_agents && !is_loading_expected(); }

bool agents_load_module(Thread *t, const char *name) {
    const Ref text = string_new(t, name);
    return text && call_direct(t,
                               KNOWN_METHOD(t, "jdk/internal/module/Modules", "loadModule",
                                            "(Ljava/lang/String;)Ljava/lang/Module;"),
                               ARGS({.ref = text}), NULL);
}

static bool load_instrument_module(Thread *t, Error *error) {
    const RootScope scope = scope_open(t);
    const bool is_loaded = agents_load_module(t, "java.instrument");
    if (!is_loaded) {
        error_set(error, ERR_SYSTEM, "%s: cannot load the module java.instrument",
                  CLASS_JAVA_NAME(object_class(exception_take(t))));
    }
    scope_close(t, scope);
    return is_loaded;
}

/* A library's constructors may take any time, and wait for other threads. */
static EntryPoint *find_on_attach(Thread *t, Agent *agent, Error *error) {
    thread_block(t);
    const bool is_open = open_library(agent, "Agent_OnAttach");
    if (!is_open) error_set(error, ERR_SYSTEM, "%s was not loaded.\n%s", agent->option.name, dlerror());
    EntryPoint *on_attach = is_open ? find_function(agent, "Agent_OnAttach") : NULL;
    if (is_open && !on_attach) {
        error_set(error, ERR_SYSTEM, "Agent_OnAttach is not available in %s", agent->option.name);
        dlclose(agent->library);
    }
    thread_unblock(t);
    return on_attach;
}

bool agent_attach(Thread *t, const char *library, bool is_path, const char *options, int *status, Error *error) {
    if (vm_options.refuses_late_agents)
        return error_set(
            error, ERR_USAGE,
            "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.");
    if (agents_phase != PHASE_LIVE)
        return error_set(error, ERR_USAGE, "Dynamic agent loading is only permitted in the live phase");
    const bool is_java = !strcmp(library, "instrument");
    if (is_java && !load_instrument_module(t, error)) return false;
    Agent draft = {.option = {.name = library, .options = options, .is_path = is_path}};
    EntryPoint *on_attach = find_on_attach(t, &draft, error);
    if (!on_attach) return false;
    Agent *agent = memory_allocate(sizeof *agent);
    *agent = (Agent){.library = draft.library, .suffix = draft.suffix};
    if (!enlist(agent) && !is_java && vm_release->warns_of_late_agents && !is_loading_expected())
        fprintf(stderr,
                "WARNING: A JVM TI agent has been loaded dynamically (%s)\n"
                "WARNING: If a serviceability tool is in use, please run with -XX:+EnableDynamicAgentLoading to hide "
                "this warning\n"
                "WARNING: Dynamic loading of agents will be disallowed by default in a future release\n",
                library);
    *status = call_entry_blocked(t, on_attach, &draft);
    agent->has_failed = *status != JNI_OK;
    return true;
}

void agents_request_data_dump(Thread *t) {
    FOR_EACH_LISTENER(t, EVENT_DATA_DUMP_REQUEST, jvmtiEventDataDumpRequest) callback(env);
}

static void enter_phase(Thread *t, AgentPhase phase) {
    __atomic_store_n(&agents_phase, phase, __ATOMIC_SEQ_CST);
    if (agent_envs) agents_update(t);
}

static void send_vm_start(Thread *t, bool is_early) {
    FOR_EACH_LISTENER(t, EVENT_VM_START, jvmtiEventVMStart) {
        if (agent->capabilities.can_generate_early_vmstart == is_early) callback(env, jni);
    }
}

static void call_jvm_on_load(Thread *t) {
    for (const Agent *agent = agents; agent; agent = agent->next)
        if (agent->awaits_jvm_on_load && call_entry_blocked(t, find_function(agent, "JVM_OnLoad"), agent) != JNI_OK)
            fail_to_start(memory_format("-Xrun library failed to init: %s", agent->option.name));
}

/* A second thread that ends the VM must not cut the first one's callbacks short. */
static bool is_first_to_die(Thread *t) {
    static uint32_t dying_thread;
    if (__sync_bool_compare_and_swap(&dying_thread, 0, t->id)) return true;
    if (dying_thread == t->id) return false;
    thread_block(t);
    for (;;) futex_wait(&dying_thread, dying_thread, DEADLINE_NEVER);
}

static void die(Thread *t) {
    if (!is_first_to_die(t)) return;
    tags_flush_freed(t);
    if (t->object) vm_hooks.debugger->ending(t);
    FOR_EACH_LISTENER(t, EVENT_VM_DEATH, jvmtiEventVMDeath) callback(env, jni);
    enter_phase(t, PHASE_DEAD);
    thread_block(t);
    for (const Agent *agent = agents; agent; agent = agent->next) {
        void (*on_unload)(JavaVM *) = agent->has_failed ? NULL : find_function(agent, "Agent_OnUnload");
        if (on_unload) on_unload(&jni_java_vm);
    }
    thread_unblock(t);
}

void agents_reach(Thread *t, AgentStage stage) {
    switch (stage) {
    case STAGE_FIRST_CLASSES:
        if (!agents) break;
        raw_monitors_act_as_main(true);
        agents_start_early();
        agents_update(t);
        send_vm_start(t, true);
        break;
    case STAGE_CORE_LIBRARY: call_jvm_on_load(t); break;
    case STAGE_MODULES:
        if (agents) class_thaw_for_agents(t);
        enter_phase(t, PHASE_START);
        if (agent_envs) send_vm_start(t, false);
        break;
    case STAGE_BOOTED:
        debugger_prepare(t);
        enter_phase(t, PHASE_LIVE);
        if (agent_envs) FOR_EACH_LISTENER(t, EVENT_VM_INIT, jvmtiEventVMInit) callback(env, jni, thread);
        thread_object_announce(t);
        break;
    case STAGE_EXIT:
        if (agents || agent_envs) die(t);
        break;
    }
}
