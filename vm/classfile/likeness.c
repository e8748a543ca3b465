#include "vm/classfile/likeness.h"
#include "base/text.h"
#include "bytecode.h"
#include "vm/classfile/attributes.h"

/* A dynamic constant may name itself, and one that names another twice would take exponential time. */
enum { MOST_DYNAMIC_CONSTANTS = 256 };

typedef struct {
    const Class *a, *b;
    uint32_t dynamic_constants; /* Met in the current instruction. */
    bool has_own_bootstrap;
} Comparison;

static bool constants_equal(Comparison *c, uint16_t i, uint16_t j);

/* Those of lambdas, concatenations, records and switches give the same whenever they run. */
static bool is_pure_bootstrap(const Class *cls, uint16_t handle) {
    const Symbol *owner = pool_symbol(cls, pool_entry(cls, pool_entry(cls, handle)->second)->first);
    return owner == SYMBOL("java/lang/invoke/LambdaMetafactory") ||
           owner == SYMBOL("java/lang/invoke/StringConcatFactory") ||
           text_starts_with(owner->text, "java/lang/runtime/");
}

static bool bootstraps_equal(Comparison *c, uint16_t i, uint16_t j) {
    const BootstrapMethod left = attributes_bootstrap_method(c->a, i), right = attributes_bootstrap_method(c->b, j);
    if (++c->dynamic_constants > MOST_DYNAMIC_CONSTANTS || left.argument_count != right.argument_count) return false;
    c->has_own_bootstrap |= !is_pure_bootstrap(c->a, left.handle_index);
    for (int k = 0; k < left.argument_count; k++)
        if (!constants_equal(c, bootstrap_argument(left, k), bootstrap_argument(right, k))) return false;
    return constants_equal(c, left.handle_index, right.handle_index);
}

static bool constants_equal(Comparison *c, uint16_t i, uint16_t j) {
    if (i >= c->a->pool_count || j >= c->b->pool_count || pool_tag(c->a, i) != pool_tag(c->b, j)) return false;
    const PoolEntry *left = pool_entry(c->a, i), *right = pool_entry(c->b, j);
    switch (pool_tag(c->a, i)) {
    case POOL_UNUSED: return true;
    case POOL_LONG:
    case POOL_DOUBLE: return pool_wide_bits(c->a, i) == pool_wide_bits(c->b, j);
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD:
    case POOL_NAME_AND_TYPE:
        return constants_equal(c, left->first, right->first) && constants_equal(c, left->second, right->second);
    case POOL_METHOD_HANDLE: return left->first == right->first && constants_equal(c, left->second, right->second);
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
        return constants_equal(c, left->second, right->second) && bootstraps_equal(c, left->first, right->first);
    default: return left->bits == right->bits; /* A number, or a link to a symbol. */
    }
}

static bool instructions_equal(Comparison *c, const Insn *left, const Insn *right) {
    if (left->op != right->op || left->next_bci != right->next_bci) return false;
    const OperandFormat format = op_info[left->op].format;
    if (format < FMT_POOL1 || format > FMT_POOL4)
        return !memcmp(left->code + left->bci, right->code + right->bci, left->next_bci - left->bci);
    c->dynamic_constants = 0;
    const uint32_t last = left->next_bci - 1;
    return constants_equal(c, insn_pool_index(left), insn_pool_index(right)) &&
           (left->op != OP_multianewarray || left->code[last] == right->code[last]);
}

static bool code_equals(Comparison *c, const MethodBody *a, const MethodBody *b) {
    if (a->code_length != b->code_length || a->max_locals != b->max_locals || a->handler_count != b->handler_count)
        return false;
    for (uint32_t bci = 0; bci < a->code_length;) {
        const Insn left = insn_at(a->code, bci), right = insn_at(b->code, bci);
        if (!instructions_equal(c, &left, &right)) return false;
        bci = left.next_bci;
    }
    for (int i = 0; i < a->handler_count; i++) {
        const ExceptionHandler *left = &GET(a->handlers)[i], *right = &GET(b->handlers)[i];
        if (left->start != right->start || left->end != right->end || left->handler != right->handler ||
            !constants_equal(c, left->catch_type, right->catch_type))
            return false;
    }
    return true;
}

