#include "vm/jdk/invoke/upcall.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/jdk/invoke/member_name.h"
#include "vm/jdk/invoke/site.h"
#include "vm/options/release.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives"
#define CLASS_TYPE "Ljava/lang/Class;"
#define BOOTSTRAP_PARAMETERS(index) "(" OBJECT_TYPE index OBJECT_TYPE OBJECT_TYPE OBJECT_TYPE OBJECT_TYPE
#define BOOTSTRAP_CALL(t, name, rest) \
    KNOWN_METHOD(t, NATIVES, name,    \
                 vm_release->bootstraps_take_index ? BOOTSTRAP_PARAMETERS("I") rest : BOOTSTRAP_PARAMETERS("") rest)
#define TO_MEMBER_NAME "[" OBJECT_TYPE ")L" MEMBER_NAME ";"

static Ref call_for_object(Thread *t, Method *method, const Value *args) {
    Value result;
    return call_direct(t, method, args, &result) ? result.ref : 0;
}

static Ref new_objects(Thread *t, int32_t length) {
    return array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), length);
}

static Ref mirror_of_type(Thread *t, const Class *from, const char *type) {
    const Class *cls = site_resolve_type(t, from, type);
    return cls ? class_mirror(cls) : 0;
}

Ref upcall_method_type(Thread *t, const Class *from, const Symbol *descriptor) {
    const int32_t count = descriptor_parameter_count(descriptor);
    const Ref parameters = array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Class;"), count);
    if (!parameters) return 0;
    const char *type = descriptor->text + 1;
    for (int32_t i = 0; i < count; i++, type = descriptor_skip(type)) {
        const Ref mirror = mirror_of_type(t, from, type);
        if (!mirror) return 0;
        array_store_ref(parameters, i, mirror);
    }
    const Ref result = mirror_of_type(t, from, type + 1);
    if (!result) return 0;
    return call_for_object(t,
                           KNOWN_METHOD(t, NATIVES, "findMethodHandleType",
                                        "(" CLASS_TYPE "[" CLASS_TYPE ")Ljava/lang/invoke/MethodType;"),
                           ARGS({.ref = result}, {.ref = parameters}));
}

/* The name of a constant that has a NameAndType, and its MethodType or Class. */
static bool name_and_type(Thread *t, const Class *from, uint16_t index, Value *name, Value *type) {
    const Symbol *descriptor = pool_member_descriptor(from, index);
    type->ref = descriptor->text[0] == '(' ? upcall_method_type(t, from, descriptor)
                                           : mirror_of_type(t, from, descriptor->text);
    name->ref = type->ref ? string_of_symbol(t, pool_member_name(from, index)) : 0;
    return name->ref;
}

/* JVMS 5.4.3.5: the member is resolved before the classes of its type, and its errors are not the library's. */
static bool resolve_handle_member(Thread *t, Class *from, Class *named, HandleKind kind, uint16_t index) {
    const Symbol *name = pool_member_name(from, index), *descriptor = pool_member_descriptor(from, index);
    if (!class_link(t, named)) return false;
    if (kind <= REF_PUT_STATIC) return resolve_named_field(t, named, name, descriptor);
    Method *method = resolve_named_method(t, from, named, name, descriptor);
    return method && resolve_check_method_kind(t, named, method, kind == REF_INVOKE_STATIC) &&
           (kind != REF_INVOKE_SPECIAL || select_special_with_body(t, from, named, method));
}

Ref upcall_method_handle(Thread *t, Class *from, uint16_t pool_index) {
    const PoolEntry *handle = pool_entry(from, pool_index);
    const uint16_t member = handle->second;
    Class *named = resolve_class(t, from, pool_entry(from, member)->first);
    if (!named) return 0;
    const PoolTag tag = pool_tag(from, member);
    if (tag != POOL_FIELD && class_is_interface(named) != (tag == POOL_INTERFACE_METHOD))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                         "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is "
                         "CONSTANT_%sMethodRef and should be CONSTANT_%sMethodRef",
                         CLASS_JAVA_NAME(named),
                         MEMBER_JAVA_NAME(NULL, pool_member_name(from, member), pool_member_descriptor(from, member)),
                         pool_index, tag == POOL_METHOD ? "" : "Interface", tag == POOL_METHOD ? "Interface" : "");
    Value args[5] = {{.ref = class_mirror(from)}, {.i = handle->first}, {.ref = class_mirror(named)}};
    if (!resolve_handle_member(t, from, named, handle->first, member) ||
        !name_and_type(t, from, member, &args[3], &args[4]))
        return 0;
    return call_for_object(t,
                           KNOWN_METHOD(t, NATIVES, "linkMethodHandleConstant",
                                        "(" CLASS_TYPE "I" CLASS_TYPE STRING_TYPE OBJECT_TYPE
                                        ")Ljava/lang/invoke/MethodHandle;"),
                           args);
}

