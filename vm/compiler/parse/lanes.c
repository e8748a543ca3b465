/* Operations on lanes. What the processor has no instruction for is composed here of what it has. */
#include "vm/compiler/parse/lanes.h"
#include "hierarchy.h"
#include "vm/compiler/target.h"
#include "vm/core/objects/object.h"
#include <sys/param.h>

enum { SMALLEST_VECTOR = 8 };
static const int64_t ONE_IN_EACH_BYTE = 0x0101010101010101;

static const void *static_of(const Class *cls, const Symbol *name) {
    const Field *field = class_declared_field(cls, name, NULL);
    return field && field->access & ACC_STATIC ? field_static_address(field) : NULL;
}

Species species_of(Class *cls) {
    if (!cls || !(cls->flags & CLASS_TRUSTED) || GET(cls->package) != SYMBOL("jdk/incubator/vector") ||
        class_is_array(cls) || class_status(cls) != CLASS_INITIALIZED)
        return (Species){0};
    const bool is_mask = class_extends_boot_class(cls, SYMBOL("jdk/incubator/vector/VectorMask"));
    const int32_t *count = static_of(cls, SYMBOL("VLENGTH"));
    const Ref *type = static_of(cls, SYMBOL("ETYPE"));
    if (!count || !type || !(is_mask || class_extends_boot_class(cls, SYMBOL("jdk/incubator/vector/Vector"))))
        return (Species){0};
    const Lanes lanes = {mirror_class(*type)->primitive_type, (uint32_t)*count};
    return lanes_size(lanes) <= target_api_vector_size() ? (Species){cls, lanes, is_mask} : (Species){0};
}

static uint32_t bits_in(Lanes lanes) { return 8 * type_size(lanes.type); }
static Lanes viewed_as(Lanes lanes, JavaType type) { return (Lanes){type, lanes_size(lanes) / type_size(type)}; }
static Lanes as_integers(Lanes lanes) { return (Lanes){integer_of_size(type_size(lanes.type)), lanes.count}; }
static JavaType type_for(uint32_t size) { return vector_type(MAX(size, (uint32_t)SMALLEST_VECTOR)); }

/* `model` has the operation and its inputs, and a type unless that follows from the lanes. */
static Node *add(Builder *b, Lanes lanes, LaneDetail detail, Node model) {
    for (uint32_t i = 0; i < model.input_count; i++)
        if (!model.inputs[i]) return NULL;
    detail.count = (uint8_t)lanes.count;
    model.op = IR_VECTOR;
    model.type = model.type ?: type_for(lanes_size(lanes));
    model.value_type = lanes.type;
    model.bits = detail.bits;
    const VectorStep step = vector_step_of(&model);
    if (model.variant < IR_OP_COUNT && !target_supports_step(&step)) return NULL;
    return model.input_count > 2 ? append(b, &model) : append_numbered(b, &model, MEMORY_IMMUTABLE);
}
static const LaneDetail PLAIN = {.bits = 0};

static LaneDetail by(uint32_t amount) {
    LaneDetail detail = PLAIN;
    detail.amount = (uint8_t)amount;
    return detail;
}

Node *lanes_broadcast(Builder *b, Lanes lanes, Node *bits) {
    return add(b, as_integers(lanes), PLAIN, (Node){.variant = IR_PARAMETER, INPUTS(bits)});
}

static Node *filled(Builder *b, Lanes lanes, int64_t bits) {
    return lanes_broadcast(b, lanes, constant(b, TYPE_LONG, bits));
}

static Node *with(Builder *b, Lanes lanes, IrOp op, Node *vector, int64_t bits) {
    return lanes_binary(b, lanes, op, vector, filled(b, lanes, bits));
}

static int64_t sign_bit(Lanes lanes) { return (int64_t)(UINT64_MAX << (bits_in(lanes) - 1)); }
static int64_t all_of_lane(Lanes lanes) { return (int64_t)(UINT64_MAX >> (64 - bits_in(lanes))); }

Node *lanes_indexes(Builder *b, Lanes lanes) {
    return type_is_float(lanes.type) ? NULL : add(b, lanes, PLAIN, (Node){.variant = IR_CONSTANT});
}

/* Arithmetic. */

static Node *shifted(Builder *b, Lanes lanes, IrOp op, Node *vector, uint32_t count) {
    return lanes_shift(b, lanes, op, vector, int_constant(b, (int32_t)count));
}

