/* A thread's life: its record, and its OS thread and stack. */
#include "base/float_mode.h"
#include "base/lock.h"
#include "options.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/os_stack.h"
#include "vm/core/threads/signals.h"
#include "vm/core/threads/thread_private.h"
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>

enum {
    /* An interpreted frame here is about four times the size of HotSpot's, by which -Xss is chosen. */
    STACK_SCALE = ASSERTIONS_ON ? 16 : 4, /* The debug build's frames are larger again. */
    MIN_JAVA_STACK = 128 * 1024,
    /* Below the limit: room for the largest frame that a method can have, or for JNI code and the VM's own C. */
    STACK_RESERVE = 1280 * 1024,
    SIGNAL_STACK_SIZE = 96 * 1024,
    USUAL_STACK_LIMIT = 8 * 1024 * 1024,
    /* A new stack has -Xss committed, as on HotSpot. Java may use a share of that before it commits the rest. */
    MIN_COMMITTED_STACK = 512 * 1024,
    FIRST_FLOOR_DIVISOR = 4,
    /* How far a @ReservedStackAccess method, and the methods that it calls, may go into the reserve. */
    CRITICAL_STACK = 4096 * STACK_SCALE,
    CRITICAL_FRAMES = 32,
    LAST_LOCK_ID = UINT32_MAX >> LOCK_OWNER_SHIFT,
    MOST_THREADS = 1 << 19,
};

uint32_t threads_limit = MOST_THREADS;

static __thread Thread *current;
/* An attached thread gets its own signal mask back. */
static __thread bool is_adopted;
static __thread sigset_t mask_before_adoption;

/* Guards the rest. Records are kept for reuse, so that a wake which races with a thread's end touches no freed memory.
 */
static MUTEX(RANK_INNERMOST) records_lock;
static Thread *spare_records;
static VEC(Thread *) records;       /* By id - 1. */
static VEC(Thread *) lock_id_users; /* By LAST_LOCK_ID - id: virtual threads take theirs from the far end. */
static VEC(uint32_t) free_lock_ids;
static uint64_t last_hash_start;
static ThreadCounts counts;
static uint32_t keeping_alive; /* A futex: the live threads that are no daemons. */

/* Threads that are alive as Java sees it, but have no OS thread yet. */
static VEC(Thread *) deferred;
static bool deferral_is_over;

Thread *thread_current(void) { return current; }

Thread *thread_with_lock_id(uint32_t id) {
    mutex_lock(&records_lock);
    Thread *const t = id <= records.count ? records.items[id - 1] : lock_id_users.items[LAST_LOCK_ID - id];
    mutex_unlock(&records_lock);
    return t;
}

uint32_t lock_id_new(Thread *user) {
    mutex_lock(&records_lock);
    if (!free_lock_ids.count && lock_id_users.count < LAST_LOCK_ID - MOST_THREADS) {
        VEC_PUSH(&free_lock_ids, LAST_LOCK_ID - (uint32_t)lock_id_users.count);
        VEC_PUSH(&lock_id_users, NULL);
    }
    const uint32_t id = free_lock_ids.count ? free_lock_ids.items[--free_lock_ids.count] : 0;
    if (id) lock_id_users.items[LAST_LOCK_ID - id] = user;
    mutex_unlock(&records_lock);
    return id;
}

void lock_id_move(uint32_t id, Thread *user) {
    mutex_lock(&records_lock);
    lock_id_users.items[LAST_LOCK_ID - id] = user;
    mutex_unlock(&records_lock);
}

void lock_id_free(uint32_t id) {
    mutex_lock(&records_lock);
    VEC_PUSH(&free_lock_ids, id);
    mutex_unlock(&records_lock);
}

ThreadCounts thread_counts(void) {
    mutex_lock(&records_lock);
    ThreadCounts result = counts;
    result.daemons = counts.live - keeping_alive;
    mutex_unlock(&records_lock);
    return result;
}

void thread_reset_peak(void) {
    mutex_lock(&records_lock);
    counts.peak = counts.live;
    mutex_unlock(&records_lock);
}

/* A blocked thread in the world's list, or NULL if there are too many. The caller must not be running. */
static Thread *record_open(Ref object, bool daemon) {
    mutex_lock(&records_lock);
    if (counts.live >= threads_limit) {
        mutex_unlock(&records_lock);
        return NULL;
    }
    Thread *t = spare_records;
    if (t)
        spare_records = t->next;
    else
        VEC_PUSH(&records, t = memory_allocate(sizeof *t));
    *t = (Thread){.id = t->id ?: (uint32_t)records.count, .object = object, .blocked = 1, .keeps_vm_alive = !daemon};
    t->hash_counter = last_hash_start += GOLDEN_RATIO_64;
    t->lock_id = t->id;
    t->current = object;
    ASSERT(t->id <= MOST_THREADS, "a thread has the lock id of a virtual one");
    counts.started++;
    counts.live++;
    if (counts.live > counts.peak) counts.peak = counts.live;
    __atomic_add_fetch(&keeping_alive, !daemon, __ATOMIC_RELAXED);
    mutex_unlock(&records_lock);
    world_add(t);
    return t;
}

