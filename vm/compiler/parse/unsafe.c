/* The accesses of jdk.internal.misc.Unsafe, recognized by the parts of their names: a verb, a type and a memory order.
 * Each takes the Unsafe, an object or null, an offset, and its operands. */
#include "loader.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/objects/object.h"

enum { FIRST_OPERAND = 3 };

typedef struct {
    const char *prefix;
    IrOp op;
    int operands;
} Verb;

static const Verb verbs[] = {
    {"getAndAdd", IR_FETCH_ADD, 1},
    {"getAndSet", IR_EXCHANGE, 1},
    {"compareAndSet", IR_COMPARE_EXCHANGE, 2},
    {"weakCompareAndSet", IR_COMPARE_EXCHANGE, 2},
    {"compareAndExchange", IR_COMPARE_EXCHANGE, 2},
    {"get", IR_LOAD, 0},
    {"put", IR_STORE, 1},
};

/* The suffixes of the accesses, and the names of the fences. */
static const struct {
    const char *name;
    MemoryOrder order;
} orders[] = {{"Plain", ORDER_PLAIN},     {"Unaligned", ORDER_PLAIN}, {"Opaque", ORDER_OPAQUE},
              {"Acquire", ORDER_ACQUIRE}, {"Release", ORDER_RELEASE}, {"Volatile", ORDER_VOLATILE}},
  fences[] = {{"loadFence", ORDER_ACQUIRE}, {"storeFence", ORDER_RELEASE}, {"fullFence", ORDER_VOLATILE}};

static MemoryOrder order_named(const char *suffix, bool is_atomic) {
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (!strcmp(suffix, orders[i].name)) return orders[i].order;
    return *suffix || is_atomic ? ORDER_VOLATILE : ORDER_PLAIN;
}

static bool skip(const char **text, const char *word) {
    const size_t length = strlen(word);
    const bool is_there = !strncmp(*text, word, length);
    if (is_there) *text += length;
    return is_there;
}

static JavaType skip_type(const char **text) {
    for (int i = 0; i < PRIMITIVE_TYPE_COUNT; i++)
        if (skip(text, primitive_infos[i].title)) return primitive_infos[i].type;
    return skip(text, "Reference") ? TYPE_REF : TYPE_NONE;
}

/* The address is not numbered: it must not outlive the reference across a collection. */
Place unsafe_place(Builder *b, Node *base, Node *offset, JavaType type) {
    if (!node_is_zero(base))
        offset = append(b, &(Node){.op = IR_ADDRESS,
                                   .type = TYPE_LONG,
                                   .is_non_null = is_non_null_in(b, base, b->block),
                                   INPUTS(base, offset)});
    return (Place){.mode = AT_RAW, .base = offset, .type = type};
}

/* A constant offset within an instance makes an access like that of a field, which does not let the object escape. */
static Place access_place(Builder *b, Node *base, Node *offset, JavaType type) {
    const Class *cls = node_is_number(offset) && is_non_null_in(b, base, b->block) ? type_of(b, base).cls : NULL;
    if (!cls || class_is_array(cls) || class_is_interface(cls) || offset->bits < (int64_t)sizeof(ObjectHeader) ||
        offset->bits > (int64_t)cls->instance_size - type_size(type))
        return unsafe_place(b, base, offset, type);
    return (Place){
        .mode = AT_OBJECT, .base = base, .displacement = offset->bits, .type = type, .memory = MEMORY_UNKNOWN};
}

static Node *read(Builder *b, Place place) {
    Node *value = load(b, place);
    if (place.type != TYPE_BOOLEAN) return value;
    return binary_with(b, IR_USHR, binary(b, IR_OR, value, unary(b, IR_NEG, TYPE_INT, value)), 31);
}

static void update(Builder *b, const Verb *verb, Place place, const Method *method, Node **operands) {
    Node *old = append(b, &(Node){.op = verb->op,
                                  .type = place.type,
                                  .address = AT_RAW,
                                  .order = place.order,
                                  .value_type = place.type,
                                  .inputs = (Node *[]){place.base, operands[0], operands[verb->operands - 1]},
                                  .input_count = 1U + (uint32_t)verb->operands});
    if (place.type == TYPE_REF) mark_card(b, place);
    forget_all_memory(b);
    if (method->return_type == TYPE_BOOLEAN)
        complete_with_test(b, (Test){IF_EQ, old, operands[0], false});
    else
        complete_with(b, old);
}

static bool try_fence(Builder *b, const char *name) {
    for (size_t i = 0; i < COUNT_OF(fences); i++) {
        if (strcmp(name, fences[i].name) != 0) continue;
        append_fence(b, fences[i].order);
        forget_all_memory(b);
        complete_with(b, NULL);
        return true;
    }
    return false;
}

bool is_unsafe(const Class *cls) {
    return GET(cls->name) == SYMBOL("jdk/internal/misc/Unsafe") && GET(cls->loader) == loader_boot();
}

/* A store to the hash's place in HotSpot's header is left to the native. The JDK itself makes none. */
static bool may_store_hash(const Builder *b, Node *const *args, JavaType type) {
    return type == TYPE_INT && !node_is_zero(args[1]) &&
           class_is_boot_class(b->scope->owner, SYMBOL("sun/misc/Unsafe")) &&
           (!node_is_number(args[2]) || args[2]->bits == HOTSPOT_HASH_OFFSET);
}

bool try_unsafe_intrinsic(Builder *b, const Method *method, Node **args) {
    const char *rest = GET(method->name)->text;
    if (method->arg_count == 1) return try_fence(b, rest);
    const Verb *verb = verbs;
    while (verb < verbs + COUNT_OF(verbs) && !skip(&rest, verb->prefix)) verb++;
    if (verb == verbs + COUNT_OF(verbs) || method->arg_count != FIRST_OPERAND + verb->operands) return false;
    const JavaType type = skip_type(&rest);
    const bool is_atomic = verb->op != IR_LOAD && verb->op != IR_STORE;
    if (!type || strncmp(GET(method->shape)->text, "LLJ", FIRST_OPERAND) != 0) return false;
    if (is_atomic && (type != type_widened(type) || type_is_float(type))) return false;

    if (verb->op == IR_STORE && may_store_hash(b, args, type)) {
        if (node_is_number(args[2])) {
            call_plainly(b, method, args);
            return true;
        }
        check(b, (Test){IF_NE, args[2], constant(b, TYPE_LONG, HOTSPOT_HASH_OFFSET), false}, STATE_RARE, 0);
    }
    Place place = (is_atomic ? unsafe_place : access_place)(b, args[1], args[2], type);
    place.order = order_named(rest, is_atomic);
    if (is_atomic) {
        update(b, verb, place, method, args + FIRST_OPERAND);
    } else if (verb->op == IR_LOAD) {
        complete_with(b, read(b, place));
    } else {
        store(b, place, type == TYPE_BOOLEAN ? convert(b, args[FIRST_OPERAND], type) : args[FIRST_OPERAND]);
        complete_with(b, NULL);
    }
    return true;
}
