/* A thread's life: its record, its OS thread and stack, and its java.lang.Thread. */
#include "vm/classes/hierarchy.h"
#include "vm/classes/initialize.h"
#include "vm/objects/allocate.h"
#include "vm/objects/roots.h"
#include "vm/objects/string.h"
#include "vm/options.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/thread_private.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

enum {
    /* An interpreted frame here is about four times the size of HotSpot's, by which -Xss is chosen. */
    STACK_SCALE = ASSERTIONS_ON ? 16 : 4, /* The debug build's frames are larger again. */
    MIN_JAVA_STACK = 128 * 1024,
    /* Below the limit: room for the largest frame that a method can have, or for JNI code and the VM's own C. */
    STACK_RESERVE = 1280 * 1024,
    SIGNAL_STACK_SIZE = 96 * 1024,
    NORMAL_PRIORITY = 5,
};

static __thread Thread *current;

/* Guards the rest. Records are kept for reuse, so that a wake which races with a thread's end touches no freed memory.
 */
static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;
static Thread *spare_records;
static uint32_t last_id; /* Linux runs out of thread ids at 2^22, before the lock word would. */
static ThreadCounts counts;
static uint32_t keeping_alive; /* A futex: the live threads that are no daemons. */

/* Threads that are alive as Java sees it, but have no OS thread yet. */
static VEC(Thread *) deferred;
static bool deferral_is_over;

static Ref *system_group, *main_group;

Thread *thread_current(void) { return current; }

static Thread **eetop_of(Ref object) { return &THREAD_FIELD(Thread *, object, "eetop"); }
Thread *thread_of_object(Ref object) { return __atomic_load_n(eetop_of(object), __ATOMIC_ACQUIRE); }

static bool is_instance_of_exactly(Ref object, const char *name) {
    return object && !strcmp(class_name(object_class(object)), name);
}

/* The VM offers no continuations, so the library gives each virtual thread an OS thread. */
bool thread_object_is_virtual(Ref object) {
    return is_instance_of_exactly(object, "java/lang/ThreadBuilders$BoundVirtualThread");
}

ThreadCounts thread_counts(void) {
    pthread_mutex_lock(&records_lock);
    ThreadCounts result = counts;
    result.daemons = counts.live - keeping_alive;
    pthread_mutex_unlock(&records_lock);
    return result;
}

void thread_reset_peak(void) {
    pthread_mutex_lock(&records_lock);
    counts.peak = counts.live;
    pthread_mutex_unlock(&records_lock);
}

/* A blocked thread in the world's list. The caller must not be running. */
static Thread *record_open(Ref object, bool daemon) {
    pthread_mutex_lock(&records_lock);
    Thread *t = spare_records;
    if (t)
        spare_records = t->next;
    else
        t = memory_allocate(sizeof *t);
    *t = (Thread){.id = t->id ? t->id : ++last_id, .object = object, .blocked = 1, .keeps_vm_alive = !daemon};
    t->is_virtual = thread_object_is_virtual(object);
    counts.started += !t->is_virtual;
    counts.live += !t->is_virtual;
    if (counts.live > counts.peak) counts.peak = counts.live;
    keeping_alive += !daemon;
    pthread_mutex_unlock(&records_lock);
    world_add(t);
    return t;
}

/* `t` is blocked, and the caller is not running. */
static void record_close(Thread *t) {
    world_remove(t);
    free(t->local_roots.items);
    stack_record_release(&t->stack_record);
    const bool kept_vm_alive = t->keeps_vm_alive;
    pthread_mutex_lock(&records_lock);
    counts.live -= !t->is_virtual;
    counts.allocated_by_ended += gc_allocated_bytes(&t->buffer);
    keeping_alive -= kept_vm_alive;
    t->next = spare_records;
    spare_records = t;
    pthread_mutex_unlock(&records_lock);
    if (kept_vm_alive) futex_wake_all(&keeping_alive);
}

/* Makes `t` the calling OS thread's, and running. */
static void enter(Thread *t) {
    current = t;
    t->os_id = gettid();
    thread_request_poll(t); /* The first poll sets the limit, without losing a request that came earlier. */
    thread_unblock(t);
}

static void leave(Thread *t) {
    thread_block(t);
    current = NULL;
    record_close(t);
}

bool threads_time_waits;

WaitTimes thread_wait_times(const Thread *t) {
    WaitTimes times = t->wait_times;
    const int64_t now = clock_nanos(CLOCK_MONOTONIC), elapsed = times.since ? now - times.since : 0;
    if (thread_status(t) == STATUS_BLOCKED)
        times.blocked += elapsed;
    else if (thread_status(t) != STATUS_RUNNABLE)
        times.waited += elapsed;
    times.since = now;
    return times;
}

