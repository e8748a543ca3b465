#include "vm/compiler/bounds.h"
#include <sys/param.h>

enum { DEEPEST_OPERAND = 3 };

Bounds bounds_of_type(JavaType type) {
    switch (type) {
    case TYPE_BOOLEAN: /* Unsafe can put any byte into one. */
    case TYPE_BYTE: return (Bounds){INT8_MIN, INT8_MAX};
    case TYPE_CHAR: return (Bounds){0, UINT16_MAX};
    case TYPE_SHORT: return (Bounds){INT16_MIN, INT16_MAX};
    case TYPE_LONG: return (Bounds){INT64_MIN, INT64_MAX};
    default: return (Bounds){INT32_MIN, INT32_MAX};
    }
}

static Bounds find(const Node *value, int depth);

static Bounds of_shift(const Node *shift, Bounds left, Bounds any) {
    const int64_t count = node_is_number(shift->inputs[1]) ? shift_count(shift) : -1;
    if (count <= 0) return shift->op != IR_SHL && left.least >= 0 ? (Bounds){0, left.most} : any;
    if (shift->op == IR_SHL)
        return left.least >= 0 && left.most <= any.most >> count ? (Bounds){0, left.most << count} : any;
    if (shift->op == IR_SHR || left.least >= 0) return (Bounds){left.least >> count, left.most >> count};
    return (Bounds){0, any.most >> (count - 1)};
}

static Bounds of_binary(const Node *value, int depth, Bounds any) {
    const Bounds left = find(value->inputs[0], depth), right = find(value->inputs[1], depth);
    Bounds sum;
    switch (value->op) {
    case IR_ADD:
        if (__builtin_add_overflow(left.least, right.least, &sum.least) ||
            __builtin_add_overflow(left.most, right.most, &sum.most))
            return any;
        return bounds_contain(any, sum) ? sum : any;
    case IR_SUB:
        if (__builtin_sub_overflow(left.least, right.most, &sum.least) ||
            __builtin_sub_overflow(left.most, right.least, &sum.most))
            return any;
        return bounds_contain(any, sum) ? sum : any;
    case IR_AND:
        if (left.least < 0 && right.least < 0) return any;
        return (Bounds){0, MIN(left.least < 0 ? any.most : left.most, right.least < 0 ? any.most : right.most)};
    case IR_OR:
    case IR_XOR:
        if (left.least < 0 || right.least < 0) return any;
        return (Bounds){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(left.most | right.most | 1)))};
    case IR_MIN: return (Bounds){MIN(left.least, right.least), MIN(left.most, right.most)};
    case IR_MAX: return (Bounds){MAX(left.least, right.least), MAX(left.most, right.most)};
    default: return of_shift(value, left, any);
    }
}

/* A conversion keeps a value that fits. Making a long of an int's bits keeps one that is not negative. */
static Bounds of_conversion(const Node *value, int depth, Bounds any) {
    const Node *input = value->inputs[0];
    const bool extends = value->op == IR_REINTERPRET;
    if (extends && input->type != TYPE_INT) return any;
    const Bounds all = extends ? (Bounds){0, UINT32_MAX} : bounds_of_type(value->value_type);
    if (type_is_float(input->type)) return all;
    const Bounds given = find(input, depth);
    return bounds_contain(all, given) ? given : all;
}

/* Bytecode may pass any int for a narrow parameter, so only loads and conversions prove a narrow type. */
static Bounds find(const Node *value, int depth) {
    if (node_is_number(value)) return (Bounds){value->bits, value->bits};
    Bounds any = bounds_of_type(value->op == IR_LOAD ? value->value_type : value->type);
    if (value->is_never_negative) any.least = 0;
    if (value->op >= IR_LEADING_ZEROS && value->op <= IR_BIT_COUNT) return (Bounds){0, 64};
    if (!depth--) return any;
    switch (value->op) {
    case IR_ADD ... IR_SUB:
    case IR_AND ... IR_USHR:
    case IR_MIN ... IR_MAX: return of_binary(value, depth, bounds_of_type(value->type));
    case IR_CONVERT:
    case IR_REINTERPRET: return of_conversion(value, depth, any);
    default: return any;
    }
}

Bounds bounds_of(const Node *value) { return find(value, DEEPEST_OPERAND); }
