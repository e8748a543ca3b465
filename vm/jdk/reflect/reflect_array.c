/* The natives of java.lang.reflect.Array. */
#include "hierarchy.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/reflect/reflect.h"

#define ARRAY "java/lang/reflect/Array"

static JavaType element_type(Ref array) { return object_class(array)->element_type; }

static bool check_array(Thread *t, Ref array) {
    if (!array) return throw_null_pointer(t);
    return element_type(array) != TYPE_NONE || throw_new(t, EXC_ILLEGAL_ARGUMENT, "Argument is not an array");
}

static bool check_primitive_array(Thread *t, Ref array) {
    return check_array(t, array) && (element_type(array) != TYPE_REF ||
                                     throw_new(t, EXC_ILLEGAL_ARGUMENT, "Argument is not an array of primitive type"));
}

/* NULL with an exception pending. */
static void *element_at(Thread *t, Ref array, int32_t index) {
    if ((uint32_t)index < (uint32_t)array_length(array))
        return (char *)array_data(array) + (size_t)index * type_size(element_type(array));
    throw_without_message(t, EXC_ARRAY_INDEX);
    return NULL;
}

NATIVE(get_length, ARRAY ".getLength") {
    if (!check_array(t, args[0].ref)) return false;
    result->i = array_length(args[0].ref);
    return true;
}

NATIVE(get_object, ARRAY ".get") {
    const Ref array = args[0].ref;
    const void *element = check_array(t, array) ? element_at(t, array, args[1].i) : NULL;
    return element && box_value(t, element_type(array), value_load(element, element_type(array)), &result->ref);
}

static bool get_primitive(Thread *t, Ref array, int32_t index, JavaType type, Value *result) {
    const void *element = check_primitive_array(t, array) ? element_at(t, array, index) : NULL;
    if (!element) return false;
    *result = value_load(element, element_type(array));
    return reflect_widen(t, element_type(array), type, result);
}

static bool set_primitive(Thread *t, Ref array, int32_t index, JavaType type, Value value) {
    void *element = check_primitive_array(t, array) ? element_at(t, array, index) : NULL;
    if (!element || !reflect_widen(t, type, element_type(array), &value)) return false;
    value_store(element, element_type(array), value);
    return true;
}

NATIVE(set_object, ARRAY ".set") {
    const Ref array = args[0].ref, object = args[2].ref;
    if (!check_array(t, array)) return false;
    if (element_type(array) != TYPE_REF) {
        if (!object) return throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
        Value value = {0};
        const JavaType type = unbox_value(object, &value);
        return set_primitive(t, array, args[1].i, type, value);
    }
    Ref *element = element_at(t, array, args[1].i);
    if (!element) return false;
    if (object && !class_is_subtype(object_class(object), GET(object_class(array)->component)))
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "array element type mismatch");
    ref_store(element, object);
    return true;
}

#define PRIMITIVE_ACCESSORS(type, keyword, Name, ...)                                                         \
    NATIVE(get_##Name, ARRAY ".get" #Name) { return get_primitive(t, args[0].ref, args[1].i, type, result); } \
    NATIVE(set_##Name, ARRAY ".set" #Name) { return set_primitive(t, args[0].ref, args[1].i, type, args[2]); }

PRIMITIVE_TYPES(PRIMITIVE_ACCESSORS)

/* The class of an array with `dimensions` more than `component` has. */
static Class *array_class_of(Thread *t, Class *component, int32_t dimensions) {
    if (component->primitive_type == TYPE_VOID ||
        strspn(class_name(component), "[") + dimensions > MAX_ARRAY_DIMENSIONS) {
        throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
        return NULL;
    }
    while (component && dimensions-- > 0) component = class_array_of(t, component);
    return component;
}

NATIVE(new_array, ARRAY ".newArray") {
    if (!args[0].ref) return throw_null_pointer(t);
    return array_check_length(t, args[1].i) &&
           return_object(result, array_new(t, array_class_of(t, mirror_class(args[0].ref), 1), args[1].i));
}

NATIVE(new_multi_array, ARRAY ".multiNewArray") {
    if (!args[0].ref || !args[1].ref) return throw_null_pointer(t);
    const int32_t dimensions = array_length(args[1].ref);
    if (dimensions == 0 || dimensions > MAX_ARRAY_DIMENSIONS) return throw_without_message(t, EXC_ILLEGAL_ARGUMENT);
    int32_t lengths[MAX_ARRAY_DIMENSIONS];
    memcpy(lengths, array_data(args[1].ref), dimensions * sizeof *lengths);
    for (int32_t i = 0; i < dimensions; i++)
        if (!array_check_length(t, lengths[i])) return false;
    return return_object(
        result, array_new_multi(t, array_class_of(t, mirror_class(args[0].ref), dimensions), dimensions, lengths));
}
