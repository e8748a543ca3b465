/* Doing without the objects of the Vector API.
 *
 * The parser has put each result in an IR_BOX, and taken each operand out of its object by an IR_UNBOX. A phi whose
 * objects all have one class of vectors or masks counts as a box too, and gets a twin that merges their values. Taking
 * out what a box holds then needs no object. Unlike in escape.c, it does not matter how many names an object has, as
 * the API gives its objects no identity.
 *
 * A box is made only if something else uses it, and then so are those that a phi merges into it. A frame state is no
 * such use, unless a handler would need the object. It describes the object and its array for deoptimization instead.
 */
#include "vm/compiler/parse/lanes.h"
#include "vm/compiler/passes.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/object.h"

/* Each takes two of the numbers of removed objects. */
enum { MOST_BOXES_IN_STATE = 48 };

typedef struct {
    Species species; /* Has no class if the node is no box. */
    Node *value;
    bool is_made;
} Box;

typedef struct {
    Builder b;
    Box *by_id;
    uint32_t id_count;
    const Field *payload;
} Boxes;

static Box *box_of(const Boxes *all, const Node *node) {
    return node->id < all->id_count && all->by_id[node->id].species.cls ? &all->by_id[node->id] : NULL;
}

static bool is_unmade(const Box *box) { return box && !box->is_made; }

static void find_boxes(Boxes *all, Block *block) {
    FOR_NODES(phi, block->phis) {
        const Species species = species_of((Class *)phi->link);
        if (!species.cls) continue;
        all->by_id[phi->id] = (Box){species, phi_new(&all->b, block, species_type(species), phi->input_count), false};
        phi->link = NULL;
    }
    FOR_NODES(node, block->first) {
        if (node->op == IR_BOX) all->by_id[node->id] = (Box){species_of((Class *)node->link), node->inputs[0], false};
    }
}

/* True if one more box has to be made. */
static bool note_uses(const Boxes *all, const Node *node) {
    if (node->op == IR_UNBOX || is_unmade(box_of(all, node)) || node->id >= all->id_count) return false;
    bool changed = false;
    for (uint32_t i = 0, described = 0; i < node_operand_count(node); i++) {
        Box *box = box_of(all, *node_operand(node, i));
        if (!is_unmade(box)) continue;
        box->is_made = i < node->input_count || node->state->values[i - node->input_count].must_exist ||
                       ++described > MOST_BOXES_IN_STATE;
        changed |= box->is_made;
    }
    all->b.graph->budget.work += node_operand_count(node);
    return changed;
}

static void find_made(const Boxes *all) {
    Graph *graph = all->b.graph;
    for (bool changed = true; changed && !graph_is_too_large(graph);) {
        changed = false;
        FOR_BLOCKS(block, graph) {
            FOR_NODES(phi, block->phis) changed |= note_uses(all, phi);
            FOR_NODES(node, block->first) changed |= note_uses(all, node);
        }
    }
}

/* An object has an array with an element for each lane. */

static Class *array_class_of(Species species) {
    return class_primitive_array(species.is_mask ? TYPE_BOOLEAN : species.lanes.type);
}

static Place lanes_in(Species species, Node *array, MemoryKind memory) {
    return (Place){.mode = AT_OBJECT,
                   .base = array,
                   .displacement = ARRAY_DATA_OFFSET,
                   .type = species_type(species),
                   .memory = memory};
}

static Node *value_of(Boxes *all, Species species, Node *object) {
    const Box *box = box_of(all, object);
    if (box && box->species.cls == species.cls) return box->value;
    const Place payload = {.mode = AT_OBJECT,
                           .base = object,
                           .displacement = all->payload->offset,
                           .type = TYPE_REF,
                           .memory = MEMORY_IMMUTABLE};
    const Place lanes = lanes_in(species, load(&all->b, payload), MEMORY_IMMUTABLE);
    return species.is_mask ? mask_load(&all->b, species.lanes, lanes) : load(&all->b, lanes);
}

