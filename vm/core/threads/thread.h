/* Java threads, each on an OS thread, and the safepoints at which they all stop.
 *
 * A thread is running or blocked. A running thread may touch objects and must poll; it stops for a collection only in
 * a call documented as collecting garbage. A blocked thread (waiting, or in JNI code) touches no object and holds up
 * nothing. No mutex of the VM may be held across a poll, an allocation, a call into Java or thread_unblock. */
#pragma once
#include "base/lock.h"
#include "base/memory.h"
#include "process.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/stack_record.h"

/* Nanoseconds spent blocked on monitors, and waiting, parked or asleep, up to the moment `since`. */
typedef struct {
    int64_t blocked, waited, since;
} WaitTimes;

/* Indexes of Thread.local_roots. See vm/api/jni/handles.c. */
typedef struct {
    uint32_t place, frame_start;
} JniHole;

/* The members up to top_frame come first because compiled code uses them most. */
struct Thread {
    /* A stack pointer below this calls thread_poll. UINTPTR_MAX asks the thread to stop, so one comparison serves as
     * stack check and safepoint poll. */
    volatile uintptr_t stack_limit;
    GcBuffer buffer;
    Ref exception; /* Pending, or null. */
    uint32_t id;   /* Unique among live threads, from 1, and below 2^22. */
    Ref object;    /* Its java.lang.Thread. */
    Ref current;   /* That, or the virtual thread that it carries. */
    DisplacedHash displaced[DISPLACED_HASHES];
    uint32_t lock_id;    /* What it writes in lock words: `id`, or one that a virtual thread has. */
    uint32_t held_locks; /* Entries of monitors less exits, since the innermost continuation began. */
    Frame *top_frame;
    /* For a debugger. Other threads change them only while the world is stopped. */
    bool interprets_only; /* It runs no compiled code, and reports each method's entry and exit. */
    bool is_stepping;     /* It reports each instruction too. */
    bool hides_steps;
    VEC(Ref) local_roots;
    const void *jni_functions; /* A JNIEnv is the address of this member. */
    const char *activity;      /* What the VM is doing for it, for crash reports; may be NULL. */
    Thread *next;
    uint32_t blocked;           /* A futex: nonzero between thread_block and thread_unblock. */
    uint32_t wake_state;        /* A futex; see park.c. */
    bool park_permit;           /* Given by Unsafe.unpark. */
    bool keeps_vm_alive;        /* It is no daemon. */
    bool is_suspended_carrier;  /* It stops once its virtual thread has left it. */
    bool is_agent;              /* It runs an agent's C. Java's lists of threads leave it out. */
    bool was_deferred;          /* It was alive before it had an OS thread. */
    int os_id;                  /* 0 unless its OS thread runs. */
    uintptr_t stack_floor;      /* What stack_limit is while nothing is asked of the thread. */
    Ref *stop_exception;        /* A global root from Thread.stop, thrown at the next poll; or NULL. */
    Ref scoped_value_cache;     /* The library's, for `current`. */
    Ref awaited;                /* The object whose monitor it is blocked or waiting on, or null. */
    VEC(Ref *) unscoped_locks;  /* A global root for each monitor_enter_unscoped that has had no exit. */
    int32_t calls_until_sample; /* JIT code counts it down. See vm/compiler/feedback.h. */
    uint64_t hash_counter;      /* What its next identity hash is made from. */
    uint64_t blocked_count, waited_count;
    WaitTimes wait_times;
    struct LoopEntry *loop_entry;           /* See vm/code/frames.h. */
    struct ContinuationEntry *continuation; /* The innermost that is running, or NULL. */
    uint32_t upcalls;                       /* Calls of Java that C is waiting for, and which thus pin that. */
    uint32_t spare_lock_id;                 /* For its next virtual thread, or 0. */
    struct KnownSite *known_sites;          /* See vm/jdk/continuations/saved_stack.c. */
    StackRecord stack_record;
    VEC(JniHole) jni_holes;
    VEC(Ref) critical_arrays;    /* One for each GetPrimitiveArrayCritical that has had no release. */
    size_t stack_size;           /* As -Xss counts it. Both are 0 on an attached thread. */
    uintptr_t grown_stack_floor; /* The floor once the whole stack is committed. */
    uintptr_t stack_base;        /* No frame of the VM lies above. */
    uintptr_t blocked_sp;        /* At its last thread_block. So are the registers that a call preserves. */
    uintptr_t blocked_registers[5];
    struct AgentThread *agents; /* See vm/api/jvmti/env.h. */
    Thread *next_awake;
    union {
        struct {
            bool is_dormant; /* It has not run since the last collection, and is not among the awake threads. */
            bool suspended;  /* See thread_set_suspended. */
        };
        uint32_t unblocks_slowly; /* A futex. */
    };
    struct DebuggedThread *debugged; /* See vm/api/jvmti/notes.h. */
    void (*body)(Thread *t);         /* What its OS thread runs. */
};

