/* Calling methods and constructors through reflection. */
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/reflect/reflect.h"
#include "vm/options/release.h"

static bool throw_type_mismatch(Thread *t) { return throw_new(t, EXC_ILLEGAL_ARGUMENT, "argument type mismatch"); }

bool reflect_widen(Thread *t, JavaType from, JavaType to, Value *value) {
    return (from != TYPE_NONE && from != TYPE_REF && widen_value(from, to, value)) || throw_type_mismatch(t);
}

static bool unbox_argument(Thread *t, Ref box, JavaType to, Value *value) {
    if (!box) return throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
    return reflect_widen(t, unbox_value(box, value), to, value);
}

Ref reflect_allocate_instance(Thread *t, Class *cls) {
    if (class_is_primitive(cls))
        throw_without_message(t, "java/lang/InstantiationException");
    else if (class_is_array(cls) || cls->access & (ACC_INTERFACE | ACC_ABSTRACT))
        throw_new(t, "java/lang/InstantiationException", "%s", CLASS_JAVA_NAME(cls));
    else if (cls == object_class(class_mirror(cls)))
        throw_new(t, "java/lang/IllegalAccessException", "%s", CLASS_JAVA_NAME(cls));
    else
        return instance_new(t, cls);
    return 0;
}

bool reflect_convert_arguments(Thread *t, Ref executable, Ref given, Value *values) {
    const Ref types = reflect_parameter_types(executable);
    const int32_t count = array_length(types);
    if (count != (given ? array_length(given) : 0))
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "wrong number of arguments");
    for (int32_t i = 0; i < count; i++) {
        const Class *type = mirror_class(array_ref(types, i));
        const Ref argument = array_ref(given, i);
        values[i] = (Value){.ref = argument};
        if (class_is_primitive(type)) {
            if (!unbox_argument(t, argument, type->primitive_type, &values[i])) return false;
        } else if (argument && !class_is_subtype(object_class(argument), type)) {
            return throw_type_mismatch(t);
        }
    }
    return true;
}

static bool throw_from_target(Thread *t) { return throw_wrapped(t, "java/lang/reflect/InvocationTargetException"); }

static bool check_not_access_mode(Thread *t, const Method *method) {
    return !vm_release->refuses_reflected_access || !method_is_polymorphic(method) ||
           GET(GET(method->owner)->name) != SYMBOL("java/lang/invoke/VarHandle") ||
           throw_new(t, EXC_UNSUPPORTED, "VarHandle access mode methods cannot be invoked reflectively");
}

bool reflect_invoke(Thread *t, const Value *args, Value *result) {
    Method *method = reflect_to_method(args[0].ref);
    const bool has_receiver = !(method->access & ACC_STATIC);
    if (!class_initialize(t, GET(method->owner))) return false;
    if (has_receiver && !args[1].ref) return throw_null_pointer(t);
    if (has_receiver && !class_is_subtype(object_class(args[1].ref), GET(method->owner)))
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "object is not an instance of declaring class");
    Value values[method->arg_count + 1], returned = {0};
    values[0] = args[1];
    if (!reflect_convert_arguments(t, args[0].ref, args[2].ref, values + has_receiver)) return false;
    if (!check_not_access_mode(t, method) || !(has_receiver ? call_virtual : call_direct)(t, method, values, &returned))
        return throw_from_target(t);
    return box_value(t, method->return_type, returned, &result->ref);
}
NATIVE_ALIAS(reflect_invoke, "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor.invoke0");

bool reflect_construct(Thread *t, const Value *args, Value *result) {
    Method *constructor = reflect_to_method(args[0].ref);
    Value values[constructor->arg_count];
    if (!return_object(result, reflect_allocate_instance(t, GET(constructor->owner)))) return false;
    values[0] = *result;
    return reflect_convert_arguments(t, args[0].ref, args[1].ref, values + 1) &&
           (call_direct(t, constructor, values, NULL) || throw_from_target(t));
}
NATIVE_ALIAS(reflect_construct, "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor.newInstance0");

/* A call instruction gets a linker for its own descriptor, so only reflection and JNI run the declared methods. */
NATIVE(handle_invoke, "java/lang/invoke/MethodHandle.invoke") {
    return throw_new(t, EXC_UNSUPPORTED, "MethodHandle.invoke cannot be invoked reflectively");
}

NATIVE(handle_invoke_exact, "java/lang/invoke/MethodHandle.invokeExact") {
    return throw_new(t, EXC_UNSUPPORTED, "MethodHandle.invokeExact cannot be invoked reflectively");
}
