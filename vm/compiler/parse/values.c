/* Constants, value numbering, and what is known about values. Whatever is recorded holds in the blocks that one block
 * dominates, so nothing has to be undone when the parser moves to another path. */
#include "base/hash.h"
#include "hierarchy.h"
#include "vm/compiler/bounds.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/object.h"

/* Looking no further keeps the time linear. It only costs a chance to optimize. */
enum { SEARCH_LIMIT = 12 };
enum { FIRST_CAPACITY = 64 };

typedef struct {
    uint64_t kind_and_version, bits, left, right;
} Key;

typedef struct Numbered {
    Node *value;
    const Block *block; /* NULL: everywhere. */
    const struct Numbered *older;
} Numbered;

typedef struct {
    Key key;
    const Numbered *newest;
} Keyed;

/* It lives in the graph's arena, and so grows by being made anew. */
struct Numbering {
    HashTable *table; /* Of one more than an index in `keys`. */
    Keyed *keys;
    uint32_t capacity;
};

static uint32_t hash_of(const Key *key) {
    const uint64_t mixed = key->kind_and_version + (key->bits * 31 + key->left) * 1009 + key->right * 65599;
    return (uint32_t)(mixed * 0x9e3779b97f4a7c15 >> 32);
}

static void make_room(Graph *graph, struct Numbering *numbering, uint32_t capacity) {
    const struct Numbering old = *numbering;
    *numbering = (struct Numbering){
        hash_format(GRAPH_NEW(graph, char, hash_size_for(2 * (size_t)capacity)), 2 * (size_t)capacity),
        GRAPH_NEW(graph, Keyed, capacity), capacity};
    for (uint32_t i = 0; i < old.capacity; i++) {
        numbering->keys[i] = old.keys[i];
        hash_add(numbering->table, hash_of(&old.keys[i].key), i + 1);
    }
}

Builder builder_new(Graph *graph) {
    const Builder b = {.graph = graph, .numbering = GRAPH_NEW(graph, struct Numbering, 1)};
    make_room(graph, b.numbering, FIRST_CAPACITY);
    return b;
}

static Key key_of(const Builder *b, const Node *node, MemoryKind memory) {
    const uint32_t kind = (uint32_t)node->op << 24 | (uint32_t)node->type << 16 | node->value_type << 8 | node->variant;
    const uint64_t version = memory == MEMORY_IMMUTABLE ? 0 : b->memory.versions[memory];
    return (Key){version << 32 | kind, (uint64_t)node->bits, node->input_count > 0 ? node->inputs[0]->id : 0,
                 node->input_count > 1 ? node->inputs[1]->id : space_offset(node->link)};
}

static Keyed *find_key(const struct Numbering *numbering, const Key *key, uint32_t hash) {
    FOR_HASHED(number, numbering->table, hash) {
        if (!memcmp(&numbering->keys[number - 1].key, key, sizeof *key)) return &numbering->keys[number - 1];
    }
    return NULL;
}

static Node *find_in(const Builder *b, const Node *model, MemoryKind memory, const Block *block) {
    const Key key = key_of(b, model, memory);
    const Keyed *keyed = find_key(b->numbering, &key, hash_of(&key));
    int left = SEARCH_LIMIT;
    for (const Numbered *entry = keyed ? keyed->newest : NULL; entry && left--; entry = entry->older)
        if (!entry->block || block_dominates(entry->block, block)) return entry->value;
    return NULL;
}

Node *find_numbered(const Builder *b, const Node *key, MemoryKind memory) { return find_in(b, key, memory, b->block); }

void number(Builder *b, const Node *model, MemoryKind memory, Node *value, const Block *block) {
    struct Numbering *numbering = b->numbering;
    const Key key = key_of(b, model, memory);
    const uint32_t hash = hash_of(&key), count = numbering->table->count;
    Keyed *keyed = find_key(numbering, &key, hash);
    if (!keyed) {
        if (count == numbering->capacity) make_room(b->graph, numbering, 2 * count);
        hash_add(numbering->table, hash, count + 1);
        keyed = &numbering->keys[count];
        keyed->key = key;
    }
    Numbered *entry = GRAPH_NEW(b->graph, Numbered, 1);
    *entry = (Numbered){value, block, keyed->newest};
    keyed->newest = entry;
}

