/* The Vector API, in hot JIT code. The library brings each operation to a method of VectorSupport, with its checks made
 * and the class of the result for an argument. Where that is a constant, the call becomes nodes: an IR_UNBOX for each
 * operand, the operation, and an IR_BOX for the result. vector_boxes.c then does without most of the objects. Any other
 * call is made, and the library works lane by lane.
 *
 * The releases differ in the arguments, and in the numbers of the operations. But all have the same pattern: an
 * operation's number, classes, the number of lanes, the operands, perhaps a mask, and last the library's own code. */
#include "hierarchy.h"
#include "vm/compiler/expansions.h"
#include "vm/compiler/parse/lanes.h"
#include "vm/core/objects/object.h"

/* Boxes. */

static Species species_named(const Node *mirror) {
    return species_of(node_is_number(mirror) && mirror->bits ? mirror_class((Ref)mirror->bits) : NULL);
}

static Species species_known(Builder *b, Node *object) {
    const TypeFact known = type_of(b, object);
    const Species species = species_of(known.exact ? known.cls : NULL);
    return species.cls && is_non_null_in(b, object, b->block) ? species : (Species){0};
}

static void require_class(Builder *b, Node *object, Class *cls, StateKind kind) {
    check(b, test_non_null(b, object), kind, 0);
    check(b, (Test){IF_EQ, class_of(b, object), link_constant(b, cls), false}, kind, 0);
    learn_type(b, object, cls, true, b->block);
}

static Node *unbox(Builder *b, Species species, Node *object) {
    if (!species.cls) return NULL;
    if (object->op == IR_BOX && object->link == species.cls) return object->inputs[0];
    require_class(b, object, species.cls, STATE_RARE);
    b->graph->has_vectors = true;
    const Node model = {.op = IR_UNBOX, .type = species_type(species), .link = species.cls, INPUTS(object)};
    return append_numbered(b, &model, MEMORY_IMMUTABLE);
}

/* If the object is made, the interpreter may have to execute the instruction again. */
static Node *box(Builder *b, Species species, Node *value) {
    ASSERT(value->type == species_type(species), "a vector does not fit its class");
    b->graph->has_vectors = true;
    Node *object = append(b, &(Node){.op = IR_BOX,
                                     .type = TYPE_REF,
                                     .is_non_null = true,
                                     .link = species.cls,
                                     INPUTS(value),
                                     .state = capture_state(b, STATE_SAFEPOINT, 0)});
    forget_memory(b, MEMORY_SAFEPOINTS);
    learn_type(b, object, species.cls, true, NULL);
    return object;
}

/* A vector has no identity. So what lets one escape after a loop or on a rare path can have an object of its own. */
Node *vector_for_use(Builder *b, Node *value) {
    if (!b->graph->has_vectors || value->type != TYPE_REF) return value;
    const bool is_made_more_often = value->op == IR_BOX && value->block->frequency > b->block->frequency;
    const Species species = value->op == IR_PHI || is_made_more_often ? species_known(b, value) : (Species){0};
    return species.cls ? box(b, species, unbox(b, species, value)) : value;
}

static bool may_have_vectors(const Builder *b) { return may_remove_objects(b->graph) && !builds_stored_code(b); }

void speculate_on_vector(Builder *b, Node *phi) {
    if (phi->type != TYPE_REF || !may_have_vectors(b)) return;
    const Species species = species_known(b, phi->inputs[0]);
    if (!species.cls || !may_speculate_on_loop(b)) return;
    phi->link = species.cls;
    phi->is_non_null = b->graph->has_vectors = true;
    learn_type(b, phi, species.cls, true, NULL);
}

void check_carried_vectors(Builder *b, const Block *header, uint32_t bci) {
    const uint32_t current = b->scope->insn.bci;
    move_to(b, bci);
    FOR_NODES(phi, header->phis) {
        if (phi->link) require_class(b, b->scope->slots[phi->bits], (Class *)phi->link, STATE_OUTDATED);
    }
    move_to(b, current);
}

