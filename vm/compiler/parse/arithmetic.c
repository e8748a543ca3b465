/* Making arithmetic nodes, folded and simplified. */
#include "vm/interpreter/arithmetic.h"
#include "vm/compiler/bounds.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/classes/substitute.h"

static int width_of(const Node *value) { return type_is_wide(value->type) ? 64 : 32; }

static Node *fold(Builder *b, IrOp op, const Node *left, int64_t right) {
    const int64_t value = left->bits;
    const uint64_t unsigned_value = width_of(left) == 64 ? (uint64_t)value : (uint32_t)value;
    int64_t result;
    switch (op) {
    case IR_ADD: result = value + right; break;
    case IR_SUB: result = value - right; break;
    case IR_MUL: result = value * right; break;
    case IR_MUL_HIGH: result = (int64_t)((__int128)value * right >> 64); break;
    case IR_DIV: result = JAVA_DIVIDE(value, right); break;
    case IR_REM: result = JAVA_REMAINDER(value, right); break;
    case IR_AND: result = value & right; break;
    case IR_OR: result = value | right; break;
    case IR_XOR: result = value ^ right; break;
    case IR_SHL: result = (int64_t)(unsigned_value << right); break;
    case IR_SHR: result = value >> right; break;
    case IR_USHR: result = (int64_t)(unsigned_value >> right); break;
    case IR_ROTATE_RIGHT:
        result = (int64_t)(unsigned_value >> right | unsigned_value << (-right & (width_of(left) - 1)));
        break;
    case IR_MIN: result = value < right ? value : right; break;
    default: result = value > right ? value : right;
    }
    return constant(b, left->type, result);
}

/* Division by multiplication, after Granlund and Montgomery. The divisor is at least 2. */
static Node *divide(Builder *b, Node *value, int64_t divisor) {
    const int width = width_of(value), log2_ceiling = 64 - __builtin_clzll((uint64_t)divisor - 1);
    Node *sign = is_never_negative(value) ? constant(b, value->type, 0) : binary_with(b, IR_SHR, value, width - 1);
    if (!(divisor & (divisor - 1))) {
        Node *rounding = binary_with(b, IR_USHR, sign, width - log2_ceiling);
        return binary_with(b, IR_SHR, binary(b, IR_ADD, value, rounding), log2_ceiling);
    }
    const int64_t factor = (int64_t)(((unsigned __int128)1 << (width - 1 + log2_ceiling)) / (uint64_t)divisor + 1);
    Node *rounded_down;
    if (width == 64) {
        Node *high = binary(b, IR_ADD, binary_with(b, IR_MUL_HIGH, value, factor), value);
        rounded_down = binary_with(b, IR_SHR, high, log2_ceiling - 1);
    } else {
        Node *product = binary_with(b, IR_MUL, convert(b, value, TYPE_LONG), factor);
        rounded_down = convert(b, binary_with(b, IR_SHR, product, 31 + log2_ceiling), TYPE_INT);
    }
    return binary(b, IR_SUB, rounded_down, sign);
}

static bool is_low_mask(int64_t bits) { return bits >= 0 && !(bits & (bits + 1)); }

static Node *simplify_and(Builder *b, Node *value, int64_t mask) {
    if (!mask) return constant(b, value->type, 0);
    if (mask == -1 || (is_low_mask(mask) && bounds_contain((Bounds){0, mask}, bounds_of(value)))) return value;
    return mask == UINT32_MAX ? unary(b, IR_REINTERPRET, TYPE_LONG, convert(b, value, TYPE_INT)) : NULL;
}

static Node *remainder_by(Builder *b, Node *value, int64_t divisor) {
    if (is_low_mask(divisor - 1) && is_never_negative(value)) return binary_with(b, IR_AND, value, divisor - 1);
    return binary(b, IR_SUB, value, binary_with(b, IR_MUL, divide(b, value, divisor), divisor));
}

/* NULL if the operation is best left as it is. */
static Node *simplify(Builder *b, IrOp op, Node *left, int64_t right) {
    switch (op) {
    case IR_SUB: return binary_with(b, IR_ADD, left, -right);
    case IR_ADD:
        if (left->op == IR_ADD && node_is_number(left->inputs[1]) && left->type == TYPE_LONG)
            return binary_with(b, IR_ADD, left->inputs[0], left->inputs[1]->bits + right);
        return right ? NULL : left;
    case IR_MUL:
        return right > 0 && !(right & (right - 1)) ? binary_with(b, IR_SHL, left, __builtin_ctzll((uint64_t)right))
                                                   : NULL;
    case IR_DIV: return right > 1 ? divide(b, left, right) : NULL;
    case IR_REM: return right > 1 ? remainder_by(b, left, right) : NULL;
    case IR_AND: return simplify_and(b, left, right);
    case IR_SHR:
    case IR_USHR:
        if (bounds_contain((Bounds){0, (int64_t)((UINT64_C(1) << right) - 1)}, bounds_of(left)))
            return constant(b, left->type, 0);
        return right ? NULL : left;
    case IR_MIN:
    case IR_MAX:
    case IR_MUL_HIGH: return NULL;
    default: return right ? NULL : left;
    }
}

