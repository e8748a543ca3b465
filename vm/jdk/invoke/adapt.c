#include "vm/jdk/invoke/adapt.h"
#include "hierarchy.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/box.h"
#include <stdio.h>

static bool is_reference(const char *type) { return type_of_letter(*type) == TYPE_REF; }

/* TYPE_NONE if `type` is no box. */
static JavaType unboxed_type(const char *type) {
    for (const PrimitiveInfo *info = primitive_infos; info < primitive_infos + PRIMITIVE_TYPE_COUNT; info++)
        if (info->type != TYPE_VOID && type_equals(type, info->box_descriptor)) return info->type;
    return TYPE_NONE;
}

bool adapt_is_subtype(const Site *site, const char *type, const char *supertype) {
    if (type_equals(type, supertype)) return true;
    if (!is_reference(type) || !is_reference(supertype)) return false;
    if (type_equals(supertype, OBJECT_TYPE)) return true;
    Loader *loader = GET(site->host->loader);
    const Class *cls = class_load_descriptor(site->t, loader, type);
    const Class *super = cls ? class_load_descriptor(site->t, loader, supertype) : NULL;
    return super && class_is_subtype(cls, super);
}

bool adapt_allows(const Site *site, const char *from, const char *to) {
    if (*from == TYPE_VOID || *to == TYPE_VOID) return *from == *to;
    if (is_reference(to))
        return adapt_is_subtype(site, is_reference(from) ? from : primitive_info(*from)->box_descriptor, to);
    const JavaType primitive = is_reference(from) ? unboxed_type(from) : (JavaType)*from;
    return primitive && type_widens_to(primitive, *to);
}

bool adapt_allows_result(const Site *site, const char *from, const char *to) {
    if (*to == TYPE_VOID) return true;
    if (is_reference(from) && (is_reference(to) || !unboxed_type(from))) return true;
    return adapt_allows(site, from, to);
}

void adapt_emit_cast(Assembler *a, const char *from, const char *to) {
    if (is_reference(to) && !type_equals(from, to) && !type_equals(to, OBJECT_TYPE))
        asm_pool_op(a, OP_checkcast, asm_class_of_type(a, to));
}

void adapt_emit_box(Assembler *a, JavaType type) {
    if (type == TYPE_REF) return;
    char descriptor[32];
    snprintf(descriptor, sizeof descriptor, "(%c)%s", type, primitive_info(type)->box_descriptor);
    asm_call(a, OP_invokestatic, box_class_name(type), "valueOf", descriptor);
}

static void emit_widening(Assembler *a, JavaType from, JavaType to) {
    if (from == to) return;
    if (to == TYPE_LONG) asm_op(a, OP_i2l);
    if (to == TYPE_FLOAT) asm_op(a, from == TYPE_LONG ? OP_l2f : OP_i2f);
    if (to == TYPE_DOUBLE) asm_op(a, from == TYPE_FLOAT ? OP_f2d : from == TYPE_LONG ? OP_l2d : OP_i2d);
}

static void emit_value_call(Assembler *a, const char *box_type, JavaType type) {
    char name[16];
    snprintf(name, sizeof name, "%sValue", primitive_info(type)->keyword);
    asm_invoke(a, OP_invokevirtual, asm_method(a, asm_class_of_type(a, box_type), name, (char[]){'(', ')', type, 0}));
}

static void emit_unboxing(Assembler *a, const char *from, JavaType to) {
    const JavaType boxed = unboxed_type(from);
    if (boxed) {
        emit_value_call(a, from, boxed);
        emit_widening(a, boxed, to);
        return;
    }
    const char *box_type =
        to == TYPE_BOOLEAN || to == TYPE_CHAR ? primitive_info(to)->box_descriptor : "Ljava/lang/Number;";
    adapt_emit_cast(a, from, box_type);
    emit_value_call(a, box_type, to);
}

void adapt_emit(Assembler *a, const char *from, const char *to) {
    if (*to == TYPE_VOID)
        asm_discard(a, type_of_letter(*from));
    else if (is_reference(to))
        adapt_emit_box(a, type_of_letter(*from));
    else if (is_reference(from))
        emit_unboxing(a, from, *to);
    else
        emit_widening(a, *from, *to);
}
