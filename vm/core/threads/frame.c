#include "vm/core/threads/frame.h"
#include "vm/core/hooks.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/continuation.h"

StackIter stack_iter(const Thread *t) { return (StackIter){.upcoming = t->top_frame}; }

StackIter stack_iter_platform(const Thread *t) {
    const ContinuationEntry *entry = continuation_of_virtual_thread(t);
    return (StackIter){.upcoming = entry ? continuation_caller(entry) : t->top_frame};
}

StackIter stack_iter_whole(const Thread *t) {
    return (StackIter){.upcoming = t->top_frame, .passes_virtual_thread = true};
}

StackIter stack_iter_saved(Ref continuation) {
    return (StackIter){.saved = vm_hooks.continuations->saved_frames(continuation)};
}

static const Frame *next_frame(StackIter *iter) {
    for (;;) {
        if (UNLIKELY(iter->is_saved = iter->saved.words)) return vm_hooks.continuations->next_saved(&iter->saved);
        const Frame *frame = iter->upcoming;
        if (frame) iter->upcoming = frame->caller;
        if (!frame || LIKELY(frame->kind != FRAME_CONTINUATION)) return frame;
        const ContinuationEntry *entry = (const ContinuationEntry *)frame;
        iter->saved = vm_hooks.continuations->saved_frames(entry->continuation);
        iter->upcoming = continuation_caller(entry);
        if (iter->last_scope ? entry->scope == iter->last_scope : entry->is_virtual && !iter->passes_virtual_thread)
            iter->upcoming = NULL;
    }
}

/* For a frame that is not compiled. False if walks leave it out. */
static bool read_frame(const Frame *frame, StackIter *iter) {
    if (frame->kind == FRAME_INTERPRETED) {
        const InterpretedFrame *interpreted = (const InterpretedFrame *)frame;
        iter->method = interpreted->method;
        iter->body = interpreted->body;
        iter->bci = (uint32_t)(interpreted->pc - interpreted->body->code);
        return true;
    }
    iter->method = ((const NativeFrame *)frame)->method;
    iter->body = NULL;
    iter->bci = 0;
    return !method_is_linker(iter->method);
}

static bool advance(StackIter *iter) {
    for (;;) {
        if (iter->in_compiled && vm_hooks.compiled_frames.next(iter)) return true;
        const Frame *frame = iter->current = next_frame(iter);
        iter->in_compiled = frame && frame->kind == FRAME_COMPILED;
        if (!frame) return false;
        if (iter->in_compiled)
            iter->compiled = vm_hooks.compiled_frames.begin(frame);
        else if (read_frame(frame, iter))
            return true;
    }
}

bool stack_next(StackIter *iter) {
    if (!advance(iter)) return false;
    ASSERT(!class_is_frozen(GET(iter->method->owner)), "frozen %s has a frame", class_name(GET(iter->method->owner)));
    return true;
}

/* A compiled frame's place has the code map's generation for its upper half, which is below any method's offset. */
size_t stack_places(StackIter read, StackPlace *places, size_t most) {
    size_t count = 0;
    for (const Frame *frame; count < most && (frame = next_frame(&read));) {
        if (frame->kind == FRAME_COMPILED)
            count += vm_hooks.compiled_frames.places(frame, places + count, most - count);
        else if (read_frame(frame, &read))
            places[count++] =
                (StackPlace)(read.body ? space_offset(read.body) : space_offset(read.method)) << 32 | read.bci;
    }
    return count;
}

Ref stack_local(const StackIter *iter, uint16_t index) {
    if (iter->in_compiled) return vm_hooks.compiled_frames.local(&iter->compiled, index);
    const Slot slot = ((const InterpretedFrame *)iter->current)->locals[index];
    return slot & SLOT_REF ? (Ref)slot : 0;
}

Ref stack_method_lock(const StackIter *iter) {
    if (!(iter->method->access & ACC_SYNCHRONIZED)) return 0;
    if (iter->in_compiled) return vm_hooks.compiled_frames.lock(&iter->compiled);
    if (iter->current->kind == FRAME_INTERPRETED) return ((const InterpretedFrame *)iter->current)->lock;
    return call_lock_object(iter->method, ((const NativeFrame *)iter->current)->args);
}

void stack_visit_roots(const Thread *t, RefVisitor *visitor) {
    vm_hooks.clear_dead_locals(t);
    for (const Frame *frame = t->top_frame; frame; frame = frame->caller) {
        switch (frame->kind) {
        case FRAME_INTERPRETED: frame_visit_interpreted((InterpretedFrame *)frame, place_visit_root, visitor); break;
        case FRAME_NATIVE: frame_visit_native((const NativeFrame *)frame, place_visit_root, visitor); break;
        case FRAME_COMPILED: vm_hooks.compiled_frames.visit_roots(frame, visitor); break;
        case FRAME_CONTINUATION: break; /* Its saved frames are in the heap. */
        }
    }
}