/* Each row of a table of variables has five words, of which the third and fourth name texts. */
static bool rows_equal(Comparison *c, Bytes left, Bytes right, bool are_variables) {
    if (left.length != right.length) return false;
    for (size_t word = 0; 2 * word + 2 < left.length; word++) {
        const uint16_t i = read_be16(left.data + 2 + 2 * word), j = read_be16(right.data + 2 + 2 * word);
        if (are_variables && (word % 5 == 2 || word % 5 == 3) ? !constants_equal(c, i, j) : i != j) return false;
    }
    return true;
}

static bool tables_equal(Comparison *c, const MethodBody *a, const MethodBody *b, const Symbol *name) {
    for (Bytes rest_a = attributes_all(a->attributes), rest_b = attributes_all(b->attributes);;) {
        const Bytes left = attributes_next(c->a, &rest_a, name), right = attributes_next(c->b, &rest_b, name);
        if (!left.data || !right.data) return left.data == right.data;
        if (!rows_equal(c, left, right, name != SYMBOL("LineNumberTable"))) return false;
    }
}

BodyLikeness bodies_compare(const MethodBody *a, const MethodBody *b) {
    Comparison c = {.a = body_pool(a), .b = body_pool(b)};
    if (!code_equals(&c, a, b)) return BODIES_DIFFER;
    const bool is_interchangeable =
        !c.has_own_bootstrap && attributes_source_file(c.a) == attributes_source_file(c.b) &&
        tables_equal(&c, a, b, SYMBOL("LineNumberTable")) && tables_equal(&c, a, b, SYMBOL("LocalVariableTable")) &&
        tables_equal(&c, a, b, SYMBOL("LocalVariableTypeTable"));
    return is_interchangeable ? BODIES_INTERCHANGEABLE : BODIES_EQUIVALENT;
}

typedef VEC(const Symbol *) Names;

static Names sorted_names(const Class *cls, Bytes list, size_t start) {
    Names names = {0};
    for (size_t at = start; at + 2 <= list.length; at += 2)
        VEC_PUSH(&names, pool_symbol(cls, read_be16(list.data + at)));
    if (names.count) qsort(names.items, names.count, sizeof *names.items, compare_pointers);
    return names;
}

bool class_lists_agree(const Class *a, const Class *b, const Symbol *attribute) {
    const Bytes left = attributes_find(a, a->attributes, attribute),
                right = attributes_find(b, b->attributes, attribute);
    if (left.length != right.length) return false;
    const size_t start = attribute == SYMBOL("NestHost") ? 0 : 2;
    const Names first = sorted_names(a, left, start), second = sorted_names(b, right, start);
    const bool agree = !first.count || !memcmp(first.items, second.items, first.count * sizeof *first.items);
    free(first.items);
    free(second.items);
    return agree;
}

static const Symbol *signature_of(const Class *cls, const RecordComponent *component) {
    const Bytes signature = attributes_find_in(cls, component->attributes, SYMBOL("Signature"));
    return signature.data ? pool_symbol(cls, read_be16(signature.data)) : NULL;
}

bool record_components_agree(const Class *a, const Class *b) {
    const Bytes left = attributes_find(a, a->attributes, SYMBOL("Record")),
                right = attributes_find(b, b->attributes, SYMBOL("Record"));
    if (!left.data || !right.data) return left.data == right.data;
    if (read_be16(left.data) != read_be16(right.data)) return false;
    const uint8_t *in_a = left.data + 2, *in_b = right.data + 2;
    for (int count = read_be16(left.data); count; count--) {
        const RecordComponent first = attributes_next_component(a, &in_a), second = attributes_next_component(b, &in_b);
        if (first.name != second.name || first.descriptor != second.descriptor ||
            signature_of(a, &first) != signature_of(b, &second))
            return false;
    }
    return true;
}
