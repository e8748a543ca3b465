/* The accessors of Method and Constructor. See accessors.h. */
#include "hierarchy.h"
#include "vm/core/classes/substitute.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/accessors/adapter.h"
#include "vm/jdk/reflect/accessors.h"
#include "vm/jdk/reflect/reflect.h"

#define METHOD_ACCESSOR "jdk/internal/reflect/DirectMethodHandleAccessor"
#define CONSTRUCTOR_ACCESSOR "jdk/internal/reflect/DirectConstructorHandleAccessor"
#define METHOD_TYPE "Ljava/lang/reflect/Method;"
#define CONSTRUCTOR_TYPE "Ljava/lang/reflect/Constructor;"
#define TO_CONSTRUCTOR_ACCESSOR ")Ljdk/internal/reflect/ConstructorAccessorImpl;"

/* Making and compiling an adapter takes about as long as it saves on so many calls. */
enum { CALLS_WITHOUT_ADAPTER = 2000 };

/* Whether the library would use a plain handle. If not, or with an exception pending, false. */
static bool would_use_handle(Thread *t, Ref executable) {
    Value is_native;
    return call_direct(t, KNOWN_METHOD(t, ACCESSOR_FACTORY, "useNativeAccessor", "(Ljava/lang/reflect/Executable;)Z"),
                       ARGS({.ref = executable}), &is_native) &&
           !is_native.i;
}

/* (Method, is caller-sensitive) */
bool accessor_for_method(Thread *t, const Value *args, Value *result) {
    if (args[1].i || !would_use_handle(t, args[0].ref)) return !t->exception && replacement_decline(t, args, result);
    if (!accessor_initialize_class(t, GET(reflect_to_method(args[0].ref)->owner))) return false;
    Method *constructor = KNOWN_METHOD(t, METHOD_ACCESSOR, "<init>", "(" METHOD_TYPE HANDLE_TYPE "Z)V");
    if (!return_object(result, call_new(t, constructor, ARGS(args[0], {.ref = 0}, {.i = false})))) return false;
    SET_REF_FIELD(result->ref, METHOD_ACCESSOR, "vmMethod", args[0].ref);
    return true;
}

static bool return_constructor_accessor(Thread *t, const Class *made, Value executable, Value *result) {
    if (!accessor_initialize_class(t, made)) return false;
    Method *constructor = KNOWN_METHOD(t, CONSTRUCTOR_ACCESSOR, "<init>", "(" CONSTRUCTOR_TYPE HANDLE_TYPE ")V");
    if (!return_object(result, call_new(t, constructor, ARGS(executable, {.ref = 0})))) return false;
    SET_REF_FIELD(result->ref, CONSTRUCTOR_ACCESSOR, "vmConstructor", executable.ref);
    SET_REF_FIELD(result->ref, CONSTRUCTOR_ACCESSOR, "vmMadeClass", class_mirror(made));
    return true;
}

bool accessor_for_constructor(Thread *t, const Value *args, Value *result) {
    if (!would_use_handle(t, args[0].ref)) return !t->exception && replacement_decline(t, args, result);
    return return_constructor_accessor(t, GET(reflect_to_method(args[0].ref)->owner), args[0], result);
}

/* (Class to make, Constructor of a superclass). One with parameters could be called wrongly, and then needs a handle.
 */
bool accessor_for_serialization(Thread *t, const Value *args, Value *result) {
    const Class *made = mirror_class(args[0].ref);
    const Method *constructor = reflect_to_method(args[1].ref);
    if (made->access & (ACC_ABSTRACT | ACC_INTERFACE) || !class_is_subtype(made, GET(constructor->owner)) ||
        constructor->arg_count > 1)
        return replacement_decline(t, args, result);
    return return_constructor_accessor(t, made, args[1], result);
}

/* Declines the running call, once the accessor has at `offset` the handle that the bytecode of `factory` gives one. */
static bool decline_with_handle(Thread *t, const Value *args, uint32_t offset, const Method *factory, Ref executable,
                                Value *result) {
    Ref *slot = object_field(args[0].ref, offset);
    if (!*slot) {
        Value full;
        if (!call_direct(t, replacement_original(factory), ARGS({.ref = executable}, {.i = false}), &full))
            return false;
        ref_store(slot, *(Ref *)object_field(full.ref, offset));
    }
    return replacement_hand_over(t, args, result);
}

/* For a call that can be made. NULL until the accessor is worth one, or with an exception pending. `calls` may lose
 * counts in a race, and two threads may each make an adapter. The accessor holds an instance of the adapter's class, so
 * that compiled code can sample it as it does a receiver. */
static Method *adapter_for(Thread *t, Ref *instance, uint16_t *calls, Ref executable, Class *owner) {
    if (!*instance && *calls <= CALLS_WITHOUT_ADAPTER && ++*calls == CALLS_WITHOUT_ADAPTER) {
        const Method *made = adapter_of(t, ((const NativeFrame *)t->top_frame)->method, executable, owner);
        const Ref fresh = made ? object_new(t, GET(made->owner)) : 0;
        if (fresh) ref_store(instance, fresh);
    }
    return t->exception || !*instance ? NULL : GET(object_class(*instance)->methods);
}
#define ADAPTER_FOR(t, accessor, class_name, executable, owner)                                                       \
    adapter_for(t, &FIELD(Ref, accessor, class_name, "vmAdapter"), &FIELD(uint16_t, accessor, class_name, "vmCalls"), \
                executable, owner)