/* NULL on a thread that the VM does not know. */
Thread *thread_current(void);

/* The thread that runs a java.lang.Thread; NULL if that is not alive. Records are reused but never freed, so the result
 * is safe to touch, though unless the world is stopped it may be another thread's by then. */
Thread *thread_of_object(Ref object);
/* The record that has, or last had, this Thread.lock_id. */
Thread *thread_with_lock_id(uint32_t id);
/* Lock ids for virtual threads. The first gives 0 if there is none left. */
uint32_t lock_id_new(Thread *user);
void lock_id_move(uint32_t id, Thread *user);
void lock_id_free(uint32_t id);

bool thread_object_is_virtual(Ref object);

/* The bytes that Java may use of the stack of `t`. */
static inline size_t thread_stack_capacity(const Thread *t) {
    return t->stack_base - (t->grown_stack_floor ?: t->stack_floor);
}
/* The bytes of stack that a thread needs for an -Xss of `stack_size`. */
size_t thread_os_stack_size(size_t stack_size);
/* Starts `body` on a new OS thread with a stack for -Xss, attached and running but with no Thread object yet. */
bool thread_start_main(void (*body)(Thread *t, void *argument), void *argument, Error *error);
/* Makes the "system" and "main" thread groups and the main thread's object. Part of boot. */
bool thread_create_main_object(Thread *t);
/* Starts a daemon in the "system" group that runs `body` in C. */
bool thread_start_service(Thread *t, const char *name, void (*body)(Thread *t));
/* The reference handler, the finalizer and the cleaners get their OS threads only when there is work for them, which a
 * short run never has. The collector calls this, with the world stopped, whenever references are pending. */
void thread_start_deferred(void);
/* Makes the calling OS thread a running one with no Thread object, as the main thread is before boot. NULL if there are
 * too many threads. */
Thread *thread_adopt(bool daemon);
/* For JNI. `group` may be null and `name` NULL. Attaching leaves the thread running; NULL if it fails. */
Thread *thread_attach(const char *name, Ref group, bool daemon);
void thread_detach(Thread *t);
/* What is left of detaching once `t` has halted the world. */
void thread_abandon(Thread *t);
/* Ends the main Java thread (dispatching its pending exception, if any), carries on as "DestroyJavaVM", and waits until
 * only daemons are left. */
void thread_await_last(Thread *t);

typedef struct {
    uint32_t live, daemons, peak;
    uint64_t started;
    uint64_t allocated_by_ended; /* Bytes. */
} ThreadCounts;
ThreadCounts thread_counts(void);
void thread_reset_peak(void);

/* The debug build checks these, and the release build has no code for them. */
#define ASSERT_RUNNING(t) ASSERT((t) == thread_current() && !(t)->blocked, "%s needs its own running thread", __func__)
#define ASSERT_WORLD_STOPPED() ASSERT(world_is_stopped(), "%s needs the world stopped", __func__)
/* For wherever a collection can happen, whether or not one is due: polls, allocation, Java, the end of blocking. */
#define ASSERT_MAY_COLLECT() (ASSERTIONS_ON ? check_may_collect(__func__) : (void)0)
/* The same, and the caller has not stopped the world: Java may wait for any other thread. */
#define ASSERT_MAY_RUN_JAVA() \
    (ASSERT_MAY_COLLECT(), ASSERT(!rank_held() || world_is_halted(), "%s is called with the world stopped", __func__))
/* Nothing may collect garbage on this thread until the end of the block, which may thus hold unrooted references. */
#define NO_COLLECTION() \
    __attribute__((cleanup(no_collection_end), unused)) const char *const no_collection_ = no_collection_begin(__func__)

void check_may_collect(const char *function);
extern _Thread_local const char *collection_forbidden_by;
static inline const char *no_collection_begin(const char *function) {
    if (!ASSERTIONS_ON) return NULL;
    const char *outer = collection_forbidden_by;
    collection_forbidden_by = function;
    return outer;
}
static inline void no_collection_end(const char *const *outer) {
    if (ASSERTIONS_ON) collection_forbidden_by = *outer;
}