static void bind_object(Thread *t) {
    __atomic_store_n(eetop_of(t->object), t, __ATOMIC_RELEASE);
    thread_set_status(t, STATUS_RUNNABLE);
}

static void dispatch_uncaught(Thread *t) {
    const Ref uncaught = exception_take(t);
    Method *const dispatch =
        KNOWN_METHOD(t, "java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    if (call_direct(t, dispatch, ARGS({.ref = t->object}, {.ref = uncaught}), NULL)) return;
    char *const name = string_to_utf8(THREAD_FIELD(Ref, t->object, "name"));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            CLASS_JAVA_NAME(object_class(exception_take(t))), name);
    free(name);
}

/* Ends the java.lang.Thread and releases those who join it. */
static void end_object(Thread *t) {
    const Ref object = t->object;
    if (t->exception) dispatch_uncaught(t);
    call_direct(t, KNOWN_METHOD(t, "java/lang/Thread", "exit", "()V"), ARGS({.ref = object}), NULL);
    monitor_enter(t, object);
    thread_set_status(t, STATUS_TERMINATED);
    __atomic_store_n(eetop_of(object), NULL, __ATOMIC_RELEASE);
    monitor_notify(t, object, true);
    monitor_exit(t, object);
    thread_check_stop(t);
    t->exception = t->object = 0;
}

void thread_detach(Thread *t) {
    monitor_release_unscoped(t);
    if (t->object) end_object(t);
    leave(t);
}

