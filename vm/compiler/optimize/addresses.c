/* Cheaper addresses for the elements that a loop accesses, and fewer stores. */
#include "vm/compiler/bounds.h"
#include "vm/compiler/optimize/loop.h"
#include "vm/compiler/vector.h"

enum { MOST_INDEXES = 8, FARTHEST_NEIGHBOUR = 1 << 12 };

static bool accesses_element(const Node *node) {
    return (node->op == IR_LOAD || node->op == IR_STORE) && node->address == AT_ELEMENT;
}

typedef struct {
    const Node *access;
    Linear index;
} Indexed;

static bool take_index(Node *access, const Linear *index, const Indexed *earlier) {
    const int64_t distance = index->constant - earlier->index.constant;
    if (index->factor != earlier->index.factor || index->invariant != earlier->index.invariant ||
        llabs(distance) > FARTHEST_NEIGHBOUR || !block_dominates(earlier->access->block, access->block))
        return false;
    access->inputs[1] = earlier->access->inputs[1];
    access->bits += distance * type_size(access->value_type);
    return true;
}

/* Both indexes are in range, so neither is negative, and their distance has not wrapped around. */
void loop_share_indexes(Loop *loop, const Counter *counter) {
    Indexed known[MOST_INDEXES];
    size_t count = 0;
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            Linear index;
            if (!accesses_element(node) || !loop_find_linear(loop, counter, node->inputs[1], &index) || !index.factor)
                continue;
            size_t i = 0;
            while (i < count && !take_index(node, &index, &known[i])) i++;
            if (i == count && count < MOST_INDEXES) known[count++] = (Indexed){node, index};
        }
    }
}

/* Which byte of `whole` the store writes, or -1. */
static int byte_stored(const Node *store, Node **whole) {
    Node *value = store->inputs[2];
    while ((value->op == IR_CONVERT && !type_is_float(value->inputs[0]->type) && value->type == TYPE_INT) ||
           (value->op == IR_AND && node_is_number(value->inputs[1]) && (uint8_t)value->inputs[1]->bits == UINT8_MAX))
        value = value->inputs[0];
    const bool is_shifted = (value->op == IR_SHR || value->op == IR_USHR) && node_is_number(value->inputs[1]);
    *whole = is_shifted ? value->inputs[0] : value;
    return !is_shifted ? 0 : shift_count(value) % 8 ? -1 : shift_count(value) / 8;
}

static bool stores_byte(const Node *node) {
    return node->op == IR_STORE && accesses_element(node) && node->value_type == TYPE_BYTE && !node_has_vector(node);
}

/* The store of the next byte of the array, if nothing could see memory on the way there. */
static Node *next_byte_store(const Node *store) {
    Node *next = store->next;
    while (node_is_arithmetic(next) || next->op == IR_NOTHING) next = next->next;
    return stores_byte(next) && next->inputs[0] == store->inputs[0] && next->inputs[1] == store->inputs[1] &&
                   next->bits == store->bits + 1
               ? next
               : NULL;
}

/* Whether the stores from `first` on write `size` bytes of one value, from its lowest or down to it. */
static bool stores_whole(const Node *first, int size, bool is_reversed) {
    Node *whole, *other;
    byte_stored(first, &whole);
    const Node *store = first;
    for (int i = 0; i < size; store = next_byte_store(store), i++)
        if (!store || byte_stored(store, &other) != (is_reversed ? size - 1 - i : i) || other != whole) return false;
    return true;
}

static Node *insert_behind(Graph *graph, Node **place, const Node *model) {
    return *place = block_insert(graph, (*place)->block, &(*place)->next, model);
}

static Node *insert_conversion(Graph *graph, Node **place, Node *value, JavaType type) {
    if (value->type == type) return value;
    return insert_behind(graph, place, &(Node){.op = IR_CONVERT, .type = type, .value_type = type, INPUTS(value)});
}

/* The one store is like that of Unsafe, which the vectorizer knows, but for the kind of memory that it changes. */
static void merge_stores(Graph *graph, Node *first, JavaType type, bool is_reversed) {
    Node *value, *place = first, *array = first->inputs[0], *index = first->inputs[1];
    byte_stored(first, &value);
    Node *store = first;
    for (uint32_t i = 0; i < type_size(type); i++) {
        Node *next = next_byte_store(store);
        node_discard(store);
        store = next;
    }
    value = insert_conversion(graph, &place, value, type);
    if (is_reversed) value = insert_behind(graph, &place, &(Node){.op = IR_REVERSE_BYTES, .type = type, INPUTS(value)});
    index = insert_conversion(graph, &place, index, TYPE_LONG);
    Node *address = insert_behind(
        graph, &place, &(Node){.op = IR_ADDRESS, .type = TYPE_LONG, .is_non_null = true, INPUTS(array, index)});
    insert_behind(graph, &place,
                  &(Node){.op = IR_STORE,
                          .address = AT_RAW,
                          .value_type = type,
                          .memory = first->memory,
                          .bits = first->bits,
                          INPUTS(address, value)});
}

void loop_merge_stores(const Loop *loop) {
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            if (!stores_byte(node)) continue;
            const int first_byte = byte_stored(node, &(Node *){0});
            const JavaType type = stores_whole(node, sizeof(int64_t), first_byte) ? TYPE_LONG : TYPE_INT;
            if (stores_whole(node, (int)type_size(type), first_byte))
                merge_stores(loop->b.graph, node, type, first_byte);
        }
    }
}

/* The reference stays live in `renewal`, which pins the array. */
void loop_address_arrays_directly(Loop *loop, Block *renewal) {
    Builder *b = &loop->b;
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            const bool marks_card = node->op == IR_STORE && node->value_type == TYPE_REF;
            if (!accesses_element(node) || marks_card || !is_invariant(loop, node->inputs[0])) continue;
            Node *array = node->inputs[0];
            const Node address = {
                .op = IR_ADDRESS, .type = TYPE_LONG, .is_non_null = true, INPUTS(array, constant(b, TYPE_LONG, 0))};
            if (renewal && !find_numbered(b, &address, MEMORY_SAFEPOINTS))
                block_append(renewal, node_new(b->graph, &(Node){.op = IR_KEEP_ALIVE, INPUTS(array)}));
            node->inputs[0] = append_numbered(b, &address, MEMORY_SAFEPOINTS);
            node->address = AT_RAW_ELEMENT;
        }
    }
}