Node *append_numbered(Builder *b, const Node *model, MemoryKind memory) {
    Node *node = find_numbered(b, model, memory);
    if (!node) number(b, model, memory, node = append(b, model), b->block);
    return node;
}

void forget_memory(Builder *b, MemoryKind kind) {
    b->block->changed_memory |= 1U << kind;
    renew_memory(b, kind);
}

void forget_all_memory(Builder *b) {
    b->block->changed_memory = UINT32_MAX;
    renew_all_memory(b);
}

void renew_all_memory(Builder *b) {
    b->last_version++;
    for (MemoryKind kind = 0; kind < MEMORY_KIND_COUNT; kind++) b->memory.versions[kind] = b->last_version;
}

static Node *intern(Builder *b, const Node *model) {
    Node *node = find_numbered(b, model, MEMORY_IMMUTABLE);
    if (!node) number(b, model, MEMORY_IMMUTABLE, node = node_new(b->graph, model), NULL);
    return node;
}

Node *constant(Builder *b, JavaType type, int64_t bits) {
    return intern(b, &(Node){.op = IR_CONSTANT, .type = type, .bits = type_is_wide(type) ? bits : (int32_t)bits});
}

Node *link_constant(Builder *b, const void *target) {
    return intern(b, &(Node){.op = IR_CONSTANT, .type = TYPE_INT, .link = target});
}

Node *object_constant(Builder *b, Ref object) {
    Node *node = constant(b, TYPE_REF, object);
    if (object && !node->is_non_null) {
        VEC_PUSH(b->graph->request.constants, object);
        learn_type(b, node, object_class(object), true, NULL);
    }
    node->is_non_null = object;
    return node;
}

Node *value_constant(Builder *b, JavaType type, Value value) {
    return type == TYPE_REF ? object_constant(b, value.ref) : constant(b, type_widened(type), value.j);
}

Test test_non_null(Builder *b, Node *value) { return (Test){IF_NE, value, constant(b, TYPE_REF, 0), false}; }

static bool holds(Condition condition, int64_t left, int64_t right) {
    bool result;
    switch (condition & ~1) {
    case IF_EQ: result = left == right; break;
    case IF_LT: result = left < right; break;
    case IF_GT: result = left > right; break;
    case IF_BELOW: result = (uint64_t)left < (uint64_t)right; break;
    default: result = (uint64_t)left > (uint64_t)right;
    }
    return result != (condition & 1);
}

Test test_swapped(Test test) {
    static const Condition swapped[] = {IF_EQ, IF_NE,    IF_GT,        IF_LE,    IF_LT,
                                        IF_GE, IF_ABOVE, IF_NOT_ABOVE, IF_BELOW, IF_NOT_BELOW};
    return (Test){swapped[test.condition], test.right, test.left, test.if_unordered};
}

static void canonicalize(Test *test) {
    const Node *left = test->left;
    if (left->op == IR_COMPARE && node_is_zero(test->right) && test->condition <= IF_LE)
        *test = (Test){test->condition, left->inputs[0], left->inputs[1],
                       type_is_float(left->inputs[0]->type) && holds(test->condition, left->bits, 0)};
    const bool points_down = (test->condition & ~1) == IF_GT || (test->condition & ~1) == IF_ABOVE;
    if (!node_is_constant(test->right) && (node_is_constant(test->left) || points_down)) *test = test_swapped(*test);
}

/* A test and its negation share a key, whose value is 1 if the one with the even condition holds. */
#define TEST_KEY(test)                                                                  \
    (&(Node){.op = IR_CHECK,                                                            \
             .condition = (test).condition & ~1,                                        \
             .bits = ((test).condition & 1 ? test_negated(test) : (test)).if_unordered, \
             INPUTS((test).left, (test).right)})

