/* A continuation runs on the stack of the thread that runs it, above a ContinuationEntry. To yield, it saves its frames
 * (saved_stack.h) and jumps back to that entry, the one place where the VM jumps past frames of C. That is sound only
 * if those have nothing left to do. So it is pinned, and cannot yield, under a native method or under a call that the
 * VM has made for itself, such as a class's initializer.
 *
 * A lock word names its owner by a lock id. Where the library lets monitors unmount, a carrier lends its virtual
 * threads an id that is not its own. A thread that yields while it holds a monitor takes that id along, and the carrier
 * gets another. So only parked owners use up ids. */
#include "vm/jdk/continuations/continuations.h"
#include "vm/core/hooks.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/native.h"
#include "vm/jdk/continuations/saved_stack.h"
#include "vm/options/release.h"

#define CONTINUATION "jdk/internal/vm/Continuation"

/* The library's numbers, in Continuation.pinnedReason. */
typedef enum { NOT_PINNED, PINNED_BY_REQUEST = 2, PINNED_BY_NATIVE, PINNED_BY_MONITOR } Pin;

/* What an entry is asked about: the thread's state now, or as the next entry inside it found it. */
typedef struct {
    const Frame *newest;
    uint32_t upcalls, held_locks;
    size_t unscoped_locks;
} Inside;

static Inside inside_now(const Thread *t, const Frame *newest) {
    return (Inside){newest, t->upcalls, t->held_locks, t->unscoped_locks.count};
}

static Pin find_pin(const ContinuationEntry *entry, Inside inside) {
    if (entry->pins) return PINNED_BY_REQUEST;
    if (inside.unscoped_locks > entry->unscoped_locks || (inside.held_locks && !entry->has_lock_id))
        return PINNED_BY_MONITOR;
    if (inside.upcalls != entry->upcalls) return PINNED_BY_NATIVE;
    for (const Frame *frame = inside.newest; frame != &entry->header; frame = frame->caller)
        if (frame->kind == FRAME_NATIVE && !saved_stack_can_hold((const NativeFrame *)frame)) return PINNED_BY_NATIVE;
    return NOT_PINNED;
}

static UnmountedWaiter **waiter_of(Ref chunk) { return &CHUNK_FIELD(UnmountedWaiter *, chunk, "vmWaiter"); }

/* If there are no ids left, the thread uses its carrier's, and so its monitors pin it. */
static void take_lock_id(Thread *t, ContinuationEntry *entry) {
    const Ref chunk = saved_stack_of(entry->continuation);
    const uint32_t kept = chunk ? CHUNK_FIELD(uint32_t, chunk, "vmLockId") : 0;
    if (kept) {
        t->held_locks = CHUNK_FIELD(uint32_t, chunk, "vmHeldLocks");
        CHUNK_FIELD(uint32_t, chunk, "vmLockId") = 0;
        lock_id_move(kept, t);
    }
    const uint32_t id = kept ?: t->spare_lock_id ?: lock_id_new(t);
    if (id == t->spare_lock_id) t->spare_lock_id = 0;
    entry->has_lock_id = id;
    if (id) t->lock_id = id;
}

static void give_up_lock_id(Thread *t, const ContinuationEntry *entry) {
    const Ref chunk = saved_stack_of(entry->continuation);
    ASSERT(t->held_locks || !chunk || !*waiter_of(chunk), "the monitor that a thread waits for does not count as held");
    if (!t->held_locks) {
        if (t->spare_lock_id) lock_id_free(t->spare_lock_id);
        t->spare_lock_id = t->lock_id;
        return;
    }
    monitor_inflate_displaced(t);
    if (!chunk) return;
    CHUNK_FIELD(uint32_t, chunk, "vmLockId") = t->lock_id;
    CHUNK_FIELD(uint32_t, chunk, "vmHeldLocks") = t->held_locks;
}

static __attribute__((noinline)) void run(Thread *t, Ref continuation, bool is_started) {
    if (!is_started) {
        Method *enter = KNOWN_METHOD(t, CONTINUATION, "enter", "(L" CONTINUATION ";Z)V");
        if (enter) call_unrooted(t, enter, ARGS({.ref = continuation}, {.i = false}), &(Value){0});
        return;
    }
    const Ref chunk = root_local(t, saved_stack_of(continuation));
    UnmountedWaiter *const waiter = *waiter_of(chunk);
    if (waiter) {
        if (!monitor_resume(t, waiter)) return;
        *waiter_of(chunk) = NULL;
        CHUNK_FIELD(Ref, chunk, "vmAwaited") = 0;
    }
    saved_stack_run(t, waiter);
}

static __attribute__((noinline)) void run_until_yield(Thread *t, ContinuationEntry *entry, bool is_started) {
    if (!__builtin_setjmp(entry->exit)) run(t, entry->continuation, is_started);
}

static __attribute__((noinline, noreturn)) void leave(Thread *t) { __builtin_longjmp(t->continuation->exit, 1); }