static bool box_result(Thread *t, const Method *method, Value *result) {
    const Value returned = *result;
    *result = (Value){0};
    return box_value_shared(t, method->return_type, returned, &result->ref);
}

/* (this, receiver, arguments). The library has checked the receiver and the number of arguments. */
bool accessor_invoke(Thread *t, const Value *args, Value *result) {
    const Ref executable = FIELD(Ref, args[0].ref, METHOD_ACCESSOR, "vmMethod");
    if (!executable) return replacement_hand_over(t, args, result);
    Method *method = reflect_to_method(executable);
    const bool has_receiver = method_has_receiver(method);
    Value values[method->arg_count + 1];
    values[0] = args[1];
    if (!reflect_convert_arguments(NULL, executable, args[2].ref, values + has_receiver))
        return decline_with_handle(t, args, FIELD_OFFSET(METHOD_ACCESSOR, "target"),
                                   KNOWN_METHOD(t, ACCESSOR_FACTORY, "newMethodAccessor",
                                                "(" METHOD_TYPE "Z)Ljdk/internal/reflect/MethodAccessorImpl;"),
                                   executable, result);
    Method *adapter = ADAPTER_FOR(t, args[0].ref, METHOD_ACCESSOR, executable, GET(method->owner));
    if (adapter) return replacement_hand_to(t, adapter, args, result);
    Method *callee = t->exception ? NULL : call_prepare(t, method, values);
    return callee && call_unrooted(t, callee, values, result) && box_result(t, method, result);
}

/* (this, arguments) */
bool accessor_construct(Thread *t, const Value *args, Value *result) {
    const Ref executable = FIELD(Ref, args[0].ref, CONSTRUCTOR_ACCESSOR, "vmConstructor");
    if (!executable) return replacement_hand_over(t, args, result);
    Method *constructor = reflect_to_method(executable);
    Value values[constructor->arg_count];
    if (!reflect_convert_arguments(NULL, executable, args[1].ref, values + 1))
        return decline_with_handle(
            t, args, FIELD_OFFSET(CONSTRUCTOR_ACCESSOR, "target"),
            KNOWN_METHOD(t, ACCESSOR_FACTORY, "newConstructorAccessor", "(" CONSTRUCTOR_TYPE TO_CONSTRUCTOR_ACCESSOR),
            executable, result);
    Class *made = mirror_class(FIELD(Ref, args[0].ref, CONSTRUCTOR_ACCESSOR, "vmMadeClass"));
    Method *adapter = ADAPTER_FOR(t, args[0].ref, CONSTRUCTOR_ACCESSOR, executable, made);
    if (adapter) return replacement_hand_to(t, adapter, args, result);
    if (t->exception || !return_object(result, reflect_allocate_instance(t, made))) return false;
    /* The instance takes the place of the spent arguments, where it stays with the frame. */
    ((Value *)args)[1] = values[0] = *result;
    return call_unrooted(t, constructor, values, &(Value){0});
}

/* A library that does not run reflection on method handles calls the natives below. Their adapters are kept with the
 * Method or Constructor, which is all that they get of the accessor. */

static bool suits(const Method *method, Ref executable, Ref receiver, Ref arguments) {
    Value values[method->arg_count + 1];
    const bool needs_receiver = method_has_receiver(method) && GET(method->name) != SYMBOL("<init>");
    return (!needs_receiver || (receiver && class_is_subtype(object_class(receiver), GET(method->owner)))) &&
           reflect_convert_arguments(NULL, executable, arguments, values);
}

static bool call_natively_or_adapted(Thread *t, NativeFunction *native, const Value *args, Ref arguments,
                                     Value *result) {
    const Ref executable = args[0].ref;
    const Method *method = reflect_to_method(executable);
    Class *owner = GET(method->owner);
    Method *adapter = class_status(owner) == CLASS_INITIALIZED && !method_is_polymorphic(method)
                          ? ADAPTER_FOR(t, executable, "java/lang/reflect/Executable", executable, owner)
                          : NULL;
    if (adapter && suits(method, executable, args[1].ref, arguments))
        return replacement_hand_to(t, adapter, args, result);
    return !t->exception && native(t, args, result);
}

/* (Method, receiver, arguments) */
NATIVE(invoke_natively, "jdk/internal/reflect/NativeMethodAccessorImpl.invoke0") {
    return call_natively_or_adapted(t, reflect_invoke, args, args[2].ref, result);
}

/* (Constructor, arguments) */
NATIVE(construct_natively, "jdk/internal/reflect/NativeConstructorAccessorImpl.newInstance0") {
    return call_natively_or_adapted(t, reflect_construct, args, args[1].ref, result);
}

bool accessor_is_call(const Method *native) {
    const void *function = method_substitute(native).function;
    return function == accessor_invoke || function == accessor_construct;
}

bool accessor_finish_call(Thread *t, const Method *native, const Value *args, Value *result) {
    if (method_substitute(native).function == accessor_invoke)
        return box_result(t, reflect_to_method(FIELD(Ref, args[0].ref, METHOD_ACCESSOR, "vmMethod")), result);
    result->j = args[1].ref;
    return true;
}