static Verdict recall(const Builder *b, Test test, const Block *block) {
    const Node *known = find_in(b, TEST_KEY(test), MEMORY_IMMUTABLE, block);
    return known ? known->bits != (test.condition & 1) : MAYBE;
}

static Verdict decide_by_bounds(Condition condition, Bounds left, Bounds right) {
    if (condition >= IF_BELOW && (left.least < 0 || right.least < 0)) return MAYBE;
    if (condition <= IF_NE) return left.most < right.least || right.most < left.least ? condition == IF_NE : MAYBE;
    const bool at_one_end = holds(condition, left.least, right.most);
    return at_one_end == holds(condition, left.most, right.least) ? at_one_end : MAYBE;
}

/* Library code tests an index before the array access does. */
static bool is_tested_index(Builder *b, Node *index, Node *length, const Block *block) {
    return recall(b, (Test){IF_LT, index, length, false}, block) == ALWAYS &&
           (is_never_negative(index) || recall(b, (Test){IF_GE, index, int_constant(b, 0), false}, block) == ALWAYS);
}

static Verdict decide_in(Builder *b, const Test *test, const Block *block) {
    const Node *left = test->left, *right = test->right;
    if (!type_is_float(left->type)) {
        if (left == right) return holds(test->condition, 0, 0);
        if (node_is_number(left) && node_is_number(right)) return holds(test->condition, left->bits, right->bits);
        if (node_is_constant(left) && node_is_constant(right) && test->condition <= IF_NE)
            return holds(test->condition, space_offset(left->link), space_offset(right->link));
        if (left->is_non_null && node_is_zero(right)) return holds(test->condition, 1, 0);
    }
    if (left->type == TYPE_INT || left->type == TYPE_LONG) {
        const Verdict verdict = decide_by_bounds(test->condition, bounds_of(left), bounds_of(right));
        if (verdict != MAYBE) return verdict;
        if (test->condition == IF_BELOW && is_tested_index(b, test->left, test->right, block)) return ALWAYS;
    }
    return recall(b, *test, block);
}

Verdict decide(Builder *b, Test *test) {
    canonicalize(test);
    return decide_in(b, test, b->block);
}

void assume(Builder *b, Test test, const Block *block) {
    number(b, TEST_KEY(test), MEMORY_IMMUTABLE, int_constant(b, !(test.condition & 1)), block);
}

bool is_non_null_in(Builder *b, Node *value, const Block *block) {
    if (value->is_non_null) return true;
    const Test test = test_non_null(b, value);
    return decide_in(b, &test, block) == ALWAYS;
}

TypeFact type_in(const Node *value, const Block *block) {
    int left = SEARCH_LIMIT;
    for (const TypeFact *fact = value->facts; fact && left--; fact = fact->older)
        if (!fact->block || block_dominates(fact->block, block)) return *fact;
    return (TypeFact){0};
}

void learn_type(Builder *b, Node *value, Class *cls, bool exact, const Block *block) {
    const TypeFact known = b->block ? type_of(b, value) : (TypeFact){0};
    if (!cls || known.exact || node_is_zero(value)) return;
    if (known.cls && !exact && class_is_subtype(known.cls, cls)) return;
    TypeFact *fact = GRAPH_NEW(b->graph, TypeFact, 1);
    *fact = (TypeFact){cls, exact || class_has_no_subtypes(cls), block, value->facts};
    value->facts = fact;
}

/* Only names that mean the same class to every loader can be trusted without asking one. */
Node *declared_as(Builder *b, Node *value, const char *descriptor) {
    static const char string[] = "Ljava/lang/String;";
    if (value->type != TYPE_REF || value->facts) return value;
    if (descriptor[0] == '[' && type_of_letter(descriptor[1]) != TYPE_REF)
        learn_type(b, value, class_primitive_array((JavaType)descriptor[1]), true, b->block);
    else if (!strncmp(descriptor, string, sizeof string - 1))
        learn_type(b, value, loader_find(loader_boot(), SYMBOL("java/lang/String")), true, b->block);
    return value;
}
