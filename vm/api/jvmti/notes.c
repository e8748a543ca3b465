/* Notes on frames, and the functions that end a frame or ask to hear of its end.
 *
 * A popped frame ends as if by an exception, as that leaves any caller, compiled or not, at its invoke instruction
 * with the arguments gone. The thread's own object stands for the exception. The caller, which has been marked,
 * recognizes it, pushes the popped frame's arguments and executes the instruction again. */
#include "vm/api/jvmti/notes.h"
#include "bytecode.h"
#include "vm/api/jvmti/locals.h"
#include "vm/classfile/descriptor.h"
#include "vm/code/frames.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/threads/locks.h"

JVMTI_CAPABILITY(can_generate_frame_pop_events, ONLOAD);
JVMTI_CAPABILITY(can_pop_frame, ONLOAD);
JVMTI_CAPABILITY(can_force_early_return, ONLOAD);

#define FOR_NOTES(note, thread)                                          \
    for (DebuggedThread *own = debugged(thread, false); own; own = NULL) \
        for (FrameNote *note = own->notes.items; note && note < own->notes.items + own->notes.count; note++)

DebuggedThread *debugged(JavaThread thread, bool makes) {
    DebuggedThread **place = java_thread_debugged(thread, makes);
    if (place && !*place && makes) *place = memory_allocate(sizeof **place);
    return place ? *place : NULL;
}

static bool is_exit(const FrameNote *note) { return note->kind >= NOTE_RETURN; }

static void remove_if(JavaThread thread, bool (*is_spent)(const FrameNote *note, const FrameNote *model),
                      FrameNote model) {
    size_t kept = 0;
    FOR_NOTES(note, thread) {
        if (!is_spent(note, &model))
            own->notes.items[kept++] = *note;
        else if (note->root)
            root_release(note->root);
    }
    if (debugged(thread, false)) debugged(thread, false)->notes.count = kept;
}

static bool is_at_or_above(const FrameNote *note, const FrameNote *model) { return note->height >= model->height; }

void debugged_release(Thread *t) {
    DebuggedThread *own = debugged(java_thread_of(t), false);
    if (!own) return;
    remove_if(java_thread_of(t), is_at_or_above, (FrameNote){0});
    if (own->reported) root_release(own->reported);
    free(own->notes.items);
    free(own->popped_arguments.items);
    free(own);
    *java_thread_debugged(java_thread_of(t), false) = NULL;
}

static void leave_compiled_code(const StackIter *frame) {
    if (frame->in_compiled) frame_mark((FrameLink *)frame->compiled.link);
}

void debugged_update(Thread *thread) {
    const bool steps = agents_listen(thread, EVENT_SINGLE_STEP);
    const bool interprets =
        steps || agents_listen(thread, EVENT_METHOD_ENTRY) || agents_listen(thread, EVENT_METHOD_EXIT);
    if (interprets && !thread->interprets_only)
        for (StackIter frames = stack_iter(thread); stack_next(&frames);) leave_compiled_code(&frames);
    thread->interprets_only = interprets;
    thread->is_stepping = steps;
    FOR_NOTES(note, java_thread_of(thread)) thread->is_stepping |= is_exit(note);
}

static uint32_t height_at(JavaThread thread, jint depth) { return shown_count(thread) - (uint32_t)depth; }

void notes_add(JavaThread thread, const StackIter *frame, jint depth, FrameNote note) {
    note.height = height_at(thread, depth);
    if (note.type == TYPE_REF && note.value.ref) note.root = root_global(note.value.ref);
    DebuggedThread *own = debugged(thread, true);
    VEC_PUSH(&own->notes, note);
    leave_compiled_code(frame);
    if (frame_interpreted(frame) && note.kind != NOTE_LOCAL) frame_interpreted(frame)->has_notes = true;
    if (is_exit(&note)) thread.record->is_stepping = true;
}

void locals_put(Slot *locals, uint16_t local, JavaType type, Value value) {
    locals[local] = value.ref | (type == TYPE_REF ? SLOT_REF : 0);
    if (type_is_wide(type)) locals[local + 1] = (uint64_t)value.j >> 32;
}

static void put_noted_locals(JavaThread thread, uint32_t height, Slot *locals) {
    FOR_NOTES(note, thread) {
        if (note->kind == NOTE_LOCAL && note->height == height)
            locals_put(locals, note->local, note->type, note->value);
    }
}

Slot *notes_read_locals(JavaThread thread, const StackIter *frame, jint depth) {
    const size_t size = frame->body->max_locals * sizeof(Slot);
    Slot *locals = memory_allocate(size + sizeof(Slot));
    if (frame->in_compiled)
        frames_read_locals(frame, locals);
    else
        memcpy(locals, frame_interpreted(frame)->locals, size);
    put_noted_locals(thread, height_at(thread, depth), locals);
    return locals;
}