/* Calls. */

typedef struct {
    Builder *b;
    const Method *method;
    Node *number;          /* Of the operation, if it has one. */
    Species species;       /* Of the first class. */
    Node *const *classes;  /* Then that of a mask, if it may take one. */
    Node *const *operands; /* Up to `end`. */
    Node *const *end;      /* The library's code. */
    Species result;        /* Has no class for a number. */
} Operation;

typedef struct {
    const char *name;
    int meaning;
} Named;

/* What the operation's number stands for, or -1. The names are those of VectorSupport's constants. */
static int meaning_of(const Operation *o, const Named *named, size_t count) {
    for (size_t i = 0; i < count && node_is_number(o->number); i++) {
        const Field *field = class_declared_field(GET(o->method->owner), symbol_of(named[i].name), NULL);
        if (field && *(const int32_t *)field_static_address(field) == o->number->bits) return named[i].meaning;
    }
    return -1;
}
#define MEANING_OF(o, ...) meaning_of(o, (const Named[]){__VA_ARGS__}, COUNT_OF(((const Named[]){__VA_ARGS__})))

#define SHIFTS \
    {"VECTOR_OP_LSHIFT", IR_SHL}, {"VECTOR_OP_RSHIFT", IR_SHR}, { "VECTOR_OP_URSHIFT", IR_USHR }
#define ASSOCIATIVE                                                                                             \
    {"VECTOR_OP_ADD", IR_ADD}, {"VECTOR_OP_MUL", IR_MUL}, {"VECTOR_OP_MIN", IR_MIN}, {"VECTOR_OP_MAX", IR_MAX}, \
        {"VECTOR_OP_AND", IR_AND}, {"VECTOR_OP_OR", IR_OR}, {                                                   \
        "VECTOR_OP_XOR", IR_XOR                                                                                 \
    }

static Node *operand(const Operation *o, int index) { return unbox(o->b, o->species, o->operands[index]); }

static Node *mask_in(const Operation *o, Node *object) { return unbox(o->b, species_named(o->classes[1]), object); }

/* The mask that may follow `count` operands. It has all lanes if there is none. */
static Node *mask_after(const Operation *o, int count) {
    if (o->operands + count == o->end || node_is_zero(o->operands[count]))
        return constant(o->b, TYPE_LONG, lanes_all_bits(o->species.lanes));
    return mask_in(o, o->operands[count]);
}

/* The lanes that the mask leaves out keep those of the first operand. */
static Node *masked(const Operation *o, int count, Node *result) {
    Node *mask = mask_after(o, count);
    return lanes_blend(o->b, o->species.lanes, mask, result, operand(o, 0));
}

static Node *zeros(const Operation *o) { return lanes_broadcast(o->b, o->species.lanes, constant(o->b, TYPE_LONG, 0)); }

/* For a mask, the bits are all ones or all zeros unless they are meant for its lanes. */
static Node *from_bits(Operation *o) {
    if (!o->species.is_mask) return lanes_broadcast(o->b, o->species.lanes, o->operands[0]);
    return binary_with(o->b, IR_AND, o->operands[0], lanes_all_bits(o->species.lanes));
}

static Node *of_one(Operation *o) {
    const int op = MEANING_OF(o, {"VECTOR_OP_ABS", IR_ABS}, {"VECTOR_OP_NEG", IR_NEG}, {"VECTOR_OP_SQRT", IR_SQRT},
                              {"VECTOR_OP_BIT_COUNT", IR_BIT_COUNT}, {"VECTOR_OP_LZ_COUNT", IR_LEADING_ZEROS});
    return op < 0 ? NULL : masked(o, 1, lanes_unary(o->b, o->species.lanes, (IrOp)op, operand(o, 0)));
}