static void *run_os_thread(void *record) {
    Thread *const t = record;
    /* A handler needs a stack of its own to report that C code overran this one. It stays untouched until then. */
    char signal_stack[SIGNAL_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    t->stack_floor = (uintptr_t)signal_stack - t->stack_floor;
    enter(t);
    t->body(t);
    thread_detach(t);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    return NULL;
}

/* `requested` counts as -Xss does, with 0 for the default. Gives 0 or an errno. */
static int spawn(Thread *t, int64_t requested) {
    size_t size = requested > 0           ? (size_t)requested
                  : vm_options.stack_size ? vm_options.stack_size
                                          : DEFAULT_STACK_SIZE;
    size = size < MIN_JAVA_STACK ? MIN_JAVA_STACK : size > MAX_STACK_SIZE ? MAX_STACK_SIZE : size;
    t->stack_floor = size * STACK_SCALE; /* A depth, until the thread knows where its stack is. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, ALIGN_UP(size * STACK_SCALE + SIGNAL_STACK_SIZE + STACK_RESERVE, 4096));
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    const int failure = pthread_create(&(pthread_t){0}, &attributes, run_os_thread, t);
    pthread_attr_destroy(&attributes);
    return failure;
}

static bool spawn_for_object(Thread *t) { return !spawn(t, THREAD_HELD_FIELD(int64_t, t->object, "stackSize")); }

/* The library's own daemons that do nothing but wait for the collector to find a dead reference. */
static bool only_serves_references(Ref object) {
    return is_instance_of_exactly(object, "java/lang/ref/Reference$ReferenceHandler") ||
           is_instance_of_exactly(object, "java/lang/ref/Finalizer$FinalizerThread") ||
           (is_instance_of_exactly(object, "jdk/internal/misc/InnocuousThread") &&
            is_instance_of_exactly(THREAD_HELD_FIELD(Ref, object, vm_release->thread_task),
                                   "jdk/internal/ref/CleanerImpl"));
}

static bool defer(Thread *t) {
    if (deferral_is_over || !only_serves_references(t->object)) return false;
    pthread_mutex_lock(&records_lock);
    VEC_PUSH(&deferred, t);
    pthread_mutex_unlock(&records_lock);
    return true;
}

void thread_start_deferred(void) {
    deferral_is_over = true;
    while (deferred.count && spawn_for_object(deferred.items[deferred.count - 1])) deferred.count--;
}

bool thread_start(Thread *t, Ref object, void (*body)(Thread *t)) {
    const bool daemon = THREAD_HELD_FIELD(uint8_t, object, "daemon");
    thread_block(t);
    Thread *const child = record_open(object, daemon);
    thread_unblock(t);
    child->body = body;
    bind_object(child);
    if (defer(child) || spawn_for_object(child)) return true;
    *eetop_of(object) = NULL;
    THREAD_HELD_FIELD(int32_t, object, "threadStatus") = 0;
    thread_block(t);
    record_close(child);
    thread_unblock(t);
    return throw_new(t, "java/lang/OutOfMemoryError",
                     "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void thread_publish_name(Ref name) {
    char *const text = string_to_utf8(name);
    prctl(PR_SET_NAME, text);
    free(text);
}

static struct {
    void (*body)(Thread *t, void *argument);
    void *argument;
} main_task;

static void run_main_task(Thread *t) { main_task.body(t, main_task.argument); }

bool thread_start_main(void (*body)(Thread *t, void *argument), void *argument, Error *error) {
    main_task.body = body;
    main_task.argument = argument;
    Thread *const t = record_open(0, false);
    t->body = run_main_task;
    errno = spawn(t, 0);
    return !errno || error_from_errno(error, "cannot start the main thread");
}

static Method *named_constructor(Thread *t) {
    return KNOWN_METHOD(t, "java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
}

static bool add_to_group(Thread *t, Ref group, Ref object) {
    return !vm_release->groups_list_threads ||
           call_direct(t, KNOWN_METHOD(t, "java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V"),
                       ARGS({.ref = group}, {.ref = object}), NULL);
}

/* Gives the current thread an object. The constructor copies from the current Thread, which is the new one itself. */
static bool create_object(Thread *t, Ref group, const char *name) {
    Class *const cls = KNOWN_CLASS(t, "java/lang/Thread");
    if (!cls || !class_initialize(t, cls) || !(t->object = object_new(t, cls))) return false;
    if (thread_holder(t->object)) THREAD_HELD_FIELD(int32_t, t->object, "priority") = NORMAL_PRIORITY;
    const Ref text = name ? string_new(t, name) : 0;
    if (!t->exception) {
        Method *const constructor =
            name ? named_constructor(t)
                 : KNOWN_METHOD(t, "java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
        call_direct(t, constructor, ARGS({.ref = t->object}, {.ref = group}, {.ref = text}), NULL);
    }
    if (t->exception) {
        t->object = 0;
        return false;
    }
    THREAD_HELD_FIELD(uint8_t, t->object, "daemon") = !t->keeps_vm_alive;
    bind_object(t);
    return true;
}

bool thread_create_main_object(Thread *t) {
    const Ref system = call_new(t, KNOWN_METHOD(t, "java/lang/ThreadGroup", "<init>", "()V"), NULL);
    const Ref name = system ? string_new(t, "main") : 0;
    if (!name) return false;
    Method *const constructor =
        KNOWN_METHOD(t, "java/lang/ThreadGroup", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    const Ref group = call_new(t, constructor, ARGS({.ref = system}, {.ref = name}));
    if (!group) return false;
    system_group = root_global(system);
    main_group = root_global(group);
    return create_object(t, group, "main"); /* A group that lists its threads gets it from System.initPhase1. */
}

bool thread_start_service(Thread *t, const char *name, void (*body)(Thread *t)) {
    const Ref text = string_new(t, name);
    const Ref object = text ? call_new(t, named_constructor(t), ARGS({.ref = *system_group}, {.ref = text})) : 0;
    if (!object) return false;
    THREAD_HELD_FIELD(uint8_t, object, "daemon") = true;
    return add_to_group(t, *system_group, object) && thread_start(t, object, body);
}

/* For a stack that somebody else made, which may be too small for the whole reserve. */
static uintptr_t foreign_stack_floor(void) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes)) return 0;
    void *low;
    size_t size;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)low + (size / 4 < STACK_RESERVE ? size / 4 : STACK_RESERVE);
}

static bool join_group(Thread *t, Ref group, const char *name) {
    const RootScope scope = scope_open(t);
    const bool joined = create_object(t, root_local(t, group), name) && add_to_group(t, group, t->object);
    scope_close(t, scope);
    t->exception = 0;
    return joined;
}

Thread *thread_adopt(bool daemon) {
    Thread *const t = record_open(0, daemon);
    t->stack_floor = foreign_stack_floor();
    enter(t);
    return t;
}

Thread *thread_attach(const char *name, Ref group, bool daemon) {
    Thread *const t = thread_adopt(daemon);
    if (join_group(t, group ? group : *main_group, name)) return t;
    thread_detach(t);
    return NULL;
}

Thread *thread_attach_service(const char *name) { return thread_attach(name, *system_group, true); }

void thread_await_last(Thread *t) {
    const Ref ended = root_local(t, t->object);
    end_object(t);
    /* With no room for another object, the shutdown hooks are started under the old one. */
    if (!join_group(t, *main_group, "DestroyJavaVM")) t->object = ended;
    thread_block(t);
    for (uint32_t count; (count = __atomic_load_n(&keeping_alive, __ATOMIC_ACQUIRE)) > t->keeps_vm_alive;)
        futex_wait(&keeping_alive, count, DEADLINE_NEVER);
    thread_unblock(t);
}