/* The even and the odd bytes are multiplied as shorts. */
static Node *multiply_bytes(Builder *b, Lanes bytes, Node *left, Node *right) {
    const Lanes shorts = {TYPE_SHORT, (bytes.count + 1) / 2};
    Node *even = with(b, shorts, IR_AND, lanes_binary(b, shorts, IR_MUL, left, right), 0x00ff);
    Node *odd =
        lanes_binary(b, shorts, IR_MUL, shifted(b, shorts, IR_USHR, left, 8), with(b, shorts, IR_AND, right, 0xff00));
    return lanes_binary(b, shorts, IR_OR, even, odd);
}

Node *lanes_binary(Builder *b, Lanes lanes, IrOp op, Node *left, Node *right) {
    if (op == IR_MUL && lanes.type == TYPE_BYTE) return multiply_bytes(b, lanes, left, right);
    return add(b, lanes, PLAIN, (Node){.variant = op, INPUTS(left, right)});
}

Node *lanes_fma(Builder *b, Lanes lanes, Node *left, Node *right, Node *addend) {
    return add(b, lanes, PLAIN, (Node){.variant = IR_FMA, INPUTS(left, right, addend)});
}

/* Narrow lanes are shifted as ints, and lose what comes from their neighbours. Their sign is extended afterwards. */
static Node *shift_within_ints(Builder *b, Lanes lanes, IrOp op, Node *vector, Node *count) {
    Node *moved = lanes_shift(b, viewed_as(lanes, TYPE_INT), op == IR_SHL ? op : IR_USHR, vector, count);
    Node *own = binary(b, op == IR_SHL ? op : IR_USHR, constant(b, TYPE_LONG, all_of_lane(lanes)), count);
    Node *unextended = lanes_binary(b, lanes, IR_AND, moved, lanes_broadcast(b, lanes, own));
    if (op != IR_SHR) return unextended;
    Node *sign = lanes_broadcast(b, lanes, binary(b, IR_USHR, constant(b, TYPE_LONG, -sign_bit(lanes)), count));
    return lanes_binary(b, lanes, IR_SUB, lanes_binary(b, lanes, IR_XOR, unextended, sign), sign);
}

Node *lanes_shift(Builder *b, Lanes lanes, IrOp op, Node *vector, Node *count) {
    if (type_is_float(lanes.type)) return NULL;
    if (op == IR_ROTATE_RIGHT) {
        Node *rest = binary_with(b, IR_AND, unary(b, IR_NEG, TYPE_INT, count), bits_in(lanes) - 1);
        Node *down = lanes_shift(b, lanes, IR_USHR, vector, count);
        return lanes_binary(b, lanes, IR_OR, down, lanes_shift(b, lanes, IR_SHL, vector, rest));
    }
    if (node_is_number(count) && lanes.type != TYPE_BYTE)
        return add(b, lanes, by((uint32_t)count->bits), (Node){.variant = op, INPUTS(vector)});
    if (type_size(lanes.type) < sizeof(int32_t)) return shift_within_ints(b, lanes, op, vector, count);
    return lanes_binary(b, lanes, op, vector, lanes_broadcast(b, lanes, convert(b, count, TYPE_LONG)));
}

/* Sums the bits in pairs, then in fours and in bytes, and then the bytes of each lane. */
static Node *count_bits(Builder *b, Lanes lanes, Node *vector) {
    static const int64_t low_halves[] = {0x55555555, 0x33333333, 0x0f0f0f0f};
    const Lanes ints = viewed_as(lanes, TYPE_INT);
    for (uint32_t i = 0; i < COUNT_OF(low_halves); i++) {
        Node *high = with(b, ints, IR_AND, shifted(b, ints, IR_USHR, vector, 1U << i), low_halves[i]);
        vector = lanes_binary(b, ints, IR_ADD, high, with(b, ints, IR_AND, vector, low_halves[i]));
    }
    for (uint32_t width = 8; width < bits_in(lanes); width *= 2)
        vector = lanes_binary(b, lanes, IR_ADD, vector, shifted(b, lanes, IR_USHR, vector, width));
    return lanes.type == TYPE_BYTE ? vector : with(b, lanes, IR_AND, vector, UINT8_MAX);
}

Node *lanes_unary(Builder *b, Lanes lanes, IrOp op, Node *vector) {
    const bool is_float = type_is_float(lanes.type);
    if (op == IR_NEG && !is_float) return lanes_binary(b, lanes, IR_SUB, filled(b, lanes, 0), vector);
    if (op == IR_NEG) return with(b, lanes, IR_XOR, vector, sign_bit(lanes));
    if (op == IR_ABS && is_float) return with(b, lanes, IR_AND, vector, ~sign_bit(lanes));
    Node *result = add(b, lanes, PLAIN, (Node){.variant = op, INPUTS(vector)});
    return !result && op == IR_BIT_COUNT && !is_float ? count_bits(b, lanes, vector) : result;
}

/* Moving lanes. */