static Node *of_two(Operation *o) {
    const int op = MEANING_OF(o, ASSOCIATIVE, {"VECTOR_OP_SUB", IR_SUB}, {"VECTOR_OP_DIV", IR_DIV}, SHIFTS);
    if (op < 0) return NULL;
    Node *left = operand(o, 0), *right = operand(o, 1);
    if (o->species.is_mask) return op >= IR_AND && op <= IR_XOR ? binary(o->b, (IrOp)op, left, right) : NULL;
    return masked(o, 2, lanes_binary(o->b, o->species.lanes, (IrOp)op, left, right));
}

static Node *of_three(Operation *o) {
    if (MEANING_OF(o, {"VECTOR_OP_FMA", IR_FMA}) < 0) return NULL;
    Node *left = operand(o, 0), *right = operand(o, 1);
    return masked(o, 3, lanes_fma(o->b, o->species.lanes, left, right, operand(o, 2)));
}

static Node *shift(Operation *o) {
    enum { ROTATE_LEFT = IR_OP_COUNT };
    const int op = MEANING_OF(o, SHIFTS, {"VECTOR_OP_RROTATE", IR_ROTATE_RIGHT}, {"VECTOR_OP_LROTATE", ROTATE_LEFT});
    if (op < 0) return NULL;
    Node *count = op == ROTATE_LEFT ? unary(o->b, IR_NEG, TYPE_INT, o->operands[1]) : o->operands[1];
    count = binary_with(o->b, IR_AND, count, 8 * (int64_t)type_size(o->species.lanes.type) - 1);
    return masked(
        o, 2,
        lanes_shift(o->b, o->species.lanes, op == ROTATE_LEFT ? IR_ROTATE_RIGHT : (IrOp)op, operand(o, 0), count));
}

static Node *add_indexes(Operation *o) {
    const Lanes lanes = o->species.lanes;
    Node *step = lanes_broadcast(o->b, lanes, convert(o->b, o->operands[1], TYPE_LONG));
    Node *indexes = lanes_binary(o->b, lanes, IR_MUL, lanes_indexes(o->b, lanes), step);
    return lanes_binary(o->b, lanes, IR_ADD, operand(o, 0), indexes);
}

static Node *blend(Operation *o) { return masked(o, 2, operand(o, 1)); }

static Node *compare_vectors(Operation *o) {
    const int condition = MEANING_OF(o, {"BT_eq", IF_EQ}, {"BT_ne", IF_NE}, {"BT_lt", IF_LT}, {"BT_le", IF_LE},
                                     {"BT_gt", IF_GT}, {"BT_ge", IF_GE}, {"BT_ult", IF_BELOW}, {"BT_ule", IF_NOT_ABOVE},
                                     {"BT_ugt", IF_ABOVE}, {"BT_uge", IF_NOT_BELOW});
    o->result = species_named(o->classes[1]);
    if (condition < 0 || !o->result.cls) return NULL;
    Node *left = operand(o, 0), *right = operand(o, 1), *mask = mask_after(o, 2);
    Node *holds = lanes_compare(o->b, o->species.lanes, (Condition)condition, left, right);
    if (!holds || !mask) return NULL;
    return node_is_number(mask) && mask->bits == lanes_all_bits(o->species.lanes) ? holds
                                                                                  : binary(o->b, IR_AND, holds, mask);
}

static Node *reduce(Operation *o) {
    const int op = MEANING_OF(o, ASSOCIATIVE);
    const bool ignores_zeros = op == IR_ADD || op == IR_OR || op == IR_XOR;
    Node *vector = operand(o, 0), *mask = mask_after(o, 1);
    if (op < 0 || !mask || !(ignores_zeros || (node_is_number(mask) && mask->bits == lanes_all_bits(o->species.lanes))))
        return NULL;
    return lanes_reduce(o->b, o->species.lanes, (IrOp)op, lanes_blend(o->b, o->species.lanes, mask, vector, zeros(o)));
}

static Node *extract(Operation *o) {
    Node *index = o->operands[1];
    if (o->species.is_mask) return binary_with(o->b, IR_AND, binary(o->b, IR_USHR, operand(o, 0), index), 1);
    if (!node_is_number(index) || (uint64_t)index->bits >= o->species.lanes.count) return NULL;
    return lanes_extract(o->b, o->species.lanes, operand(o, 0), (uint32_t)index->bits);
}