/* (Continuation, whether it has started, whether it is a virtual thread's) */
NATIVE(enter_special, CONTINUATION ".enterSpecial") {
    ContinuationEntry entry = {.header = {t->top_frame, FRAME_CONTINUATION},
                               .outer = t->continuation,
                               .continuation = args[0].ref,
                               .scope = root_local(t, FIELD(Ref, args[0].ref, CONTINUATION, "scope")),
                               .is_virtual = args[2].i,
                               .upcalls = t->upcalls,
                               .held_locks = t->held_locks,
                               .lock_id = t->lock_id,
                               .unscoped_locks = t->unscoped_locks.count,
                               .roots = scope_open(t),
                               .loop_entry = t->loop_entry};
    t->top_frame = &entry.header;
    t->continuation = &entry;
    t->loop_entry = NULL;
    t->held_locks = 0;
    if (entry.is_virtual && vm_release->monitors_unmount) take_lock_id(t, &entry);

    if (UNLIKELY(vm_has_agents) && entry.is_virtual) vm_hooks.debugger->switched(t, !args[1].i);
    run_until_yield(t, &entry, args[1].i);
    const bool is_watched = UNLIKELY(vm_has_agents) && entry.is_virtual;
    if (is_watched && FIELD(bool, entry.continuation, CONTINUATION, "done")) vm_hooks.debugger->virtual_ending(t);

    if (entry.has_lock_id) give_up_lock_id(t, &entry);
    t->lock_id = entry.lock_id;
    t->held_locks = entry.held_locks;
    t->loop_entry = entry.loop_entry;
    t->continuation = entry.outer;
    t->top_frame = entry.header.caller;
    scope_close(t, entry.roots);
    if (is_watched) vm_hooks.debugger->switched(t, false);
    return !t->exception;
}

/* The caller gets 0 when it runs again. */
NATIVE(do_yield, CONTINUATION ".doYield") {
    const Frame *caller = t->top_frame->caller;
    result->i = find_pin(t->continuation, inside_now(t, caller));
    if (result->i != NOT_PINNED) return true;
    if (saved_stack_add(t, caller)) leave(t);
    return false;
}

static bool may_unmount(const Thread *t) {
    const Frame *newest = t->top_frame->kind == FRAME_NATIVE ? t->top_frame->caller : t->top_frame;
    return find_pin(t->continuation, inside_now(t, newest)) == NOT_PINNED;
}

static bool save_for_monitor(Thread *t, Ref awaited, UnmountedWaiter *waiter) {
    const RootScope scope = scope_open(t);
    root_local(t, awaited);
    const bool is_saved = saved_stack_add(t, t->top_frame);
    scope_close(t, scope);
    t->exception = 0;
    if (!is_saved) return false;
    const Ref chunk = saved_stack_of(t->continuation->continuation);
    SET_REF_FIELD(chunk, "jdk/internal/vm/StackChunk", "vmAwaited", awaited);
    *waiter_of(chunk) = waiter;
    return true;
}

const ContinuationHooks continuation_hooks = {saved_stack_begin, saved_stack_next, may_unmount, save_for_monitor,
                                              leave};

/* Whether any continuation is pinned, from the innermost out to that of the scope. */
NATIVE(is_pinned, CONTINUATION ".isPinned0") {
    Inside inside = inside_now(t, t->top_frame->caller);
    for (const ContinuationEntry *entry = t->continuation; entry; entry = entry->outer) {
        result->i = find_pin(entry, inside);
        if (result->i != NOT_PINNED || entry->scope == args[0].ref) break;
        inside = (Inside){continuation_caller(entry), entry->upcalls, entry->held_locks, entry->unscoped_locks};
    }
    return true;
}

NATIVE(pin, CONTINUATION ".pin") {
    if (!t->continuation) return true;
    if (t->continuation->pins == UINT32_MAX) return throw_new(t, "java/lang/IllegalStateException", "Pin overflow");
    t->continuation->pins++;
    return true;
}

NATIVE(unpin, CONTINUATION ".unpin") {
    if (!t->continuation) return true;
    if (!t->continuation->pins) return throw_new(t, "java/lang/IllegalStateException", "Not pinned");
    t->continuation->pins--;
    return true;
}

NATIVE(is_supported, "jdk/internal/vm/ContinuationSupport.isSupported0") {
    result->i = true;
    return true;
}

NATIVE(set_current_thread, "java/lang/Thread.setCurrentThread") {
    t->current = args[1].ref;
    return true;
}

NATIVE_ALIAS(native_nothing, CONTINUATION ".registerNatives");
NATIVE_ALIAS(native_nothing, "java/lang/VirtualThread.postPinnedEvent"); /* For Flight Recorder. */
NATIVE_ALIAS(native_nothing, "java/lang/VirtualThread.notifyJvmtiStart");
NATIVE_ALIAS(native_nothing, "java/lang/VirtualThread.notifyJvmtiEnd");
NATIVE_ALIAS(native_nothing, "java/lang/VirtualThread.notifyJvmtiMount");
NATIVE_ALIAS(native_nothing, "java/lang/VirtualThread.notifyJvmtiUnmount");
NATIVE_ALIAS(native_nothing, "java/lang/VirtualThread.notifyJvmtiHideFrames");
NATIVE_ALIAS(native_nothing, "java/lang/VirtualThread.notifyJvmtiDisableSuspend");