static Node *low_bytes(Builder *b, Node *vector, uint32_t size, uint32_t new_size) {
    return add(b, (Lanes){TYPE_BYTE, size}, PLAIN,
               (Node){.variant = VECTOR_LOW_BYTES, .type = type_for(new_size), INPUTS(vector)});
}

Node *lanes_resize(Builder *b, Node *vector, uint32_t size, uint32_t new_size) {
    if (vector && size == new_size && vector->type == type_for(size)) return vector;
    if (size < SMALLEST_VECTOR)
        vector = with(b, (Lanes){TYPE_LONG, 1}, IR_AND, vector, (int64_t)(UINT64_MAX >> (64 - 8 * size)));
    return low_bytes(b, vector, MAX(MIN(size, new_size), (uint32_t)SMALLEST_VECTOR), new_size);
}

/* What follows the lanes may come in. */
static Node *slide(Builder *b, Lanes lanes, Node *vector, uint32_t count) {
    if (!count) return vector;
    return add(b, lanes, by(count * type_size(lanes.type)), (Node){.variant = VECTOR_SLIDE, INPUTS(vector)});
}

Node *lanes_slide(Builder *b, Lanes lanes, Node *vector, uint32_t count) {
    if (count == lanes.count) return filled(b, lanes, 0);
    const bool has_more = lanes_size(lanes) == SMALLEST_VECTOR;
    return slide(b, lanes, has_more ? low_bytes(b, vector, SMALLEST_VECTOR, SMALLEST_VECTOR) : vector, count);
}

Node *lanes_extract(Builder *b, Lanes lanes, Node *vector, uint32_t index) {
    Node *bits = add(b, (Lanes){TYPE_LONG, 1}, PLAIN,
                     (Node){.variant = VECTOR_FIRST_LONG, .type = TYPE_LONG, INPUTS(slide(b, lanes, vector, index))});
    if (!bits || type_is_wide(lanes.type)) return bits;
    return convert(b, convert(b, convert(b, bits, TYPE_INT), as_integers(lanes).type), TYPE_LONG);
}

/* The API allows any order, but a result would then depend on when its code was compiled. The library starts a sum from
 * +0, so that it is never -0. */
static Node *reduce_in_order(Builder *b, Lanes lanes, IrOp op, Node *vector) {
    const Lanes first = {lanes.type, 1};
    Node *result = op == IR_ADD ? with(b, first, op, vector, 0) : vector;
    for (uint32_t i = 1; i < lanes.count; i++) result = lanes_binary(b, first, op, result, slide(b, lanes, vector, i));
    return lanes_extract(b, first, result, 0);
}

Node *lanes_reduce(Builder *b, Lanes lanes, IrOp op, Node *vector) {
    if (type_is_float(lanes.type) && (op == IR_ADD || op == IR_MUL)) return reduce_in_order(b, lanes, op, vector);
    while (lanes.count > 1) {
        Node *high = slide(b, lanes, vector, lanes.count / 2);
        lanes.count /= 2;
        vector = lanes_binary(b, lanes, op, vector, high);
    }
    return lanes_extract(b, lanes, vector, 0);
}

/* The next type on the way, which the processor converts to at once and which rounds no differently. */
static JavaType next_type(JavaType from, JavaType to) {
    if (from == TYPE_BYTE || from == TYPE_SHORT) return type_size(to) < sizeof(int32_t) ? to : TYPE_INT;
    if (type_size(to) < sizeof(int32_t)) return from == TYPE_INT ? TYPE_SHORT : TYPE_INT;
    return from == TYPE_FLOAT && to == TYPE_LONG ? TYPE_DOUBLE : to;
}

Node *lanes_convert(Builder *b, Lanes from, Lanes to, Node *vector, bool is_unsigned) {
    Lanes lanes = {from.type, MIN(from.count, to.count)};
    while (lanes.type != to.type) {
        LaneDetail detail = PLAIN;
        detail.source = lanes.type;
        lanes.type = next_type(lanes.type, to.type);
        vector = add(b, lanes, detail, (Node){.variant = IR_CONVERT, INPUTS(vector)});
    }
    if (is_unsigned) vector = with(b, lanes, IR_AND, vector, all_of_lane(from));
    return lanes_resize(b, vector, lanes_size(lanes), lanes_size(to));
}

/* Masks. The processor compares into lanes of all ones, and blends by those. */