/* The result's class, type of lane and number of lanes come before the vector. */
static Node *convert_vector(Operation *o) {
    enum { CAST, UNSIGNED_CAST, SAME_BITS };
    const int kind = MEANING_OF(o, {"VECTOR_OP_CAST", CAST}, {"VECTOR_OP_UCAST", UNSIGNED_CAST},
                                {"VECTOR_OP_REINTERPRET", SAME_BITS});
    o->result = species_named(o->operands[0]);
    if (kind < 0 || !o->result.cls || o->result.is_mask != o->species.is_mask) return NULL;
    const Lanes from = o->species.lanes, to = o->result.lanes;
    if (o->species.is_mask) return from.count == to.count ? operand(o, 3) : NULL;
    if (kind == SAME_BITS) return lanes_resize(o->b, operand(o, 3), lanes_size(from), lanes_size(to));
    return lanes_convert(o->b, from, to, operand(o, 3), kind == UNSIGNED_CAST);
}

/* Masks. */

/* Whether the first mask has any, or all, of the second one's lanes. */
static Node *test_masks(Operation *o) {
    enum { ANY, ALL };
    Builder *b = o->b;
    const int kind = MEANING_OF(o, {"BT_ne", ANY}, {"BT_overflow", ALL});
    if (kind < 0) return NULL;
    Node *wanted = operand(o, 1), *common = binary(b, IR_AND, operand(o, 0), wanted);
    complete_with_test(b, kind == ALL ? (Test){IF_EQ, common, wanted, false}
                                      : (Test){IF_NE, common, constant(b, TYPE_LONG, 0), false});
    return common;
}

static Node *reduce_mask(Operation *o) {
    Builder *b = o->b;
    const int op =
        MEANING_OF(o, {"VECTOR_OP_MASK_TRUECOUNT", IR_BIT_COUNT}, {"VECTOR_OP_MASK_FIRSTTRUE", IR_TRAILING_ZEROS},
                   {"VECTOR_OP_MASK_LASTTRUE", IR_LEADING_ZEROS}, {"VECTOR_OP_MASK_TOLONG", IR_NOTHING});
    if (op < 0) return NULL;
    Node *result = op == IR_NOTHING ? operand(o, 0) : unary(b, (IrOp)op, TYPE_LONG, operand(o, 0));
    if (op == IR_TRAILING_ZEROS) result = binary_with(b, IR_MIN, result, o->species.lanes.count);
    if (op == IR_LEADING_ZEROS) result = binary(b, IR_SUB, constant(b, TYPE_LONG, 63), result);
    return convert(b, result, o->method->return_type);
}

/* The lanes from an offset up to a limit, of which the library asks only if there are some, but not all. */
static Node *mask_up_to(Operation *o) {
    Builder *b = o->b;
    Node *count = convert(b, binary(b, IR_SUB, o->operands[1], o->operands[0]), TYPE_INT);
    return binary_with(b, IR_SUB, binary(b, IR_SHL, constant(b, TYPE_LONG, 1), count), 1);
}

/* Memory. The operands start with an address as Unsafe takes it, and end with what the library's code would need: a
 * container and an index in it. */

static Place place_of(const Operation *o, Node *const *container) {
    Builder *b = o->b;
    Node *base = o->operands[0];
    const TypeFact known = type_of(b, base);
    if (o->species.is_mask || base != container[0] || !known.cls || !class_is_array(known.cls))
        return unsafe_place(b, base, o->operands[1], species_type(o->species));
    Node *index = convert(b, container[1], TYPE_INT);
    Place place = element_place(base, index, known.cls->element_type);
    /* Escape analysis would take an access at a fixed place for that of one element. */
    place.mode = AT_ELEMENT;
    place.index = index;
    place.displacement = ARRAY_DATA_OFFSET;
    place.vector = species_type(o->species);
    return place;
}

