/* The accessors of Field. See accessors.h. Each type of field has a class, whose other methods all lead to one getter
 * and one setter. */
#include "hierarchy.h"
#include "vm/core/dependency.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/reflect/accessors.h"
#include "vm/jdk/reflect/reflect.h"

#define ACCESSOR_OF(name) "jdk/internal/reflect/MethodHandle" name "FieldAccessorImpl"
#define ACCESSOR ACCESSOR_OF("")
#define FIELD_TYPE "Ljava/lang/reflect/Field;"

enum { IS_READ_ONLY = 1 }; /* In fieldFlags. */

static Method *accessor_constructor(Thread *t, JavaType type) {
#define AS_CASE(field_type, keyword, Name, Box, ...) \
    case field_type: return KNOWN_METHOD(t, ACCESSOR_OF(#Box), "<init>", "(" FIELD_TYPE HANDLE_TYPE HANDLE_TYPE "ZZ)V");
    switch (type) {
        FIELD_TYPES(AS_CASE)
    default: fatal("a field has type %d", type);
    }
}

static Class *type_of_field(Ref reflected) {
    return mirror_class(FIELD(Ref, reflected, "java/lang/reflect/Field", "type"));
}

/* Lets compiled code access the field, where that takes neither initializing a class nor invalidating code. */
static void open_to_compiler(Ref accessor, Ref reflected, bool is_writable) {
    const Field *field = reflect_to_field(reflected);
    if (field->access & ACC_STATIC && class_status(GET(field->owner)) != CLASS_INITIALIZED) return;
    FIELD(uint32_t, accessor, ACCESSOR, "vmReadable") = space_offset(field);
    if (!is_writable || field_is_constant(field)) return;
    FIELD(uint32_t, accessor, ACCESSOR, "vmWritable") = space_offset(field);
    FIELD(uint32_t, accessor, ACCESSOR, "vmType") = space_offset(type_of_field(reflected));
}

/* (Field, is read-only) */
bool accessor_for_field(Thread *t, const Value *args, Value *result) {
    const Field *field = reflect_to_field(args[0].ref);
    const Value none = {.ref = 0}, is_static = {.i = (field->access & ACC_STATIC) != 0};
    if (!accessor_initialize_class(t, GET(field->owner)) ||
        !return_object(
            result, call_new(t, accessor_constructor(t, field->type), ARGS(args[0], none, none, args[1], is_static))))
        return false;
    open_to_compiler(result->ref, args[0].ref, !args[1].i);
    return true;
}

static Ref reflected_field(Ref accessor) {
    return FIELD(Ref, accessor, "jdk/internal/reflect/FieldAccessorImpl", "field");
}
static bool is_read_only(Ref accessor) { return FIELD(int32_t, accessor, ACCESSOR, "fieldFlags") & IS_READ_ONLY; }

static bool decline_with_handles(Thread *t, const Value *args, Value *result) {
    const Ref accessor = args[0].ref;
    if (!FIELD(Ref, accessor, ACCESSOR, "getter")) {
        const Method *factory = KNOWN_METHOD(t, ACCESSOR_FACTORY, "newFieldAccessor",
                                             "(" FIELD_TYPE "Z)Ljdk/internal/reflect/FieldAccessorImpl;");
        Value full;
        if (!call_direct(t, replacement_original(factory),
                         ARGS({.ref = reflected_field(accessor)}, {.i = is_read_only(accessor)}), &full))
            return false;
        SET_REF_FIELD(accessor, ACCESSOR, "setter", FIELD(Ref, full.ref, ACCESSOR, "setter"));
        SET_REF_FIELD(accessor, ACCESSOR, "getter", FIELD(Ref, full.ref, ACCESSOR, "getter"));
    }
    return replacement_decline(t, args, result);
}

/* NULL if `object` has no such field, or with an exception pending. */
static void *address_in(Thread *t, const Field *field, Ref object) {
    Class *owner = GET(field->owner);
    if (field->access & ACC_STATIC) return class_initialize(t, owner) ? field_static_address(field) : NULL;
    return object && class_is_subtype(object_class(object), owner) ? object_field(object, field->offset) : NULL;
}

/* (this, object) */
bool accessor_get(Thread *t, const Value *args, Value *result) {
    const Field *field = reflect_to_field(reflected_field(args[0].ref));
    const void *address = address_in(t, field, args[1].ref);
    if (!address) return !t->exception && decline_with_handles(t, args, result);
    *result = value_load(address, field->type);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return true;
}

static bool fits(Ref reflected, Value value) {
    const Class *type = type_of_field(reflected);
    return class_is_primitive(type) || !value.ref || class_is_subtype(object_class(value.ref), type);
}

/* (this, object, value) */
bool accessor_set(Thread *t, const Value *args, Value *result) {
    if (is_read_only(args[0].ref)) return replacement_decline(t, args, result);
    const Ref reflected = reflected_field(args[0].ref);
    const Field *field = reflect_to_field(reflected);
    void *address = fits(reflected, args[2]) ? address_in(t, field, args[1].ref) : NULL;
    if (!address) return !t->exception && decline_with_handles(t, args, result);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    value_store(address, field->type, args[2]);
    if (field->access & ACC_VOLATILE) __atomic_thread_fence(__ATOMIC_SEQ_CST);
    field_note_write(t, field);
    return true;
}
