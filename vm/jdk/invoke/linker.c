/* Running linkers: the methods that stand for a call site or for a signature-polymorphic call. */
#include "vm/jdk/invoke/linker.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/hooks.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/jdk/invoke/invoke.h"
#include "vm/jdk/invoke/member_name.h"
#include "vm/jdk/invoke/upcall.h"

/* Without a target, it stands for the pending error. False if another thread was first. */
static bool publish(Thread *t, const Method *linker, Method *target, Ref appendix) {
    Loader *keeper = method_keeper(linker);
    LinkerBinding *binding = loader_allocate(keeper, sizeof *binding);
    SET(binding->target, target);
    binding->object = appendix;
    if (!target) failure_remember(t, GET(linker->owner), binding);
    if (!__sync_bool_compare_and_swap(&GET(linker->state)->binding.offset, 0, space_offset(binding))) return false;
    if (appendix) loader_keep(keeper, appendix);
    if (target) loader_keep_class(keeper, GET(target->owner));
    return true;
}

void linker_fail(Thread *t, const Method *linker) { publish(t, linker, NULL, 0); }

/* Only a LinkageError is final (JVMS 5.4.3): after any other, the next call tries again. In a race the first wins. */
static const LinkerBinding *bind(Thread *t, const Method *linker) {
    Ref appendix = 0;
    Method *target = upcall_link(t, linker, &appendix);
    if (!target && !exception_is(t, EXC_LINKAGE)) return NULL;
    if (publish(t, linker, target, target ? appendix : 0) && !target) return NULL;
    t->exception = 0;
    return GET(GET(linker->state)->binding);
}

/* As on HotSpot, a call site's error has its cause only the first time. Returns false. */
static bool repeat_failure(Thread *t, const Method *linker, const LinkerBinding *binding) {
    failure_repeat(t, binding);
    if (linker->kind == METHOD_CALL_SITE && exception_is(t, EXC_LINKAGE))
        SET_REF_FIELD(t->exception, "java/lang/Throwable", "cause", t->exception);
    return false;
}

static bool call_static(Thread *t, Method *target, const Value *args, Value *result) {
    return class_initialize(t, GET(target->owner)) && call_unrooted(t, target, args, result);
}

static bool call_bound(Thread *t, const Method *linker, const Value *args, Value *result) {
    const LinkerBinding *binding = GET(GET(linker->state)->binding);
    if (UNLIKELY(!binding)) binding = bind(t, linker);
    if (!binding) return false;
    if (!binding->target.offset) return repeat_failure(t, linker, binding);
    Value extended[linker->arg_count + 1];
    for (int i = 0; i < linker->arg_count; i++) extended[i] = args[i];
    extended[linker->arg_count].ref = binding->object;
    return call_static(t, GET(binding->target), extended, result);
}

static Method *handle_entry(Ref handle) {
    const Ref form = FIELD(Ref, handle, "java/lang/invoke/MethodHandle", "form");
    return member_name_method(FIELD(Ref, form, "java/lang/invoke/LambdaForm", "vmentry"));
}

bool invoke_basic(Thread *t, const Value *args, Value *result) {
    return args[0].ref ? call_static(t, handle_entry(args[0].ref), args, result) : throw_null_pointer(t);
}

/* The last argument of a linkTo method names the target, which takes the others. */
static bool call_member(Thread *t, const Method *linker, const Value *args, Value *result) {
    Method *named = member_name_method(args[linker->arg_count - 1].ref);
    if (linker->kind == METHOD_LINK_TO_STATIC) return call_static(t, named, args, result);
    if (!args[0].ref) return throw_null_pointer(t);
    if (linker->kind == METHOD_LINK_TO_SPECIAL) return call_unrooted(t, named, args, result);
    const Class *receiver = object_class(args[0].ref);
    Method *selected = method_select(receiver, named) ?: select_slowly(t, receiver, named);
    return selected && call_unrooted(t, selected, args, result);
}

bool invoke_call_linker(Thread *t, Method *linker, const Value *args, Value *result) {
    switch (linker->kind) {
    case METHOD_CALL_SITE:
    case METHOD_POLYMORPHIC: return call_bound(t, linker, args, result);
    case METHOD_INVOKE_BASIC: return invoke_basic(t, args, result);
    case METHOD_LINK_TO_NATIVE: return vm_hooks.call_foreign(t, linker, args, result);
    default: return call_member(t, linker, args, result);
    }
}