static Node *compare_lanes(Builder *b, Lanes lanes, Condition condition, Node *left, Node *right) {
    const bool is_float = type_is_float(lanes.type);
    if (!is_float && condition & 1)
        return with(b, lanes, IR_XOR, compare_lanes(b, lanes, condition ^ 1, left, right), -1);
    if (condition >= IF_BELOW) {
        left = with(b, lanes, IR_XOR, left, sign_bit(lanes));
        right = with(b, lanes, IR_XOR, right, sign_bit(lanes));
        return is_float ? NULL : compare_lanes(b, lanes, condition == IF_BELOW ? IF_LT : IF_GT, left, right);
    }
    if (!is_float && condition == IF_LT) return compare_lanes(b, lanes, IF_GT, right, left);
    LaneDetail detail = by(condition == IF_NE);
    detail.condition = condition;
    return add(b, lanes, detail, (Node){.variant = IR_COMPARE, INPUTS(left, right)});
}

/* Has the bit of each lane's first byte. */
static Node *first_bytes(Builder *b, Lanes lanes) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < lanes.count; i++) bits |= UINT64_C(1) << i * type_size(lanes.type);
    return constant(b, TYPE_LONG, (int64_t)bits);
}

Node *lanes_compare(Builder *b, Lanes lanes, Condition condition, Node *left, Node *right) {
    Node *ones = compare_lanes(b, lanes, condition, left, right);
    Node *signs = add(b, lanes, PLAIN, (Node){.variant = VECTOR_BYTE_SIGNS, .type = TYPE_LONG, INPUTS(ones)});
    return signs ? binary(b, IR_COMPRESS_BITS, signs, first_bytes(b, lanes)) : NULL;
}

/* The lanes that lanes_compare has made the mask of, or NULL. */
static Node *compared_lanes(Builder *b, Lanes lanes, const Node *mask) {
    const Node *signs =
        mask->op == IR_COMPRESS_BITS && mask->inputs[1] == first_bytes(b, lanes) ? mask->inputs[0] : NULL;
    const bool is_of_lanes = signs && signs->op == IR_VECTOR && signs->variant == VECTOR_BYTE_SIGNS &&
                             signs->inputs[0]->type == type_for(lanes_size(lanes));
    return is_of_lanes ? signs->inputs[0] : NULL;
}

/* Each byte gets the byte of the mask that has its bit, and is tested for that. */
static Node *lanes_of_mask(Builder *b, Lanes lanes, Node *mask) {
    const Lanes bytes = {TYPE_BYTE, MAX(lanes.count, (uint32_t)SMALLEST_VECTOR)}, longs = viewed_as(bytes, TYPE_LONG);
    Node *choice = with(b, longs, IR_MUL, lanes_indexes(b, longs), ONE_IN_EACH_BYTE);
    Node *spread = lanes_binary(b, longs, IR_REVERSE_BYTES, lanes_broadcast(b, longs, mask), choice);
    Node *own_bit = filled(b, longs, (int64_t)UINT64_C(0x8040201008040201));
    Node *ones = compare_lanes(b, bytes, IF_EQ, lanes_binary(b, bytes, IR_AND, spread, own_bit), own_bit);
    return lanes_convert(b, bytes, as_integers(lanes), ones, false);
}

Node *lanes_blend(Builder *b, Lanes lanes, Node *mask, Node *yes, Node *no) {
    if (!mask || !yes || !no) return NULL;
    if (node_is_number(mask) && (!mask->bits || mask->bits == lanes_all_bits(lanes))) return mask->bits ? yes : no;
    Node *ones = compared_lanes(b, lanes, mask) ?: lanes_of_mask(b, lanes, mask);
    return add(b, lanes, PLAIN, (Node){.variant = IR_SELECT, INPUTS(ones, yes, no)});
}

/* As one access, of up to eight of them. */
static Place booleans_from(Lanes lanes, Place booleans, uint32_t first) {
    booleans.type = integer_of_size(MIN(lanes.count, sizeof(int64_t)));
    booleans.displacement += first;
    return booleans;
}

Node *mask_load(Builder *b, Lanes lanes, Place booleans) {
    Node *mask = constant(b, TYPE_LONG, 0);
    for (uint32_t first = 0; first < lanes.count; first += sizeof(int64_t)) {
        Node *bytes = convert(b, load(b, booleans_from(lanes, booleans, first)), TYPE_LONG);
        Node *bits = binary_with(b, IR_COMPRESS_BITS, bytes, ONE_IN_EACH_BYTE);
        mask = binary(b, IR_OR, mask, binary_with(b, IR_SHL, bits, first));
    }
    return mask;
}

void mask_store(Builder *b, Lanes lanes, Place booleans, Node *mask) {
    for (uint32_t first = 0; first < lanes.count; first += sizeof(int64_t)) {
        const Place place = booleans_from(lanes, booleans, first);
        Node *bytes = binary_with(b, IR_EXPAND_BITS, binary_with(b, IR_USHR, mask, first), ONE_IN_EACH_BYTE);
        store(b, place, convert(b, bytes, type_widened(place.type)));
    }
}
