/* What the stubs ask of C. */
#include "guard.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/code/events.h"
#include "vm/code/stress.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/copy.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/native.h"
#include "vm/interpreter/slow_paths.h"

static Value argument(const StubFrame *frame, size_t index) {
    return index < TARGET_ARGUMENT_REGISTERS ? frame->arguments[index]
                                             : frame_stack_arguments(&frame->link)[index - TARGET_ARGUMENT_REGISTERS];
}

/* Gives a call's arguments in a row, all extended. Only half of a narrow one's stack word has been written, and reading
 * the whole would stall. */
static inline const Value *gather_arguments(StubFrame *frame, const Method *method) {
    const size_t count = method->arg_count;
    if (LIKELY(count <= TARGET_ARGUMENT_REGISTERS)) return frame->gathered;
    const char *shape = GET(method->shape)->text;
    for (size_t i = TARGET_ARGUMENT_REGISTERS; i < count; i++) {
        const volatile Value *word = &frame_stack_arguments(&frame->link)[i - TARGET_ARGUMENT_REGISTERS];
        frame->gathered[i].j = type_is_wide((JavaType)shape[i]) ? word->j : word->ref;
    }
    return frame->gathered;
}

static bool call_with_many_arguments(Thread *t, StubFrame *frame, Method *method) {
    Value args[method->arg_count];
    for (size_t i = 0; i < method->arg_count; i++) args[i] = argument(frame, i);
    return call_unrooted(t, method, args, &frame->first);
}

static bool call(Thread *t, StubFrame *frame, Method *method) {
    if (UNLIKELY(method->flags & METHOD_HAS_INTRINSIC && GET(method->name) == SYMBOL("hashCode") &&
                 !GET(method->owner)->super.offset))
        SET(((RuntimeTable *)space_at(SPACE_RUNTIME_TABLE))->object_hash_code, method);
    const bool returned = method->arg_count <= MOST_GATHERED_ARGUMENTS
                              ? call_unrooted(t, method, gather_arguments(frame, method), &frame->first)
                              : call_with_many_arguments(t, frame, method);
    frame->first = value_extended(method->return_type, frame->first);
    return returned;
}

/* Compiled code may have taken a class or method from an object that it has let go of since. */
static Class *rooted(Thread *t, Class *cls) {
    root_local(t, class_keeper(cls)->object);
    return cls;
}

static bool initialize(Thread *t, Class *cls) {
    const RootScope scope = scope_open(t);
    const bool initialized = class_initialize(t, rooted(t, cls));
    scope_close(t, scope);
    return initialized;
}

/* Failing without an exception hands the frame to the interpreter. */
static bool poll_in_loop(Thread *t, const StubFrame *frame) {
    const Site site = frame_site(&frame->link);
    const bool should_leave = code_events.loop_sampled(t, frame_code(&frame->link), &site);
    return thread_poll_slow(t) && !should_leave;
}

/* A debugger may suspend the thread at the poll, and must then find it in the method. */
static bool reenter_with_frame(Thread *t, StubFrame *frame, Method *method) {
    Value args[method->arg_count + 1];
    for (size_t i = 0; i < method->arg_count; i++) args[i] = argument(frame, i);
    const bool returned = vm_hooks.interpret(t, method, args, &frame->first);
    frame->first = value_extended(method->return_type, frame->first);
    return returned;
}

/* The method has no frame yet, so its class and arguments need other roots. */
static bool reenter(Thread *t, StubFrame *frame) {
    const CodeRange *code = code_map_find(frame->first.ref - 1);
    Method *method = code_method(code);
    const RootScope scope = scope_open(t);
    rooted(t, GET(method->owner));
    for (size_t i = 0; i < method->arg_count; i++)
        if (GET(method->shape)->text[i] == TYPE_REF) root_local(t, argument(frame, i).ref);
    code_events.reentered(t, code, code_map_find(frame_code_offset(&frame->link)));
    const bool polls_later = is_debugged() && t->stack_limit != t->stack_floor;
    const bool may_run = polls_later || thread_poll_slow(t);
    scope_close(t, scope);
    return may_run && (polls_later ? reenter_with_frame : call)(t, frame, method);
}

/* The native's frame is there for stack traces. */
static bool copy_array(Thread *t, const Value *args) {
    NativeFrame native = {
        {t->top_frame, FRAME_NATIVE},
        KNOWN_METHOD(t, "java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V"),
        args,
        scope_open(t)};
    t->top_frame = &native.header;
    return array_copy(t, args[0].ref, args[1].i, args[2].ref, args[3].i, args[4].i);
}

static Ref new_multi_array(Thread *t, const StubFrame *frame) {
    Class *cls = space_at(frame->arguments[0].ref);
    const int dimensions = frame->arguments[1].i;
    int32_t lengths[UINT8_MAX];
    for (int i = 0; i < dimensions; i++) lengths[i] = argument(frame, 2 + (size_t)i).i;
    return (cls = class_thaw_or_reload(t, cls)) ? array_new_multi(t, cls, dimensions, lengths) : 0;
}

