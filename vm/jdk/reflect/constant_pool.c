/* jdk.internal.reflect.ConstantPool, through which Java reads annotations. Its handle on a pool is the Class object. */
#include "hierarchy.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/reflect/annotations.h"
#include "vm/jdk/reflect/reflect.h"

#define POOL "jdk/internal/reflect/ConstantPool"

enum {
    METHOD_TAGS = POOL_TAG_BIT(POOL_METHOD) | POOL_TAG_BIT(POOL_INTERFACE_METHOD),
    MEMBER_TAGS = METHOD_TAGS | POOL_TAG_BIT(POOL_FIELD),
    ANY_TAG = INT32_MAX,
};

bool reflect_check_constant(Thread *t, const Class *cls, int32_t index, uint32_t tags) {
    if (index < 0 || index >= cls->pool_count)
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Constant pool index out of bounds");
    return tags & POOL_TAG_BIT(pool_tag(cls, index)) ||
           throw_new(t, EXC_ILLEGAL_ARGUMENT, "Wrong type at constant pool index");
}

NATIVE(get_constant_pool, "java/lang/Class.getConstantPool") {
    const Class *cls = mirror_class(args[0].ref);
    if (class_is_array(cls) || class_is_primitive(cls)) return true;
    if (!return_object(result, instance_new(t, KNOWN_CLASS(t, POOL)))) return false;
    SET_REF_FIELD(result->ref, POOL, "constantPoolOop", args[0].ref);
    return true;
}

NATIVE(get_size, POOL ".getSize0") {
    result->i = (int32_t)annotations_pool_size(mirror_class(args[1].ref));
    return true;
}

/* A native that takes (this, handle, index). Its body sees the checked `index` into the pool of `cls`. */
#define POOL_NATIVE(function, name, tags)                                                                     \
    static bool function##_at(Thread *t, Class *cls, uint16_t index, Value *result);                          \
    NATIVE(function, POOL "." name) {                                                                         \
        int32_t index = args[2].i;                                                                            \
        Class *cls = annotations_pool_with(mirror_class(args[1].ref), &index);                                \
        return reflect_check_constant(t, cls, index, tags) && function##_at(t, cls, (uint16_t)index, result); \
    }                                                                                                         \
    static bool function##_at(__attribute__((unused)) Thread *t, Class *cls, uint16_t index, Value *result)

POOL_NATIVE(get_tag, "getTagAt0", ANY_TAG) {
    result->i = pool_tag(cls, index);
    return true;
}

POOL_NATIVE(get_int, "getIntAt0", POOL_TAG_BIT(POOL_INTEGER)) { return resolve_constant(t, cls, index, result); }
POOL_NATIVE(get_long, "getLongAt0", POOL_TAG_BIT(POOL_LONG)) { return resolve_constant(t, cls, index, result); }
POOL_NATIVE(get_float, "getFloatAt0", POOL_TAG_BIT(POOL_FLOAT)) { return resolve_constant(t, cls, index, result); }
POOL_NATIVE(get_double, "getDoubleAt0", POOL_TAG_BIT(POOL_DOUBLE)) { return resolve_constant(t, cls, index, result); }
POOL_NATIVE(get_string, "getStringAt0", POOL_TAG_BIT(POOL_STRING)) { return resolve_constant(t, cls, index, result); }
POOL_NATIVE(get_class, "getClassAt0", POOL_TAG_BIT(POOL_CLASS)) { return resolve_constant(t, cls, index, result); }

POOL_NATIVE(get_utf8, "getUTF8At0", POOL_TAG_BIT(POOL_UTF8)) {
    const Symbol *text = pool_symbol(cls, index);
    return return_object(result, string_from_utf8(t, text->text, text->length));
}

static Class *class_if_loaded(Class *cls, uint16_t index) {
    Class *named = resolve_class(NULL, cls, index);
    return named && !class_is_frozen(named) ? named : NULL;
}

POOL_NATIVE(get_loaded_class, "getClassAtIfLoaded0", POOL_TAG_BIT(POOL_CLASS)) {
    return_class(result, class_if_loaded(cls, index));
    return true;
}

POOL_NATIVE(get_method, "getMethodAt0", METHOD_TAGS) {
    const Class *named = resolve_class(t, cls, pool_entry(cls, index)->first);
    if (!named) return false;
    const Method *method = class_find_method(named, pool_member_name(cls, index), pool_member_descriptor(cls, index));
    if (!method) return throw_new(t, "java/lang/RuntimeException", "Unable to look up method in target class");
    return return_object(result, reflect_from_method(t, method));
}

POOL_NATIVE(get_field, "getFieldAt0", POOL_TAG_BIT(POOL_FIELD)) {
    const Class *named = resolve_class(t, cls, pool_entry(cls, index)->first);
    if (!named) return false;
    const Field *field = class_find_field(named, pool_member_name(cls, index), pool_member_descriptor(cls, index));
    if (!field) return throw_new(t, "java/lang/RuntimeException", "Unable to look up field in target class");
    return return_object(result, reflect_from_field(t, field));
}

POOL_NATIVE(get_loaded_method, "getMethodAtIfLoaded0", METHOD_TAGS) {
    return !class_if_loaded(cls, pool_entry(cls, index)->first) || get_method_at(t, cls, index, result);
}

POOL_NATIVE(get_loaded_field, "getFieldAtIfLoaded0", POOL_TAG_BIT(POOL_FIELD)) {
    return !class_if_loaded(cls, pool_entry(cls, index)->first) || get_field_at(t, cls, index, result);
}

POOL_NATIVE(get_class_index, "getClassRefIndexAt0", MEMBER_TAGS) {
    result->i = pool_entry(cls, index)->first;
    return true;
}

POOL_NATIVE(get_name_and_type_index, "getNameAndTypeRefIndexAt0", MEMBER_TAGS | POOL_TAG_BIT(POOL_INVOKE_DYNAMIC)) {
    result->i = pool_entry(cls, index)->second;
    return true;
}

/* A String[] of the texts of some Class and Utf8 constants. */
static bool return_texts(Thread *t, const Class *cls, const uint16_t *indexes, int32_t count, Value *result) {
    const Ref texts = string_array_new(t, count);
    for (int32_t i = 0; texts && i < count; i++)
        if (!set_made_element(texts, i, string_of_symbol(t, pool_symbol(cls, indexes[i])))) return false;
    return return_object(result, texts);
}

POOL_NATIVE(get_member_info, "getMemberRefInfoAt0", MEMBER_TAGS) {
    const PoolEntry *member = pool_entry(cls, index), *name_and_type = pool_entry(cls, member->second);
    return return_texts(t, cls, (uint16_t[]){member->first, name_and_type->first, name_and_type->second}, 3, result);
}

POOL_NATIVE(get_name_and_type_info, "getNameAndTypeRefInfoAt0", POOL_TAG_BIT(POOL_NAME_AND_TYPE)) {
    const PoolEntry *name_and_type = pool_entry(cls, index);
    return return_texts(t, cls, (uint16_t[]){name_and_type->first, name_and_type->second}, 2, result);
}