static bool is_local_at_or_above(const FrameNote *note, const FrameNote *model) {
    return note->kind == NOTE_LOCAL && note->height >= model->height;
}

void notes_apply(Thread *t, size_t frame_count) {
    const DebuggedThread *state = debugged(java_thread_of(t), false);
    if (!state || !state->notes.count) return;
    uint32_t height = shown_count(java_thread_of(t));
    for (StackIter frames = stack_iter(t); frame_count-- && stack_next(&frames);) {
        if (!agents_see(frames.method)) continue;
        InterpretedFrame *frame = frame_interpreted(&frames);
        put_noted_locals(java_thread_of(t), height, frame->locals);
        FOR_NOTES(note, java_thread_of(t)) frame->has_notes |= note->height == height && note->kind != NOTE_LOCAL;
        height--;
    }
    remove_if(java_thread_of(t), is_local_at_or_above, (FrameNote){.height = height + 1});
}

static const FrameNote *find_exit(JavaThread thread) {
    FOR_NOTES(note, thread) {
        if (is_exit(note) && note->height == shown_count(thread)) return note;
    }
    return NULL;
}

DebugVerdict notes_heed_exit(Thread *t, InterpretedFrame *frame) {
    if (!frame->has_notes || !find_exit(java_thread_of(t))) return DEBUG_GO_ON;
    StackIter top;
    shown_top(t, &top);
    const HeldMonitors held = locks_held_by_frame(t, &top);
    for (size_t i = 0; i < held.count; i++) monitor_exit(t, held.items[i].object);
    free(held.items);
    t->exception = frame->lock = 0;
    return DEBUG_LEAVE;
}

bool notes_force_outcome(Thread *t, const InterpretedFrame *frame, Value *result) {
    const FrameNote *note = frame->has_notes ? find_exit(java_thread_of(t)) : NULL;
    if (!note) return false;
    if (note->kind == NOTE_RETURN) {
        *result = note->value;
        t->exception = 0;
        return false;
    }
    const size_t count = frame->method->arg_slots;
    DebuggedThread *own = debugged(java_thread_of(t), true);
    for (const Slot *slot = frame->locals; slot < frame->locals + count; slot++)
        VEC_PUSH(&own->popped_arguments, (PoppedArgument){*slot, *slot & SLOT_REF ? root_global((Ref)*slot) : NULL});
    t->exception = t->object;
    return true;
}

bool notes_repeat_call(Thread *t) {
    if (t->exception != t->object) return false;
    DebuggedThread *own = debugged(java_thread_of(t), true);
    InterpretedFrame *caller = (InterpretedFrame *)t->top_frame;
    ASSERT(caller->header.kind == FRAME_INTERPRETED && op_is_invoke(*caller->pc),
           "a popped frame had no direct caller");
    for (size_t i = 0; i < own->popped_arguments.count; i++) {
        const PoppedArgument argument = own->popped_arguments.items[i];
        *caller->top++ = argument.slot;
        if (argument.root) root_release(argument.root);
    }
    own->popped_arguments.count = 0;
    t->exception = 0;
    return true;
}

static bool has_notification(JavaThread thread, uint32_t height, const AgentEnv *agent) {
    FOR_NOTES(note, thread) {
        if (note->kind == NOTE_NOTIFY && note->height == height && note->agent == agent) return true;
    }
    return false;
}

bool notes_want_pop(Thread *t, const AgentEnv *agent) {
    return has_notification(java_thread_of(t), shown_count(java_thread_of(t)), agent);
}

void notes_drop(Thread *t) {
    remove_if(java_thread_of(t), is_at_or_above, (FrameNote){.height = shown_count(java_thread_of(t))});
    debugged_update(t);
}

/* The functions. */

#define HOLD_SUSPENDED_THREAD(handle, capability) \
    JVMTI_ENTER(env, PHASE_LIVE);                 \
    JVMTI_NEED(env, capability);                  \
    HOLD_THREAD(handle);                          \
    JVMTI_REQUIRE(java_thread_runner(target) == t || java_thread_is_suspended(target), THREAD_NOT_SUSPENDED)

JVMTI_FUNCTION(20, NotifyFramePop, jthread thread, jint depth) {
    HOLD_SUSPENDED_THREAD(thread, can_generate_frame_pop_events);
    StackIter frame;
    JVMTI_TRY(shown_frame(target, depth, &frame));
    JVMTI_REQUIRE(frame.body, OPAQUE_FRAME);
    JVMTI_REQUIRE(!has_notification(target, height_at(target, depth), (AgentEnv *)env), DUPLICATE);
    notes_add(target, &frame, depth, (FrameNote){.kind = NOTE_NOTIFY, .agent = (AgentEnv *)env});
    return JVMTI_ERROR_NONE;
}

