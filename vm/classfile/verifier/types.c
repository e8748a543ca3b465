/* Verification types: making them, and how they relate (JVMS 4.10.1.2, 4.10.2.2). */
#include "hierarchy.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/verifier/internal.h"

VType vtype_of_letter(char letter) {
    switch (letter) {
    case TYPE_LONG: return VT_LONG;
    case TYPE_FLOAT: return VT_FLOAT;
    case TYPE_DOUBLE: return VT_DOUBLE;
    case TYPE_VOID: return VT_VOID;
    default: return VT_INT;
    }
}

static VType type_between(Verifier *v, const char *start, const char *end) {
    if (*start == 'L') return vtype_named(symbol_intern_for(&v->symbols, start + 1, (size_t)(end - start - 2)));
    return *start == '[' ? vtype_named(symbol_intern_for(&v->symbols, start, (size_t)(end - start)))
                         : vtype_of_letter(*start);
}

VType vtype_of_class(const Verifier *v, uint16_t pool_index) {
    return pool_index == v->cls->this_index ? v->this_type : vtype_named(pool_symbol(v->cls, pool_index));
}

VType vtype_component(Verifier *v, VType array) {
    const Symbol *name = vtype_name(array);
    return type_between(v, name->text + 1, name->text + name->length);
}

VType vtype_array_of(Verifier *v, VType named) {
    const Symbol *name = vtype_name(named);
    if (strspn(name->text, "[") >= MAX_ARRAY_DIMENSIONS || name->length + strlen("[L;") > SYMBOL_MAX_LENGTH)
        return VT_TOP;
    char *text = memory_format(vtype_is_array(named) ? "[%s" : "[L%s;", name->text);
    const VType array = vtype_named(symbol_of_for(&v->symbols, text));
    free(text);
    return array;
}

const Signature *signature_parse(Verifier *v, const Symbol *descriptor) {
    ASSERT(descriptor, "a member without a descriptor");
    const bool is_method = descriptor->text[0] == '(';
    const size_t count = is_method ? (size_t)descriptor_parameter_count(descriptor) : 0;
    Signature *signature = arena_allocate(&v->class_arena, sizeof *signature + count * sizeof(VType));
    const char *type = descriptor->text + is_method;
    while (signature->count < count) {
        const char *end = descriptor_skip(type);
        const VType parameter = type_between(v, type, end);
        signature->parameters[signature->count++] = parameter;
        signature->slots += 1 + vtype_is_wide(parameter);
        type = end;
    }
    signature->result = type_between(v, type + is_method, descriptor->text + descriptor->length);
    return signature;
}

const Signature *signature_of_member(Verifier *v, uint16_t pool_index) {
    const uint16_t index = pool_entry(v->cls, pool_entry(v->cls, pool_index)->second)->second;
    if (!v->signatures[index]) v->signatures[index] = signature_parse(v, pool_symbol(v->cls, index));
    return v->signatures[index];
}

const Class *verifier_superclass_named(const Verifier *v, VType type) {
    const Class *super = GET(v->cls->super);
    while (super && super->name.offset != type) super = GET(super->super);
    return super;
}

static const Class *load(Verifier *v, VType type) {
    if (type == v->this_type) return class_identity(v->cls);
    const Class *cls = v->class_is_missing ? NULL : v->find(v->context, vtype_name(type));
    if (!cls) v->class_is_missing = true;
    return cls;
}

static bool holds_references(VType type) {
    return vtype_is_array(type) && type_of_letter(vtype_name(type)->text[1]) == TYPE_REF;
}

static bool is_array_interface(VType type) {
    return type == VTYPE_OF("java/lang/Cloneable") || type == VTYPE_OF("java/io/Serializable");
}

/* Any class may be assigned to an interface: the check is left to invokeinterface. */
bool vtype_is_assignable_slow(Verifier *v, VType from, VType to) {
    if (!vtype_is_named(to) || !vtype_is_initialized(from)) return false;
    if (from == VT_NULL || to == VT_OBJECT) return true;
    if (vtype_is_array(to))
        return holds_references(from) && holds_references(to) &&
               vtype_is_assignable(v, vtype_component(v, from), vtype_component(v, to));
    if (v->infers && holds_references(from)) return is_array_interface(to);
    const Class *target = load(v, to);
    if (!target) return false;
    if (vtype_is_array(from)) return v->infers ? class_is_interface(target) : is_array_interface(to);
    if (class_is_interface(target)) return true;
    const Class *cls = load(v, from);
    return cls && class_is_subtype(cls, target);
}

static VType common_superclass(Verifier *v, VType a, VType b) {
    const Class *first = load(v, a);
    if (first && class_is_interface(first)) return VT_OBJECT;
    const Class *second = load(v, b);
    if (!first || !second) return VT_TOP;
    while (first && !class_is_subtype(second, first)) first = GET(first->super);
    return first == class_identity(v->cls) ? v->this_type : first ? vtype_named(GET(first->name)) : VT_OBJECT;
}

VType vtype_merge(Verifier *v, VType a, VType b) {
    if (a == b) return a;
    if (!vtype_is_initialized(a) || !vtype_is_initialized(b)) return VT_TOP;
    if (a == VT_NULL || b == VT_NULL) return a == VT_NULL ? b : a;
    if (holds_references(a) && holds_references(b)) {
        const VType component = vtype_merge(v, vtype_component(v, a), vtype_component(v, b));
        return component ? vtype_array_of(v, component) : VT_TOP;
    }
    if (a == VT_OBJECT || vtype_is_array(a) || holds_references(b)) return VT_OBJECT;
    /* The result needs no class, but a missing one is an error on HotSpot. */
    if (b == VT_OBJECT || vtype_is_array(b)) return load(v, a) ? VT_OBJECT : VT_TOP;
    return common_superclass(v, a, b);
}