/* The library takes null for no arguments, and an array for any number. */
static bool static_arguments(Thread *t, Class *from, BootstrapMethod bootstrap, Value *arguments) {
    arguments->ref = 0;
    if (bootstrap.argument_count == 0) return true;
    arguments->ref = new_objects(t, bootstrap.argument_count);
    if (!arguments->ref) return false;
    for (int i = 0; i < bootstrap.argument_count; i++) {
        const uint16_t index = bootstrap_argument(bootstrap, i);
        const JavaType type = resolve_constant_type(from, index);
        Value value;
        Ref box;
        if (!resolve_constant(t, from, index, &value) || !box_value(t, type, value, &box)) return false;
        array_store_ref(arguments->ref, i, box);
    }
    return true;
}

void upcall_wrap_exception(Thread *t) {
    if (!exception_is(t, "java/lang/Error")) throw_wrapped(t, "java/lang/BootstrapMethodError");
}

/* Calls linkCallSite, or linkDynamicConstant, which takes no `appendix_holder`. */
static Ref call_bootstrap(Thread *t, Method *link, Class *from, uint16_t pool_index, Ref appendix_holder) {
    const BootstrapMethod bootstrap = attributes_bootstrap_method(from, pool_entry(from, pool_index)->first);
    Value args[7] = {{.ref = class_mirror(from)}, {.i = pool_index}};
    Value *const rest = args + 1 + vm_release->bootstraps_take_index;
    rest[4].ref = appendix_holder;
    /* A constant that depends on itself ends in StackOverflowError (JVMS 5.4.3.6). */
    const bool resolved = link && thread_poll(t) && resolve_constant(t, from, bootstrap.handle_index, &rest[0]) &&
                          name_and_type(t, from, pool_index, &rest[1], &rest[2]) &&
                          static_arguments(t, from, bootstrap, &rest[3]);
    if (!resolved) upcall_wrap_exception(t);
    return resolved ? call_for_object(t, link, args) : 0;
}

bool upcall_dynamic_constant(Thread *t, Class *from, uint16_t pool_index, Ref *constant) {
    *constant = call_bootstrap(t, BOOTSTRAP_CALL(t, "linkDynamicConstant", ")" OBJECT_TYPE), from, pool_index, 0);
    return !t->exception;
}

static Ref link_call_site(Thread *t, const Method *linker, Ref appendix_holder) {
    return call_bootstrap(t, BOOTSTRAP_CALL(t, "linkCallSite", TO_MEMBER_NAME), GET(linker->owner), linker->pool_index,
                          appendix_holder);
}

static Ref link_polymorphic(Thread *t, const Method *linker, Ref appendix_holder) {
    const Class *from = GET(linker->owner);
    const Symbol *name = GET(linker->name);
    const bool is_handle_call =
        name == SYMBOL("invoke") || name == SYMBOL("invokeExact") || linker->access & ACC_STATIC;
    const Class *declaring =
        is_handle_call ? KNOWN_CLASS(t, "java/lang/invoke/MethodHandle") : KNOWN_CLASS(t, "java/lang/invoke/VarHandle");
    const Ref type = declaring ? upcall_method_type(t, from, GET(linker->descriptor)) : 0;
    const Ref name_string = type ? string_of_symbol(t, name) : 0;
    if (!name_string) return 0;
    return call_for_object(
        t, KNOWN_METHOD(t, NATIVES, "linkMethod", "(" CLASS_TYPE "I" CLASS_TYPE STRING_TYPE OBJECT_TYPE TO_MEMBER_NAME),
        ARGS({.ref = class_mirror(from)}, {.i = REF_INVOKE_VIRTUAL}, {.ref = class_mirror(declaring)},
             {.ref = name_string}, {.ref = type}, {.ref = appendix_holder}));
}

Method *upcall_link(Thread *t, const Method *linker, Ref *appendix) {
    const Ref holder = new_objects(t, 1);
    if (!holder) return NULL;
    const Ref member = (linker->kind == METHOD_CALL_SITE ? link_call_site : link_polymorphic)(t, linker, holder);
    *appendix = array_ref(holder, 0);
    return member ? member_name_method(member) : NULL;
}
