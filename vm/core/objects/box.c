#include "vm/core/objects/box.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/threads/call.h"

static Class *box_class(Thread *t, JavaType type) {
    switch (type) {
#define AS_CASE(primitive, keyword, Name, Box, ...) \
    case primitive: return KNOWN_CLASS(t, "java/lang/" #Box);
        PRIMITIVE_TYPES(AS_CASE)
#undef AS_CASE
    default: fatal("type %d has no box", type);
    }
}

static void *value_address(Ref box, JavaType type) {
    switch (type) {
#define AS_CASE(primitive, keyword, Name, Box, ...) \
    case primitive: return object_field(box, FIELD_OFFSET("java/lang/" #Box, "value"));
        PRIMITIVE_TYPES(AS_CASE)
#undef AS_CASE
    default: fatal("type %d has no box", type);
    }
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
    Method *method = __atomic_load_n(&methods[type], __ATOMIC_ACQUIRE);
    if (method) return method;
    char *descriptor = memory_format("(%c)%s", type, primitive_info(type)->box_descriptor);
    method = known_method(t, box_class_name(type), "valueOf", descriptor);
    free(descriptor);
    __atomic_store_n(&methods[type], method, __ATOMIC_RELEASE);
    return method;
}

bool box_value_shared(Thread *t, JavaType type, Value value, Ref *box) {
    if (type == TYPE_REF || type == TYPE_VOID) return box_value(t, type, value, box);
    if (!call_direct(t, value_of_method(t, type), &value, &value)) return false;
    *box = value.ref;
    return true;
}

/* Only the JDK may define classes in java.lang, so the name is proof enough, and nothing has to be loaded. */
JavaType boxed_type(const Class *cls) {
    const Symbol *name = GET(cls->name);
#define AS_TEST(primitive, keyword, Name, Box, ...) \
    if (name == SYMBOL("java/lang/" #Box)) return primitive;
    PRIMITIVE_TYPES(AS_TEST)
#undef AS_TEST
    return TYPE_NONE;
}

JavaType unbox_value(Ref box, Value *value) {
    const JavaType type = box ? boxed_type(object_class(box)) : TYPE_NONE;
    if (type != TYPE_NONE) *value = value_load(value_address(box, type), type);
    return type;
}

bool widen_value(JavaType from, JavaType to, Value *value) {
    if (from == to) return true;
    if (!type_widens_to(from, to)) return false;
    const int64_t integer = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_LONG) value->j = integer;
    if (to == TYPE_FLOAT) value->f = (float)integer;
    if (to == TYPE_DOUBLE) value->d = from == TYPE_FLOAT ? value->f : (double)integer;
    return true;
}
