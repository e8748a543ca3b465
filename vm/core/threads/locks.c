#include "vm/core/threads/locks.h"
#include "bytecode.h"
#include "hierarchy.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/virtual_thread.h"

#define SYNCHRONIZER "java/util/concurrent/locks/AbstractOwnableSynchronizer"

/* One that attaches has no status until its object is whole. */
static bool is_alive(const Thread *thread) {
    return thread->object && thread_of_object(thread->object) && thread_holder(thread->object) && thread_status(thread);
}

const Thread *thread_skip_to_alive(const Thread *from) {
    while (from && !is_alive(from)) from = from->next;
    return from;
}

static bool is_parked(Ref thread) {
    return thread_status_of(thread) == STATUS_PARKED || thread_status_of(thread) == STATUS_PARKED_TIMED;
}

Ref locks_obstacle_of(Ref thread) {
    return is_parked(thread) ? THREAD_FIELD(Ref, thread, "parkBlocker") : thread_awaited(thread);
}

Ref locks_synchronizer_owner(Ref object) {
    const bool is_synchronizer = class_extends_boot_class(object_class(object), SYMBOL(SYNCHRONIZER));
    return is_synchronizer ? FIELD(Ref, object, SYNCHRONIZER, "exclusiveOwnerThread") : 0;
}

Ref locks_obstacle_owner(const Thread *thread) {
    const Ref obstacle = locks_obstacle(thread);
    if (!obstacle) return 0;
    if (is_parked(thread->object)) return locks_synchronizer_owner(obstacle);
    const uint32_t id = monitor_owner(obstacle);
    const Thread *owner = id ? thread_with_lock_id(id) : NULL;
    if (!owner || !is_alive(owner)) return 0;
    return owner->id == id ? owner->object : owner->lock_id == id ? owner->current : 0;
}

static const Thread *waits_for(const Thread *thread, bool with_synchronizers) {
    const bool counts = thread_status(thread) == STATUS_BLOCKED || (with_synchronizers && is_parked(thread->object));
    const Ref owner = counts ? locks_obstacle_owner(thread) : 0;
    return owner ? thread_of_object(owner) : NULL;
}

/* A thread may wait behind a cycle that it is no part of. The walk then catches up with one of half its speed. */
bool locks_is_deadlocked(const Thread *thread, bool with_synchronizers) {
    const Thread *at = thread, *behind = thread;
    for (bool moves_both = false; (at = waits_for(at, with_synchronizers)) && at != thread; moves_both = !moves_both) {
        if (moves_both) behind = waits_for(behind, with_synchronizers);
        if (at == behind) return false;
    }
    return at;
}

typedef struct {
    RefVisitor visitor;
    uint32_t lock_id;
    HeldMonitors held;
} MonitorSearch;

static void note_if_owned(MonitorSearch *search, Ref object, int32_t depth) {
    if (object && monitor_owner(object) == search->lock_id) VEC_PUSH(&search->held, (HeldMonitor){object, depth});
}

static bool is_reference_load(Opcode op) { return op == OP_aload || (op >= OP_aload_0 && op <= OP_aload_3); }

/* No frame lists its monitors. But compilers cover a synchronized block with a handler that loads the lock from a
 * local and leaves it, having at most put the exception away first. */
static Ref unlocked_by(const StackIter *frame, const ExceptionHandler *handler) {
    const uint8_t *code = frame->body->code;
    Insn insn = insn_at(code, handler->handler);
    if (insn.op == OP_astore || (insn.op >= OP_astore_0 && insn.op <= OP_astore_3)) insn = insn_at(code, insn.next_bci);
    return is_reference_load(insn.op) && code[insn.next_bci] == OP_monitorexit ? stack_local(frame, insn_local(&insn))
                                                                               : 0;
}

static void search_frame(MonitorSearch *search, const StackIter *frame, int32_t depth) {
    const MethodBody *body = frame->body;
    for (int i = 0; body && i < body->handler_count; i++) {
        const ExceptionHandler *handler = &GET(body->handlers)[i];
        if (frame->bci >= handler->start && frame->bci < handler->end)
            note_if_owned(search, unlocked_by(frame, handler), depth);
    }
    note_if_owned(search, stack_method_lock(frame), depth);
}

/* Finds what JNI code or unusual bytecode has locked, as long as some frame refers to it. */
static void note_root(RefVisitor *visitor, Ref object) {
    MonitorSearch *search = (MonitorSearch *)visitor;
    for (size_t i = 0; i < search->held.count; i++)
        if (search->held.items[i].object == object) return;
    note_if_owned(search, object, LOCK_DEPTH_UNKNOWN);
}

HeldMonitors locks_held_monitors(Ref thread) {
    MonitorSearch search = {{note_root}, thread_lock_id(thread), {0}};
    if (!search.lock_id) return search.held;
    int32_t depth = 0;
    for (StackIter frames = thread_frames(thread); stack_next(&frames);) search_frame(&search, &frames, depth++);
    const Thread *t = thread_running(thread);
    for (size_t i = 0; t && i < t->unscoped_locks.count; i++) note_root(&search.visitor, *t->unscoped_locks.items[i]);
    if (t) stack_visit_roots(t, &search.visitor);
    /* A local that compiled code has folded to a constant is no root. */
    for (StackIter frames = thread_frames(thread); stack_next(&frames);)
        for (uint16_t local = 0; frames.in_compiled && local < frames.body->max_locals; local++)
            note_root(&search.visitor, stack_local(&frames, local));
    return search.held;
}

HeldMonitors locks_held_by_frame(const Thread *thread, const StackIter *frame) {
    MonitorSearch search = {.lock_id = thread->lock_id};
    search_frame(&search, frame, 0);
    return search.held;
}
