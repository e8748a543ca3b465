#include "vm/core/threads/call.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/select.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/intrinsic.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/native.h"

Ref call_lock_object(const Method *method, const Value *args) {
    return method->access & ACC_STATIC ? class_mirror(GET(method->owner)) : args[0].ref;
}

static bool call_synchronized_native(Thread *t, Method *method, const Value *args, Value *result) {
    const Ref lock = call_lock_object(method, args);
    monitor_enter(t, lock);
    const bool returned = binding_call(t, method, args, result);
    return monitor_exit(t, lock) && returned;
}

static bool call_observed_native(Thread *t, Method *method, const Value *args, Value *result) {
    if (t->interprets_only) vm_hooks.debugger->entered(t);
    if (!(method->flags & METHOD_HAS_INTRINSIC && intrinsic_call(t, method, args, result)))
        (method->access & ACC_SYNCHRONIZED ? call_synchronized_native : binding_call)(t, method, args, result);
    if (t->exception) vm_hooks.debugger->threw(t);
    if (t->interprets_only) vm_hooks.debugger->leaving(t, result);
    return !t->exception;
}

/* An intrinsic gives way only on a thread that reports its calls. */
static bool is_observed(const Thread *t, const Method *method) {
    if (t->interprets_only) return method->kind == METHOD_BYTECODE || method->kind == METHOD_NATIVE;
    return method->kind == METHOD_NATIVE && !(method->flags & METHOD_HAS_INTRINSIC);
}

static __attribute__((cold, noinline)) bool call_observed(Thread *t, Method *method, const Value *args, Value *result) {
    if (method->kind == METHOD_NATIVE) return call_in_frame(t, call_observed_native, method, args, result);
    return vm_hooks.interpret(t, method, args, result);
}

bool call_unrooted(Thread *t, Method *method, const Value *args, Value *result) {
    ASSERT_RUNNING(t);
    ASSERT_MAY_RUN_JAVA();
    ASSERT(!t->exception, "%s is called with an exception pending", METHOD_JAVA_NAME(method));
    if (is_debugged() && is_observed(t, method)) return call_observed(t, method, args, result);
    if (method->flags & METHOD_HAS_INTRINSIC && intrinsic_call(t, method, args, result)) return !t->exception;
    ASSERT(!class_is_frozen(GET(method->owner)), "%s is called, but its class is frozen", METHOD_JAVA_NAME(method));
    if (method->kind == METHOD_BYTECODE)
        return method_has_code(method) ? vm_hooks.call_compiled(t, method, args, result)
                                       : vm_hooks.interpret(t, method, args, result);
    if (method->kind == METHOD_ABSTRACT) return throw_selection_error(t, object_class(args[0].ref), method);
    if (method->kind != METHOD_NATIVE) return call_in_frame(t, vm_hooks.call_linker, method, args, result);
    return method->access & ACC_SYNCHRONIZED ? call_in_frame(t, call_synchronized_native, method, args, result)
                                             : call_in_frame(t, binding_call, method, args, result);
}

static bool initialize_if_static(Thread *t, const Method *method) {
    return !(method->access & ACC_STATIC) || method_is_linker(method) || class_initialize(t, GET(method->owner));
}

Method *call_prepare(Thread *t, Method *method, const Value *args) {
    if (!method_has_receiver(method)) return initialize_if_static(t, method) ? method : NULL;
    Method *selected = args[0].ref ? method_select(object_class(args[0].ref), method) : NULL;
    if (!selected) args[0].ref ? throw_selection_error(t, object_class(args[0].ref), method) : throw_null_pointer(t);
    return selected;
}

bool call_direct(Thread *t, Method *method, const Value *args, Value *result) {
    if (!method || !initialize_if_static(t, method)) return false;
    Value value = {0};
    if (!call_pinned(t, method, args, &value)) return false;
    if (!result) return true;
    if (method->return_type == TYPE_REF) root_local(t, value.ref);
    *result = value;
    return true;
}

bool call_virtual(Thread *t, Method *method, const Value *args, Value *result) {
    return method && call_direct(t, call_prepare(t, method, args), args, result);
}

Ref call_new(Thread *t, Method *constructor, const Value *args) {
    if (!constructor || !class_initialize(t, GET(constructor->owner))) return 0;
    const Ref object = object_new(t, GET(constructor->owner));
    if (!object) return 0;
    Value with_receiver[constructor->arg_count];
    with_receiver[0].ref = object;
    for (int i = 1; i < constructor->arg_count; i++) with_receiver[i] = args[i - 1];
    return call_direct(t, constructor, with_receiver, NULL) ? object : 0;
}