/* `t` is blocked, and the caller is not running. */
static void record_close(Thread *t) {
    world_remove(t);
    free(t->local_roots.items);
    free(t->jni_holes.items);
    free(t->critical_arrays.items);
    stack_record_release(&t->stack_record);
    free(t->known_sites);
    if (t->spare_lock_id) lock_id_free(t->spare_lock_id);
    const bool kept_vm_alive = t->keeps_vm_alive;
    mutex_lock(&records_lock);
    counts.live--;
    counts.allocated_by_ended += gc_allocated_bytes(&t->buffer);
    __atomic_sub_fetch(&keeping_alive, kept_vm_alive, __ATOMIC_RELEASE);
    t->next = spare_records;
    spare_records = t;
    mutex_unlock(&records_lock);
    if (kept_vm_alive) futex_wake_all(&keeping_alive);
}

/* Makes `t` the calling OS thread's, and running. */
static void enter(Thread *t) {
    current = t;
    t->os_id = gettid();
    thread_request_poll(t); /* The first poll sets the limit, without losing a request that came earlier. */
    thread_unblock(t);
}

void thread_abandon(Thread *t) {
    thread_block(t);
    current = NULL;
    if (is_adopted) pthread_sigmask(SIG_SETMASK, &mask_before_adoption, NULL);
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

void thread_detach(Thread *t) {
    monitor_release_unscoped(t);
    if (t->object) thread_object_end(t);
    thread_abandon(t);
    record_close(t);
}

static size_t first_committed(size_t stack_size) { return MAX(stack_size, MIN_COMMITTED_STACK); }

static void run_os_thread(void *record) {
    Thread *const t = record;
    /* A handler needs a stack of its own when C code overruns this one. It stays untouched until then. */
    char signal_stack[SIGNAL_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    t->stack_floor = (uintptr_t)signal_stack - first_committed(t->stack_size) / FIRST_FLOOR_DIVISOR;
    t->stack_base = (uintptr_t)signal_stack;
    t->grown_stack_floor = (uintptr_t)signal_stack - t->stack_size * STACK_SCALE;
    signals_unblock(NULL);
    float_mode_enter_java();
    enter(t);
    if (t->object) thread_object_announce(t);
    t->body(t);
    thread_detach(t);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

/* An error halfway through taking a lock would leave it held by nobody, so the library marks such methods. */
static bool may_pass_floor(const Thread *t, uintptr_t excess) {
    StackIter frames = stack_iter(t);
    for (int depth = 0; excess < CRITICAL_STACK && depth < CRITICAL_FRAMES && stack_next(&frames); depth++)
        if (frames.method->flags & METHOD_RESERVED_STACK) return true;
    return false;
}

bool thread_extend_stack(Thread *t) {
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0), floor = t->grown_stack_floor ?: t->stack_floor;
    if (here < floor) return may_pass_floor(t, floor - here) || throw_stack_overflow(t);
    if (!os_stack_grow()) return throw_out_of_memory(t, "unable to commit memory for the thread's stack");
    t->stack_floor = t->grown_stack_floor;
    thread_request_poll(t); /* Which sets the limit. */
    return true;
}

/* JNI code may have called in from a stack of its own making, whose bounds nobody knows. */
void thread_scan_stack(Thread *t, void (*scan)(const void *start, const void *end)) {
    ASSERT_WORLD_STOPPED();
    if (t == current) thread_save_registers(t);
    scan(t->blocked_registers, t->blocked_registers + COUNT_OF(t->blocked_registers));
    const uintptr_t sp = t->blocked_sp;
    if (sp < t->stack_base && sp + STACK_RESERVE >= (t->grown_stack_floor ?: t->stack_floor))
        scan((const void *)sp, (const void *)t->stack_base);
    __asm__ volatile("" ::: "memory"); /* A tail call would take saved registers off the stack. */
}

size_t thread_os_stack_size(size_t stack_size) { return stack_size * STACK_SCALE + SIGNAL_STACK_SIZE + STACK_RESERVE; }

/* `requested` counts as -Xss does, with 0 for the default. Gives 0 or an errno. */
static int spawn(Thread *t, int64_t requested) {
    size_t size = requested > 0           ? (size_t)requested
                  : vm_options.stack_size ? vm_options.stack_size
                                          : DEFAULT_STACK_SIZE;
    size = size < MIN_JAVA_STACK ? MIN_JAVA_STACK : size > MAX_STACK_SIZE ? MAX_STACK_SIZE : size;
    t->stack_size = size;
    return os_stack_start_thread(thread_os_stack_size(size), first_committed(size) + SIGNAL_STACK_SIZE, run_os_thread,
                                 t);
}

static bool spawn_for_object(Thread *t) { return !spawn(t, THREAD_HELD_FIELD(int64_t, t->object, "stackSize")); }

static bool defer(Thread *t) {
    if (deferral_is_over || is_debugged() || agents_want(EVENT_THREAD_START)) return false;
    if (!thread_object_only_serves_references(t->object)) return false;
    mutex_lock(&records_lock);
    VEC_PUSH(&deferred, t);
    t->was_deferred = true;
    mutex_unlock(&records_lock);
    return true;
}

void thread_start_deferred(void) {
    ASSERT_WORLD_STOPPED();
    deferral_is_over = true;
    while (deferred.count && spawn_for_object(deferred.items[deferred.count - 1])) deferred.count--;
}

static bool refuse_thread(Thread *t) {
    const char *message = "unable to create native thread: possibly out of memory or process/resource limits reached";
    if (agents_want(EVENT_RESOURCE_EXHAUSTED)) vm_hooks.agents.note_exhaustion(t, message);
    return throw_new(t, "java/lang/OutOfMemoryError", "%s", message);
}

bool thread_start(Thread *t, Ref object, void (*body)(Thread *t)) {
    const bool daemon = THREAD_HELD_FIELD(uint8_t, object, "daemon");
    thread_block(t);
    Thread *const child = record_open(object, daemon);
    thread_unblock(t);
    if (!child) return refuse_thread(t);
    child->body = body;
    thread_object_bind(child);
    if (defer(child) || spawn_for_object(child)) return true;
    thread_object_unbind(object);
    thread_block(t);
    record_close(child);
    thread_unblock(t);
    return refuse_thread(t);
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
    ASSERT(t, "the main thread is not the first");
    t->body = run_main_task;
    errno = spawn(t, 0);
    return !errno || error_from_errno(error, "cannot start the main thread");
}

/* For a stack that somebody else made, which may be too small for the whole reserve. */
static void measure_foreign_stack(Thread *t) {
    pthread_attr_t attributes;
    t->stack_base = (uintptr_t)__builtin_frame_address(0);
    if (pthread_getattr_np(pthread_self(), &attributes)) return;
    void *low;
    size_t size;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    t->stack_base = (uintptr_t)low + size;
    /* After `ulimit -s unlimited` the first thread's stack would end only with the machine's memory. */
    const size_t most = MAX(thread_os_stack_size(vm_options.stack_size), USUAL_STACK_LIMIT);
    const uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)low;
    if (gettid() == getpid() && room > most) low = (char *)low + (room - most);
    t->stack_floor = (uintptr_t)low + (size / 4 < STACK_RESERVE ? size / 4 : STACK_RESERVE);
}

static pthread_key_t exit_key; /* Its value counts the rounds of destructors that are left. */

/* As on HotSpot, a thread that ends without detaching stays alive to Java. But its stack is gone. Other destructors may
 * still call Java or detach, so this waits for their last round. */
static void forget_stack_at_exit(void *rounds_left) {
    if (!current) return;
    if ((uintptr_t)rounds_left > 1) return (void)pthread_setspecific(exit_key, (void *)((uintptr_t)rounds_left - 1));
    world_pin();
    current->stack_base = current->os_id = 0;
    world_unpin();
}

static bool has_exit_key; /* A host may have used up the keys. */
static void create_exit_key(void) { has_exit_key = !pthread_key_create(&exit_key, forget_stack_at_exit); }

Thread *thread_adopt(bool daemon) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (has_exit_key) pthread_setspecific(exit_key, (void *)PTHREAD_DESTRUCTOR_ITERATIONS);
    Thread *const t = record_open(0, daemon);
    if (!t) return NULL;
    measure_foreign_stack(t);
    signals_unblock(&mask_before_adoption);
    is_adopted = true;
    enter(t);
    return t;
}

void thread_await_daemons_only(Thread *t) {
    thread_block(t);
    for (uint32_t count; (count = __atomic_load_n(&keeping_alive, __ATOMIC_ACQUIRE)) > t->keeps_vm_alive;)
        futex_wait(&keeping_alive, count, DEADLINE_NEVER);
    thread_unblock(t);
}

void thread_run_blocked(Thread *t, void (*wait)(void *context), void *context) {
    if (t) thread_block(t);
    wait(context);
    if (t) thread_unblock(t);
}

bool thread_has_exception(const Thread *t) { return t->exception; }

bool thread_try_service(Thread *t, const char *name, void (*body)(Thread *t)) {
    const bool has_started = thread_start_service(t, name, body);
    t->exception = 0;
    return has_started;
}