static Node *load_vector(Operation *o) {
    const Place place = place_of(o, o->end - 3);
    return o->species.is_mask ? mask_load(o->b, o->species.lanes, place) : load(o->b, place);
}

/* The mask and whether all lanes are in range come before the container. */
static Node *load_masked(Operation *o) {
    if (!node_is_number(o->end[-4]) || !o->end[-4]->bits) return NULL;
    Node *mask = mask_in(o, o->end[-5]), *vector = load_vector(o);
    return lanes_blend(o->b, o->species.lanes, mask, vector, zeros(o));
}

static Node *store_vector(Operation *o) {
    Node *value = unbox(o->b, o->species, o->end[-3]);
    const Place place = place_of(o, o->end - 2);
    o->species.is_mask ? mask_store(o->b, o->species.lanes, place, value) : store(o->b, place, value);
    complete_with(o->b, NULL);
    return value;
}

/* Each gives the result's value, or NULL if the call is to be made. One without a value completes the instruction. */
static Node *(*const builders[])(Operation *o) = {
    [EXPAND_VECTOR_FROM_BITS] = from_bits,
    [EXPAND_VECTOR_UNARY] = of_one,
    [EXPAND_VECTOR_BINARY] = of_two,
    [EXPAND_VECTOR_TERNARY] = of_three,
    [EXPAND_VECTOR_SHIFT] = shift,
    [EXPAND_VECTOR_INDEXES] = add_indexes,
    [EXPAND_VECTOR_BLEND] = blend,
    [EXPAND_VECTOR_COMPARE] = compare_vectors,
    [EXPAND_VECTOR_REDUCE] = reduce,
    [EXPAND_VECTOR_EXTRACT] = extract,
    [EXPAND_VECTOR_CONVERT] = convert_vector,
    [EXPAND_VECTOR_TEST_MASKS] = test_masks,
    [EXPAND_VECTOR_REDUCE_MASK] = reduce_mask,
    [EXPAND_VECTOR_MASK_UP_TO] = mask_up_to,
    [EXPAND_VECTOR_LOAD] = load_vector,
    [EXPAND_VECTOR_LOAD_MASKED] = load_masked,
    [EXPAND_VECTOR_STORE] = store_vector,
};

/* The library's code gives an object of the class too, and knowing that keeps what follows from being called. */
static void call_library(Builder *b, const Call *call, Species result) {
    call_plainly(b, call->method, call->args);
    const Edge *outcome = b->scope->outcomes;
    if (!result.cls) return;
    Node *object = outcome->slots[outcome->top - 1];
    object->is_non_null = true;
    learn_type(b, object, result.cls, true, NULL);
}

void expand_vector_operation(Builder *b, const Call *call) {
    const Method *method = call->method;
    const bool has_number = call->args[0]->type == TYPE_INT;
    Operation o = {b, method, has_number ? call->args[0] : NULL, .classes = call->args + has_number,
                   .end = call->args + method->arg_count - 1};
    for (o.operands = o.classes; (*o.operands++)->type == TYPE_REF;) {
    }
    if (may_have_vectors(b)) o.species = species_named(o.classes[0]);
    if (method->return_type == TYPE_REF) o.result = o.species;
    Node *(*const build)(Operation *) = builders[method_substitute(method).expansion];
    Node *value = o.species.cls && build ? build(&o) : NULL;
    if (!value) return call_library(b, call, o.result);
    if (b->block) complete_with(b, o.result.cls ? box(b, o.result, value) : value);
}

/* A conversion of any part but the first starts with this. */
void expand_vector_slice(Builder *b, const Call *call) {
    const Species species = may_have_vectors(b) ? species_known(b, call->args[0]) : (Species){0};
    const Node *origin = call->args[1];
    if (!species.cls || !node_is_number(origin) || (uint64_t)origin->bits > species.lanes.count)
        return call_library(b, call, species);
    Node *vector = unbox(b, species, call->args[0]);
    complete_with(b, box(b, species, lanes_slide(b, species.lanes, vector, (uint32_t)origin->bits)));
}
