/* Comparing the bytes of two strings, in hot JIT code. Most pairs differ in length or in their first word, which takes
 * less time to see than calling the intrinsic does. An array's elements are followed by zeros up to a whole word. */
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/target.h"
#include "vm/core/objects/object.h"

enum { LONGEST_LITERAL = 24 };

static Place word_at(Builder *b, Node *bytes, int32_t index) {
    Place word = element_place(bytes, int_constant(b, index), TYPE_BYTE);
    word.type = TYPE_LONG;
    return word;
}

static Test test_zero(Builder *b, Node *value) { return (Test){IF_EQ, value, constant(b, value->type, 0), false}; }

static bool is_short_literal(const Node *bytes) {
    return bytes->stable_dimensions && array_length((Ref)bytes->bits) <= LONGEST_LITERAL;
}

static Node *difference_from(Builder *b, Node *bytes, Ref literal) {
    Node *difference = constant(b, TYPE_LONG, 0);
    for (int32_t at = 0; at < array_length(literal); at += sizeof(int64_t)) {
        const Place word = word_at(b, bytes, at);
        const int64_t expected = *(const int64_t *)object_field(literal, (size_t)word.displacement);
        difference = binary(b, IR_OR, difference, binary_with(b, IR_XOR, load(b, word), expected));
    }
    return difference;
}

void expand_string_equality(Builder *b, const Call *call) {
    if (!is_hot_and_optimized(b)) return call_intrinsic(b, call);
    const bool is_first_known = is_short_literal(call->args[0]);
    Node *known = call->args[!is_first_known], *other = call->args[is_first_known];
    const Fork fork = fork_on(b, (Test){IF_EQ, length_of(b, other), length_of(b, known), false}, 0.5F);
    if (enter_fork(b, &fork, fork.no)) complete_with(b, int_constant(b, false));
    if (!enter_fork(b, &fork, fork.yes)) return;
    if (!is_short_literal(known)) return call_intrinsic(b, call);
    complete_with_test(b, test_zero(b, difference_from(b, other, (Ref)known->bits)));
}

static Node *byte_of(Builder *b, Node *word, Node *shift) {
    return binary_with(b, IR_AND, convert(b, binary(b, IR_USHR, word, shift), TYPE_INT), UINT8_MAX);
}

/* False if that leaves no block for the case in which the first words show no characters that differ. */
static bool order_by_first_words(Builder *b, Node *left, Node *right, Node *shorter_length) {
    Node *left_word = load(b, word_at(b, left, 0)), *right_word = load(b, word_at(b, right, 0));
    Node *same_bits = unary(b, IR_TRAILING_ZEROS, TYPE_LONG, binary(b, IR_XOR, left_word, right_word));
    same_bits = convert(b, same_bits, TYPE_INT);
    Node *compared = binary_with(b, IR_MIN, shorter_length, sizeof(int64_t));
    const Fork fork = fork_on(b, (Test){IF_LT, binary_with(b, IR_USHR, same_bits, 3), compared, false}, 0.8F);
    if (enter_fork(b, &fork, fork.yes)) {
        Node *shift = binary_with(b, IR_AND, same_bits, -8);
        complete_with(b, binary(b, IR_SUB, byte_of(b, left_word, shift), byte_of(b, right_word, shift)));
    }
    return enter_fork(b, &fork, fork.no);
}

void expand_latin1_order(Builder *b, const Call *call) {
    if (!is_hot_and_optimized(b) || !target_supports(IR_TRAILING_ZEROS)) return call_intrinsic(b, call);
    Node *left_length = length_of(b, call->args[0]), *right_length = length_of(b, call->args[1]);
    Node *shorter_length = binary(b, IR_MIN, left_length, right_length);
    const Fork is_empty = fork_on(b, test_zero(b, shorter_length), 0.01F);
    if (enter_fork(b, &is_empty, is_empty.yes)) complete_with(b, binary(b, IR_SUB, left_length, right_length));
    if (enter_fork(b, &is_empty, is_empty.no) && order_by_first_words(b, call->args[0], call->args[1], shorter_length))
        call_intrinsic(b, call);
}
