#include "vm/jdk/natives/boot.h"
#include "base/owned_files.h"
#include "jimage.h"
#include "options.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/frozen/unlink.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/heap.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/signals.h"
#include "vm/options/release.h"
#include "vm/tiering/jit.h"
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static int (*exit_hook)(Thread *t, int status);
static void (*layer_hook)(Thread *t);
static void (*phase_hook)(const char *phase);

void boot_set_phase_hook(void (*hook)(const char *phase)) { phase_hook = hook; }

void boot_set_layer_hook(void (*hook)(Thread *t)) { layer_hook = hook; }

void boot_end_phase(const char *phase) {
    if (phase_hook) phase_hook(phase);
}

bool boot_open_jdk(Error *error) {
    char *image = memory_format("%s/lib/modules", vm_options.java_home);
    const bool opened = jimage_open(image, error);
    free(image);
    return opened;
}

/* As HotSpot does. */
static void raise_file_limit(void) {
    struct rlimit files;
    if (!getrlimit(RLIMIT_NOFILE, &files) && files.rlim_cur < files.rlim_max)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

bool boot_prepare(Error *error) {
    loader_initialize_builtins();
    signals_install();
    if (!vm_options.keeps_file_limit) raise_file_limit();
    return heap_initialize(error) && jit_initialize(error);
}

static bool initialize(Thread *t, const char *class_name) {
    Class *cls = known_class(t, class_name);
    return cls && class_initialize(t, cls);
}

/* The initializer stores zeros, so these come after it, and before Unsafe reads them. */
static bool set_unsafe_constants(Thread *t) {
    if (!initialize(t, "jdk/internal/misc/UnsafeConstants")) return false;
    KNOWN_STATIC(int32_t, "jdk/internal/misc/UnsafeConstants", "ADDRESS_SIZE0") = sizeof(void *);
    KNOWN_STATIC(int32_t, "jdk/internal/misc/UnsafeConstants", "PAGE_SIZE") = getpagesize();
    KNOWN_STATIC(bool, "jdk/internal/misc/UnsafeConstants", "UNALIGNED_ACCESS") = true;
    return true;
}

/* Generated accessors would cost a class and a loader for each method, and no snapshot could hold them. Reflection that
 * runs on method handles instead waits for the initializer of MethodHandleNatives. */
static bool prepare_reflection(Thread *t) {
    if (!vm_release->reflection_inflates) return initialize(t, "java/lang/invoke/MethodHandleNatives");
    if (!initialize(t, "jdk/internal/reflect/ReflectionFactory")) return false;
    KNOWN_STATIC(int32_t, "jdk/internal/reflect/ReflectionFactory", "inflationThreshold") = INT32_MAX;
    return true;
}

static bool tell_agents(Thread *t, AgentStage stage) {
    vm_hooks.agents.reach(t, stage);
    return true;
}

static bool start_core(Thread *t) {
    return class_load_first(t) && exception_preallocate(t) && tell_agents(t, STAGE_FIRST_CLASSES) &&
           initialize(t, "java/lang/String") && set_unsafe_constants(t) && initialize(t, "java/lang/System") &&
           initialize(t, "java/lang/Class") && thread_create_main_object(t) && initialize(t, "java/lang/Module") &&
           initialize(t, "java/lang/reflect/Method") && initialize(t, "java/lang/ref/Finalizer") &&
           call_direct(t, KNOWN_METHOD(t, "java/lang/System", "initPhase1", "()V"), NULL, NULL) &&
           prepare_reflection(t) && initialize(t, "java/lang/OutOfMemoryError") &&
           initialize(t, "java/lang/StackOverflowError") && signals_start_dispatcher(t);
}

/* A failure has printed its own message, and left no exception. */
static bool start_modules(Thread *t) {
    boot_end_phase("core library");
    Value status;
    const bool returned = call_direct(t, KNOWN_METHOD(t, "java/lang/System", "initPhase2", "(ZZ)I"),
                                      ARGS({.i = vm_options.output_on_stderr}, {.i = false}), &status);
    boot_end_phase("module graph");
    return returned && status.i == 0;
}

/* Frozen classes of these two may thaw before either has defined anything. */
static bool meet_builtin_loaders(Thread *t) {
    if (!initialize(t, "jdk/internal/loader/ClassLoaders")) return false;
    loader_of(KNOWN_STATIC(Ref, "jdk/internal/loader/ClassLoaders", "PLATFORM_LOADER"));
    loader_of(KNOWN_STATIC(Ref, "jdk/internal/loader/ClassLoaders", "APP_LOADER"));
    if (vm_options.is_training) unlink_mark_core();
    if (layer_hook) layer_hook(t);
    return true;
}

/* Before the agents' premain, which may attach to its own VM. */
static bool allow_attaching(Thread *t) {
    vm_hooks.allow_attaching(t);
    return true;
}

static bool start_management_agent(Thread *t) {
    return !vm_options.management_agent ||
           call_direct(t, KNOWN_METHOD(t, "jdk/internal/agent/Agent", "startAgent", "()V"), NULL, NULL);
}

bool boot_java(Thread *t) {
    const RootScope scope = scope_open(t);
    const bool booted = start_core(t) && tell_agents(t, STAGE_CORE_LIBRARY) && start_modules(t) &&
                        meet_builtin_loaders(t) && tell_agents(t, STAGE_MODULES) &&
                        call_direct(t, KNOWN_METHOD(t, "java/lang/System", "initPhase3", "()V"), NULL, NULL) &&
                        allow_attaching(t) && tell_agents(t, STAGE_BOOTED) && start_management_agent(t);
    if (t->exception) {
        fputs("Error occurred during initialization of VM\n", stderr);
        exception_describe(t);
    }
    if (!booted) owned_files_remove();
    scope_close(t, scope);
    return booted;
}

void boot_set_exit_hook(int (*hook)(Thread *t, int status)) { exit_hook = hook; }

int boot_finish(Thread *t, int status) {
    tell_agents(t, STAGE_EXIT);
    owned_files_remove();
    world_halt(t);
    return exit_hook ? exit_hook(t, status) : status;
}

void boot_halt(Thread *t, int status) { vm_hooks.exit_process(t, boot_finish(t, status), false); }

void boot_end_java(Thread *t) {
    thread_await_last(t);
    boot_end_phase("main");
    t->exception = 0;
    call_direct(t, KNOWN_METHOD(t, "java/lang/Shutdown", "shutdown", "()V"), NULL, NULL);
    t->exception = 0;
}

void boot_shut_down(Thread *t, int status) {
    boot_end_java(t);
    vm_hooks.exit_process(t, boot_finish(t, status), true);
}
