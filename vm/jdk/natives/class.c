/* The natives of Class that ask about the class itself. Its members are in reflect.c, its relatives in nesting.c,
 * and the quickest questions are intrinsics. */
#include "hierarchy.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/results.h"

#define CLASS "java/lang/Class"

NATIVE(is_assignable_from, CLASS ".isAssignableFrom") {
    if (!args[1].ref) return throw_null_pointer(t);
    const Class *target = mirror_class(args[0].ref), *source = mirror_class(args[1].ref);
    result->i =
        class_is_primitive(target) || class_is_primitive(source) ? source == target : class_is_subtype(source, target);
    return true;
}

NATIVE(init_class_name, CLASS ".initClassName") {
    return return_object(result, class_name_string(t, mirror_class(args[0].ref)));
}

NATIVE(get_interfaces, CLASS ".getInterfaces0") {
    const Class *cls = mirror_class(args[0].ref);
    const int count = class_is_array(cls) ? cls->itable_count : cls->interface_count;
    const Ref interfaces = class_array_new(t, count);
    for (int i = 0; interfaces && i < count; i++) array_store_ref(interfaces, i, class_mirror(class_interface(cls, i)));
    return return_object(result, interfaces);
}

NATIVE(get_signers, CLASS ".getSigners") {
    const Ref signers = FIELD(Ref, args[0].ref, CLASS, "signers");
    return !signers || return_object(result, object_clone(t, signers));
}

NATIVE(set_signers, CLASS ".setSigners") {
    const Class *cls = mirror_class(args[0].ref);
    if (!class_is_array(cls) && !class_is_primitive(cls)) SET_REF_FIELD(args[0].ref, CLASS, "signers", args[1].ref);
    return true;
}

NATIVE(get_primitive_class, CLASS ".getPrimitiveClass") {
    if (!args[0].ref) return throw_null_pointer(t);
    LOCAL_SYMBOLS(held);
    const Symbol *name = string_to_symbol(&held, args[0].ref);
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++) {
        Class *cls = class_primitive(primitive_infos[i].type);
        if (name == GET(cls->name)) return return_class(result, cls);
    }
    return throw_new(t, EXC_CLASS_NOT_FOUND, "%s", name ? name->text : "");
}

NATIVE_ALIAS(native_nothing, "java/io/ObjectStreamClass.initNative");

/* The library's own version looks <clinit> up through JNI, which initializes the class. */
NATIVE(has_static_initializer, "java/io/ObjectStreamClass.hasStaticInitializer") {
    Class *cls = mirror_class(args[0].ref);
    result->i = GET(cls->initializer) != NULL;
    return class_initialize(t, cls);
}