static bool is_notification_of(const FrameNote *note, const FrameNote *model) {
    return note->kind == NOTE_NOTIFY && note->agent == model->agent;
}

JVMTI_FUNCTION(67, ClearAllFramePops, jthread thread) {
    HOLD_SUSPENDED_THREAD(thread, can_generate_frame_pop_events);
    remove_if(target, is_notification_of, (FrameNote){.agent = (AgentEnv *)env});
    return JVMTI_ERROR_NONE;
}

/* The newest frame, if it can end early and what called it can then go on. */
static jvmtiError find_frame_to_end(JavaThread thread, StackIter *top) {
    JVMTI_TRY(shown_frame(thread, 0, top));
    JVMTI_REQUIRE(java_thread_runner(thread) && shown_top(thread.record, top) && top->body && !find_exit(thread),
                  OPAQUE_FRAME);
    const Frame *caller = top->in_compiled ? NULL : top->current->caller;
    JVMTI_REQUIRE(!caller || caller->kind != FRAME_INTERPRETED || !((const InterpretedFrame *)caller)->cannot_go_on,
                  OPAQUE_FRAME);
    return JVMTI_ERROR_NONE;
}

/* And not by way of C, which links, initializes and constructs exceptions on an instruction's behalf. */
static bool calls_directly(const StackIter *caller, const Method *callee) {
    if (!caller->body || !agents_see(caller->method) || callee->flags & METHOD_INJECTED) return false;
    const uint8_t *pc = caller->body->code + caller->bci;
    const Method *named =
        op_is_invoke(*pc) && *pc != OP_invokedynamic ? resolve_invoke_insn(NULL, caller->body, pc) : NULL;
    return named && !method_is_linker(named) && named->name.offset == callee->name.offset &&
           named->descriptor.offset == callee->descriptor.offset;
}

JVMTI_FUNCTION(80, PopFrame, jthread thread) {
    HOLD_SUSPENDED_THREAD(thread, can_pop_frame);
    StackIter top, caller;
    JVMTI_TRY(shown_frame(target, 1, &caller));
    JVMTI_TRY(find_frame_to_end(target, &top));
    caller = top;
    stack_next(&caller);
    JVMTI_REQUIRE(calls_directly(&caller, top.method) && locals_hold_arguments(target, &top), OPAQUE_FRAME);
    notes_add(target, &top, 0, (FrameNote){.kind = NOTE_POP});
    leave_compiled_code(&caller);
    return JVMTI_ERROR_NONE;
}

static jvmtiError force_return(jvmtiEnv *env, jthread thread, JavaType type, jvalue given) {
    HOLD_SUSPENDED_THREAD(thread, can_force_early_return);
    StackIter top;
    JVMTI_TRY(find_frame_to_end(target, &top));
    const JavaType declared = top.method->return_type;
    JVMTI_REQUIRE(type != TYPE_REF || !given.l || jvmti_ref(given.l), INVALID_OBJECT);
    Value value = type == TYPE_VOID ? (Value){0} : jni_to_value(type, given);
    JVMTI_REQUIRE(type_widened(declared) == type, TYPE_MISMATCH);
    JVMTI_REQUIRE(type != TYPE_REF || object_fits(value.ref, descriptor_return_type(GET(top.method->descriptor))),
                  TYPE_MISMATCH);
    if (type == TYPE_INT) value.j = (uint32_t)type_narrow(declared, value.i);
    notes_add(target, &top, 0, (FrameNote){.kind = NOTE_RETURN, .type = type, .value = value});
    return JVMTI_ERROR_NONE;
}

#define DEFINE_FORCED_RETURN(number, Name, CType, member, type)                   \
    JVMTI_FUNCTION(number, ForceEarlyReturn##Name, jthread thread, CType value) { \
        return force_return(env, thread, type, (jvalue){.member = value});        \
    }
DEFINE_FORCED_RETURN(81, Object, jobject, l, TYPE_REF)
DEFINE_FORCED_RETURN(82, Int, jint, i, TYPE_INT)
DEFINE_FORCED_RETURN(83, Long, jlong, j, TYPE_LONG)
DEFINE_FORCED_RETURN(84, Float, jfloat, f, TYPE_FLOAT)
DEFINE_FORCED_RETURN(85, Double, jdouble, d, TYPE_DOUBLE)
JVMTI_FUNCTION(86, ForceEarlyReturnVoid, jthread thread) { return force_return(env, thread, TYPE_VOID, (jvalue){0}); }