/* x << n | x >>> (width - n), as hash functions write a rotation. */
static Node *as_rotation(Builder *b, const Node *up, const Node *down) {
    if (up->op != IR_SHL || down->op != IR_USHR || up->inputs[0] != down->inputs[0]) return NULL;
    if (!node_is_number(up->inputs[1]) || !node_is_number(down->inputs[1])) return NULL;
    if (up->inputs[1]->bits + down->inputs[1]->bits != width_of(up)) return NULL;
    return binary(b, IR_ROTATE_RIGHT, up->inputs[0], down->inputs[1]);
}

/* That of a power of two is exact, so multiplying by it rounds as dividing does. NULL for any other value. */
static Node *exact_reciprocal(Builder *b, const Node *value) {
    const int fraction_bits = value->type == TYPE_FLOAT ? 23 : 52;
    const int64_t bias = value->type == TYPE_FLOAT ? 127 : 1023, exponent = value->bits >> fraction_bits;
    if (!node_is_number(value) || value->bits != exponent << fraction_bits || exponent <= 0 || exponent >= 2 * bias)
        return NULL;
    return constant(b, value->type, (2 * bias - exponent) << fraction_bits);
}

Node *binary(Builder *b, IrOp op, Node *left, Node *right) {
    if (ir_op_flags[op] & IRF_COMMUTES && node_is_constant(left) && !node_is_constant(right))
        return binary(b, op, right, left);
    Node *result = NULL;
    if (type_is_float(left->type)) {
        Node *reciprocal = op == IR_DIV ? exact_reciprocal(b, right) : NULL;
        if (reciprocal) result = binary(b, IR_MUL, left, reciprocal);
        if (op == IR_REM)
            result = append_call(b, (Node){.type = left->type,
                                           .call = CALL_INTRINSIC,
                                           INPUTS(left, right),
                                           .bits = left->type == TYPE_FLOAT ? SUBSTITUTE_FREM : SUBSTITUTE_DREM});
    } else if (node_is_number(right) && op <= IR_MAX && (right->bits || (op != IR_DIV && op != IR_REM))) {
        if (op >= IR_SHL && op <= IR_ROTATE_RIGHT) right = int_constant(b, (int32_t)right->bits & (width_of(left) - 1));
        result = node_is_number(left) ? fold(b, op, left, right->bits) : simplify(b, op, left, right->bits);
    } else if (left == right && (op == IR_SUB || op == IR_AND || op == IR_OR)) {
        result = op == IR_SUB ? constant(b, left->type, 0) : left;
    } else if (op == IR_OR) {
        result = left->op == IR_SHL ? as_rotation(b, left, right) : as_rotation(b, right, left);
    }
    return result ? result
                  : append_numbered(b, &(Node){.op = op, .type = left->type, INPUTS(left, right)}, MEMORY_IMMUTABLE);
}

Node *unary(Builder *b, IrOp op, JavaType type, Node *value) {
    if (op == IR_REINTERPRET && value->type == type) return value;
    if (node_is_number(value) && op == IR_REINTERPRET)
        return constant(b, type, type_is_wide(value->type) ? value->bits : (uint32_t)value->bits);
    if (node_is_number(value) && op == IR_NEG && !type_is_float(type)) return constant(b, type, -value->bits);
    return append_numbered(b, &(Node){.op = op, .type = type, INPUTS(value)}, MEMORY_IMMUTABLE);
}

Node *convert(Builder *b, Node *value, JavaType type) {
    if (value->type == type || (type == TYPE_BOOLEAN && value->value_type == type)) return value;
    if (type == TYPE_BOOLEAN) return binary_with(b, IR_AND, value, 1);
    if (node_is_number(value) && !type_is_float(value->type) && !type_is_float(type))
        return constant(b, type_widened(type),
                        type == TYPE_LONG ? value->bits : type_narrow(type, (int32_t)value->bits));
    const bool is_widened =
        (value->op == IR_CONVERT || value->op == IR_REINTERPRET) && value->inputs[0]->type == TYPE_INT;
    if (type == TYPE_INT && value->type == TYPE_LONG && is_widened) return value->inputs[0];
    if (value->type == TYPE_INT && type == TYPE_LONG && is_never_negative(value))
        return unary(b, IR_REINTERPRET, TYPE_LONG, value);
    if (value->type == TYPE_INT && type_size(type) < 4 && bounds_contain(bounds_of_type(type), bounds_of(value)))
        return value;
    return append_numbered(b, &(Node){.op = IR_CONVERT, .type = type_widened(type), .value_type = type, INPUTS(value)},
                           MEMORY_IMMUTABLE);
}

Node *compare(Builder *b, Node *left, Node *right, int if_unordered) {
    if (left->type == TYPE_LONG && node_is_number(left) && node_is_number(right))
        return int_constant(b, (left->bits > right->bits) - (left->bits < right->bits));
    return append(b, &(Node){.op = IR_COMPARE, .type = TYPE_INT, .bits = if_unordered, INPUTS(left, right)});
}