/* Sends the next poll of `target` to thread_poll_slow. */
static inline void thread_request_poll(Thread *target) {
    __atomic_store_n(&target->stack_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
}
/* Stops for a safepoint if one is asked for. Gives false with a StackOverflowError pending if the stack is spent, or
 * with what Thread.stop sent or mapping_fault.h describes. */
bool thread_poll_slow(Thread *t);
static inline bool thread_poll(Thread *t) {
    ASSERT_RUNNING(t);
    ASSERT_MAY_COLLECT();
    return LIKELY((uintptr_t)__builtin_frame_address(0) >= t->stack_limit) || thread_poll_slow(t);
}

extern uint32_t world_stopping __attribute__((visibility("hidden"))); /* A futex; see safepoint.c. */
void thread_block_slow(Thread *t);
void thread_unblock_slow(Thread *t);

/* For thread_scan_stack. Like a call, it leaves what the code needs only on the stack and in preserved registers. */
static ALWAYS_INLINE void thread_save_registers(Thread *t) {
    __asm__ volatile("mov %%rsp, %c1(%0); mov %%rbx, %c2(%0); mov %%r12, %c2+8(%0); mov %%r13, %c2+16(%0);"
                     "mov %%r14, %c2+24(%0); mov %%r15, %c2+32(%0)"
                     :
                     : "a"(t), "i"(offsetof(Thread, blocked_sp)), "i"(offsetof(Thread, blocked_registers))
                     : "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "memory");
}

/* The calling function must not return before thread_unblock, unless a caller has used thread_push_registers. */
static ALWAYS_INLINE void thread_block(Thread *t) {
    ASSERT(!t->blocked, "thread %u is blocked already", t->id);
    thread_save_registers(t);
    __atomic_store_n(&t->blocked, 1, __ATOMIC_RELEASE);
    if (UNLIKELY(__atomic_load_n(&world_stopping, __ATOMIC_SEQ_CST))) thread_block_slow(t);
}

/* Puts the callers' registers in this function's frame, where a collection finds them whatever its callees do: JNI code
 * blocks anew after each step into the VM, and an intrinsic returns blocked. */
static ALWAYS_INLINE void thread_push_registers(void) { __asm__ volatile("" ::: "rbx", "r12", "r13", "r14", "r15"); }

static ALWAYS_INLINE void thread_unblock_in_order(Thread *t, int order) {
    ASSERT(t->blocked, "thread %u is running already", t->id);
    ASSERT_MAY_COLLECT();
    __atomic_store_n(&t->blocked, 0, order);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (UNLIKELY(__atomic_load_n(&world_stopping, __ATOMIC_SEQ_CST) ||
                 __atomic_load_n(&t->unblocks_slowly, __ATOMIC_RELAXED)))
        thread_unblock_slow(t);
}

/* Waits while the world is stopped, or the thread suspended. */
static inline void thread_unblock(Thread *t) { thread_unblock_in_order(t, __ATOMIC_SEQ_CST); }

extern bool world_fences_others __attribute__((visibility("hidden")));
void thread_unblock_and_count(Thread *t);

/* The same, after a call that may be as short as the fence. Where those are many, the stopper takes that over. */
static inline void thread_unblock_quickly(Thread *t) {
    if (!__atomic_load_n(&world_fences_others, __ATOMIC_ACQUIRE)) return thread_unblock_and_count(t);
    thread_unblock_in_order(t, __ATOMIC_RELAXED);
    if (LIKELY(__atomic_load_n(&world_fences_others, __ATOMIC_RELAXED))) return;
    thread_block(t); /* The stopper has given it up meanwhile. */
    thread_unblock(t);
}

/* With the world stopped. A suspended thread stays blocked, so its stack stays as it is. One that has suspended itself
 * must call thread_await_resumption once the world runs. */
void thread_set_suspended(Thread *target, bool suspended);
void thread_await_resumption(Thread *t);
/* Has a stopped thread, or the current one, throw at its next poll, and interrupts it. The first such exception wins.
 */
void thread_send_stop(Thread *target, Ref exception);

bool world_is_halted(void);
/* world_stop and world_resume for the one thread that the VM does not know and that may do this, the collector's. */
void world_stop_for_worker(void);
void world_resume_for_worker(void);
/* Whether a stop is complete, or there is no thread yet. The collector's helper threads may ask too. */
bool world_is_stopped(void);
/* For a thread that the VM does not know: the world does not stop between these two. */
void world_pin(void);
void world_unpin(void);
/* Likewise: makes each running thread poll. False if none is running. */
bool world_request_polls(void);
/* All threads, by Thread.next. Only while the world is stopped. */
Thread *thread_first(void);
/* Likewise, by Thread.next_awake: all but the dormant ones, which neither a stop nor a young collection looks at. */
Thread *thread_first_awake(void);
/* With the world stopped: makes all other threads dormant, until they next run. The second counts such awakenings. */
void world_make_dormant(void);
uint64_t world_count_wakeups(void);
/* With the world stopped: gives `scan` a thread's registers, and the part of its stack that is in use. */
void thread_scan_stack(Thread *t, void (*scan)(const void *start, const void *end));
