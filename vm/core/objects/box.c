#include "vm/core/objects/box.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/threads/call.h"

const char *box_class_name(JavaType type) {
    switch (type) {
#define AS_CASE(primitive, java_name, box_name) \
    case primitive: return box_name;
        PRIMITIVE_TYPES(AS_CASE)
#undef AS_CASE
    default: return NULL;
    }
}

static Class *box_class(Thread *t, JavaType type) {
    switch (type) {
#define AS_CASE(primitive, java_name, box_name) \
    case primitive: return KNOWN_CLASS(t, box_name);
        PRIMITIVE_TYPES(AS_CASE)
#undef AS_CASE
    default: fatal("type %d has no box", type);
    }
}

static void *value_address(Ref box, JavaType type) {
    static uint32_t offsets['Z' + 1];
    if (!offsets[type]) offsets[type] = known_field(box_class_name(type), "value")->offset;
    return object_field(box, offsets[type]);
}

bool box_value(Thread *t, JavaType type, Value value, Ref *box) {
    if (type == TYPE_REF || type == TYPE_VOID) {
        *box = type == TYPE_REF ? value.ref : 0;
        return true;
    }
    Class *cls = box_class(t, type);
    if (!cls || !class_initialize(t, cls) || !(*box = object_new(t, cls))) return false;
    value_store(value_address(*box, type), type, value);
    return true;
}

static Method *value_of_method(Thread *t, JavaType type) {
    static Method *methods['Z' + 1];
    if (methods[type]) return methods[type];
    char *descriptor = memory_format("(%c)L%s;", type, box_class_name(type));
    methods[type] = known_method(t, box_class_name(type), "valueOf", descriptor);
    free(descriptor);
    return methods[type];
}

bool box_value_shared(Thread *t, JavaType type, Value value, Ref *box) {
    if (type == TYPE_REF || type == TYPE_VOID) return box_value(t, type, value, box);
    if (!call_direct(t, value_of_method(t, type), &value, &value)) return false;
    *box = value.ref;
    return true;
}

/* Only the JDK may define classes in java.lang, so the name is proof enough, and nothing has to be loaded. */
static JavaType boxed_type(const Class *cls) {
    const Symbol *name = GET(cls->name);
#define AS_TEST(primitive, java_name, box_name) \
    if (primitive != TYPE_VOID && name == SYMBOL(box_name)) return primitive;
    PRIMITIVE_TYPES(AS_TEST)
#undef AS_TEST
    return TYPE_NONE;
}

JavaType unbox_value(Ref box, Value *value) {
    const JavaType type = box ? boxed_type(object_class(box)) : TYPE_NONE;
    if (type != TYPE_NONE) *value = value_load(value_address(box, type), type);
    return type;
}

/* A type widens to those of a higher rank. Nothing widens to char, and 0 is for types that are not numeric. */
static int widening_rank(JavaType type) {
    switch (type) {
    case TYPE_BYTE: return 1;
    case TYPE_SHORT:
    case TYPE_CHAR: return 2;
    case TYPE_INT: return 3;
    case TYPE_LONG: return 4;
    case TYPE_FLOAT: return 5;
    case TYPE_DOUBLE: return 6;
    default: return 0;
    }
}

bool widen_value(JavaType from, JavaType to, Value *value) {
    if (from == to) return true;
    if (to == TYPE_CHAR || !widening_rank(from) || widening_rank(from) >= widening_rank(to)) return false;
    const int64_t integer = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_LONG) value->j = integer;
    if (to == TYPE_FLOAT) value->f = (float)integer;
    if (to == TYPE_DOUBLE) value->d = from == TYPE_FLOAT ? value->f : (double)integer;
    return true;
}