/* Null with an exception pending. The caller closes the scope. */
static Ref make_object(Thread *t, const StubFrame *frame, Stub stub) {
    if (stub == STUB_ARRAY_CLONE) return object_clone(t, root_local(t, frame->arguments[0].ref));
    if (stub == STUB_NEW_MULTI_ARRAY) return new_multi_array(t, frame);
    Class *cls = rooted(t, space_at(frame->first.ref));
    /* If another class takes its place, this code is invalid, and the interpreter gets the object. */
    if (class_is_frozen(cls) && !(cls = class_thaw_or_reload(t, cls))) return 0;
    switch (stub) {
    case STUB_MIRROR: return class_mirror(cls);
    case STUB_NEW_SLOW: return class_initialize(t, cls) ? object_allocate(t, cls) : 0;
    default: return array_allocate(t, cls, frame->second.i);
    }
}

static bool load_constant(Thread *t, StubFrame *frame) {
    Class *from = space_at(frame->first.ref);
    const uint16_t index = (uint16_t)frame->second.i;
    const bool resolved = resolve_constant(t, from, index, &frame->first);
    frame->first = value_extended(resolve_constant_type(from, index), frame->first);
    return resolved;
}

static bool confirm(Thread *t, StubFrame *frame) {
    bool holds;
    const bool returned = guard_confirm(t, space_at(frame->first.ref), (uint32_t)frame->second.i, &holds);
    frame->first.j = holds;
    return returned;
}

/* The first operand has the interface, and the slot in its high half. */
static bool call_unselected(Thread *t, StubFrame *frame) {
    const Class *interface = space_at(frame->first.ref);
    const Method *resolved = GET(interface->methods);
    while (resolved->slot != frame->first.j >> 32) resolved++;
    Method *selected = select_slowly(t, object_class(frame->arguments[0].ref), resolved);
    return selected && call(t, frame, selected);
}

static bool sample_receiver(Thread *t, StubFrame *frame) {
    const Site site = frame_site(&frame->link);
    frame->first.j = code_events.receiver_sampled(t, frame_code(&frame->link), &site, frame->first.ref);
    return true;
}

static bool serve(Thread *t, StubFrame *frame, Stub stub) {
    const uint32_t operand = frame->first.ref;
    switch (stub) {
    case STUB_RUNTIME: return call(t, frame, space_at(operand));
    case STUB_CALLEE_OF_SITE: return call(t, frame, frame_site(&frame->link).callee);
    case STUB_REENTER: return reenter(t, frame);
    case STUB_SELECT: return call_unselected(t, frame);
    case STUB_ARRAY_COPY: return copy_array(t, frame->arguments);
    case STUB_FAIL_CHECK:
        return throw_failed_check(t, frame->arguments[0].i, frame->arguments[1].i, frame->arguments[2].i);
    case STUB_THROW: t->exception = operand; return false;
    case STUB_POLL: return poll_in_loop(t, frame);
    case STUB_STRESS: stress_serve(t, frame); return true;
    case STUB_SAMPLE: return sample_receiver(t, frame);
    case STUB_INITIALIZE: return initialize(t, space_at(operand));
    case STUB_DYNAMIC_CONSTANT: return load_constant(t, frame);
    case STUB_CONFIRM: return confirm(t, frame);
    case STUB_FINALIZABLE: return object_register_finalizer(t, operand);
    case STUB_LOCK: monitor_enter_for_frame(t, operand); return true;
    case STUB_UNLOCK: return monitor_exit(t, operand);
    default: {
        const RootScope scope = scope_open(t);
        frame->first.j = make_object(t, frame, stub);
        scope_close(t, scope);
        return frame->first.ref;
    }
    }
}

static __attribute__((noinline)) bool serve_in_run(Thread *t, StubFrame *frame, Stub stub) {
    CompiledRun run = {{t->top_frame, FRAME_COMPILED}, &frame->link, stub >= STUB_TRAP};
    t->top_frame = &run.header;
    const bool served = serve(t, frame, stub);
    t->top_frame = run.header.caller;
    return served;
}

static bool is_plain_native(const Method *method) {
    return (method->kind == METHOD_NATIVE || method->kind == METHOD_LINK_TO_NATIVE) &&
           !(method->flags & METHOD_HAS_INTRINSIC) && !(method->access & ACC_SYNCHRONIZED) &&
           method->arg_count <= MOST_GATHERED_ARGUMENTS && !is_debugged();
}

static ALWAYS_INLINE bool run_native(Thread *t, Method *method, const Value *args, Value *result) {
    if (method->kind == METHOD_LINK_TO_NATIVE) return vm_hooks.call_foreign(t, method, args, result);
    NativeFunction *own = binding_of(method)->vm_function;
    return own ? own(t, args, result) : vm_hooks.call_jni(t, method, args, result);
}

/* The same for the commonest request, in one C frame instead of four. */
static bool serve_native(Thread *t, StubFrame *frame, Method *method) {
    CompiledRun run = {{t->top_frame, FRAME_COMPILED}, &frame->link, false};
    t->top_frame = &run.header;
    Value result;
    const bool returned = call_in_frame(t, run_native, method, gather_arguments(frame, method), &result);
    frame->first = value_extended(method->return_type, result);
    t->top_frame = run.header.caller;
    return returned;
}

bool runtime_serve(Thread *t, StubFrame *frame, Stub stub) {
    Method *method = (Method *)(space_base + frame->first.ref);
    return stub == STUB_RUNTIME && is_plain_native(method) ? serve_native(t, frame, method)
                                                           : serve_in_run(t, frame, stub);
}

bool runtime_end_foreign_call(Thread *t, const ForeignFrames *frames) {
    thread_unblock_quickly(t);
    scope_close(t, frames->linker.scope);
    t->top_frame = frames->run.header.caller;
    return !t->exception;
}