/* The node turns into the allocation of the object. */
static void make(Boxes *all, Node *node, const Box *box) {
    Builder *b = &all->b;
    const Class *array_class = array_class_of(box->species);
    const Stub stub = STUB_NEW_ARRAY_1 + __builtin_ctz(type_size(array_class->element_type));
    Node *array = append_stub(b, stub, TYPE_REF, link_constant(b, array_class),
                              int_constant(b, (int32_t)box->species.lanes.count), NULL);
    array->state = state_copy(b->graph, node->state, 0);
    const Place lanes = lanes_in(box->species, array, memory_of_elements(array_class->element_type));
    box->species.is_mask ? mask_store(b, box->species.lanes, lanes, box->value) : store(b, lanes, box->value);
    node->op = IR_STUB;
    node->stub = STUB_NEW;
    node->inputs[0] = link_constant(b, box->species.cls);
    node->link = NULL;
    node->is_inlined = array->is_inlined = true;
    block_append(b->block, node);
    skip_cards_of_new(b, node);
    store_field(b, all->payload, node, array);
    append_fence(b, ORDER_RELEASE);
}

/* The array has the number after the object's. */
static void describe(Boxes *all, Node *node, const Node *object, int32_t number) {
    enum { ENTRIES = 5 };
    Builder *b = &all->b;
    const Box *box = box_of(all, object);
    const Species species = box->species;
    Node *stand_in = constant(b, TYPE_REF, number), *array = constant(b, TYPE_REF, number + 1);
    FrameState *state = node->state = state_copy(b->graph, node->state, ENTRIES);
    state_replace(state, object, stand_in);
    state_add_field(state, array, ARRAY_LENGTH_OFFSET, TYPE_INT, int_constant(b, (int32_t)species.lanes.count));
    state_add_class(b, state, array, array_class_of(species));
    state_add_field(state, array, species.is_mask ? VIRTUAL_BOOLEANS : ARRAY_DATA_OFFSET, TYPE_LONG, box->value);
    state_add_class(b, state, stand_in, species.cls);
    state_add_field(state, stand_in, all->payload->offset, TYPE_REF, array);
    if (b->graph->virtual_object_count <= (uint32_t)number) b->graph->virtual_object_count = (uint32_t)number + 1;
}

static void describe_boxes(Boxes *all, Node *node) {
    int32_t number = 1;
    for (uint32_t i = node->input_count; i < node_operand_count(node); i++) {
        if (!is_unmade(box_of(all, *node_operand(node, i)))) continue;
        describe(all, node, *node_operand(node, i), number);
        number += 2;
    }
}

static void give_values_to_phis(Boxes *all, const Block *from) {
    const Block *block = from->successors[0];
    uint32_t edge = 0;
    while (block->predecessors[edge] != from) edge++;
    FOR_NODES(phi, block->phis) {
        const Box *box = box_of(all, phi);
        if (box) box->value->inputs[edge] = value_of(all, box->species, phi->inputs[edge]);
    }
}

static void rewrite(Boxes *all, Block *block) {
    Node *node = block->first;
    block->first = block->last = NULL;
    all->b.block = block;
    for (Node *next; node; node = next) {
        next = node->next;
        const Box *box = box_of(all, node);
        if (node->op == IR_UNBOX) node->replacement = value_of(all, species_of((Class *)node->link), node->inputs[0]);
        if (node->op == IR_UNBOX || is_unmade(box)) continue;
        describe_boxes(all, node);
        if (node->op == IR_GOTO) give_values_to_phis(all, block);
        box ? make(all, node, box) : block_append(block, node);
    }
}

bool pass_remove_boxes(Graph *graph) {
    if (!graph->has_vectors) return true;
    Boxes all = {.b = builder_new(graph),
                 .by_id = GRAPH_NEW(graph, Box, graph->node_count),
                 .id_count = graph->node_count,
                 .payload = boot_field("jdk/internal/vm/vector/VectorSupport$VectorPayload", "payload")};
    FOR_BLOCKS(block, graph) find_boxes(&all, block);
    find_made(&all);
    FOR_BLOCKS(block, graph) {
        if (graph_is_too_large(graph)) return false;
        rewrite(&all, block);
    }
    return pass_prune(graph);
}
