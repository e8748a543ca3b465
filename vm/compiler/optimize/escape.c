/* Escape analysis and scalar replacement: an object that the code only reads, writes and compares is never made.
 *
 * A round starts with every small allocation as a candidate, and strikes out each that has any other use: one that is
 * passed to a call, stored, locked, returned or merged by a phi escapes. This ignores control flow, so an object that
 * escapes on one path is made on all. The round then walks the blocks in order, carrying the value that each field of
 * each remaining object holds. A store changes that value, a load is replaced by it, and where paths with different
 * values meet, a phi merges them. At a loop header every field gets one, and pruning removes those that were needless.
 *
 * A frame state is no escape. It gets a small number in place of the reference, and the class and the fields as further
 * values, from which deoptimization makes the object after all. That can run out of memory, and the exception must then
 * find its handler's values ready. So a state does make an object escape if a handler would need it.
 *
 * An object that was stored only in a removed one has lost that use, and has its turn in the next round. */
#include "hierarchy.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/passes.h"
#include "vm/core/objects/object.h"

enum { MOST_FIELDS = 16, MOST_OBJECTS_IN_ROUND = 48, MOST_ROUNDS = 4 };

typedef struct {
    Node *allocation, *stand_in;
    bool escapes;
    uint32_t first_value, field_count;
    struct {
        uint16_t offset;
        JavaType type;
    } fields[MOST_FIELDS];
} Object;

typedef struct {
    Builder b;
    uint32_t last_number;
    /* For one round. */
    Object **by_id;
    uint32_t id_count;
    VEC(Object *) objects;
    uint32_t value_count;
    Node ***exit_values; /* By block: what each field of each object holds. */
} Analysis;

static bool is_new_array(const Node *node) { return node->stub >= STUB_NEW_ARRAY_1 && node->stub <= STUB_NEW_ARRAY_8; }

/* Inline code means that the class is known and ready. */
static const Class *allocated_class(const Node *node) {
    const bool allocates = node->op == IR_STUB && node->is_inlined && (node->stub == STUB_NEW || is_new_array(node));
    return allocates ? node->inputs[0]->link : NULL;
}

/* A weak reference's field would turn into a strong value. */
static bool is_small_allocation(const Node *node) {
    const Class *cls = allocated_class(node);
    if (!cls || !class_is_array(cls)) return cls && cls->instance_size < LARGEST_VIRTUAL_SIZE && !cls->reference_kind;
    return node_is_number(node->inputs[1]) && (uint64_t)node->inputs[1]->bits <= MOST_FIELDS &&
           type_size(cls->element_type) >= 4;
}

/* The header of a new object, or the display of its class. `base` is the load's input before any replacement. */
static Node *fold_load(Builder *b, const Node *load, const Node *base) {
    if (load->address == AT_SPACE && !node_is_constant(base) && load->inputs[0]->link && base->address == AT_OBJECT &&
        !base->bits && (size_t)load->bits < sizeof(ClassLink[CLASS_DISPLAY_SIZE])) {
        const Class *super =
            GET(((const Class *)load->inputs[0]->link)->display[(size_t)load->bits / sizeof(ClassLink)]);
        return super ? link_constant(b, super) : NULL;
    }
    const Node *object = load->inputs[0];
    if (load->address != AT_OBJECT || !allocated_class(object)) return NULL;
    if (load->bits == offsetof(ObjectHeader, cls)) return object->inputs[0];
    return is_new_array(object) && load->bits == ARRAY_LENGTH_OFFSET ? object->inputs[1] : NULL;
}

static void replace(Node *node, Node *value) {
    node->replacement = value;
    node_discard(node);
}

/* Parsing could not see the class of an object that came out of a field. Its tests would count as uses. */
static void fold_type_tests(Builder *b, Node *node) {
    const Node *first = node->input_count ? node->inputs[0] : NULL;
    node_resolve_operands(node);
    if (!first) return;
    if (node->op == IR_LOAD) {
        Node *value = fold_load(b, node, first);
        if (value) replace(node, value);
    } else if (node->op == IR_CHECK) {
        if (decide(b, (Test[]){test_of(node)}) == ALWAYS) node_discard(node);
    } else if (node->op == IR_STUB && node->stub == STUB_CHECK_CAST && allocated_class(node->inputs[0])) {
        if (class_is_subtype(allocated_class(node->inputs[0]), node->inputs[1]->link)) node_discard(node);
    }
}

static Object *object_of(const Analysis *a, const Node *value) {
    Object *object = value->id < a->id_count ? a->by_id[value->id] : NULL;
    return object && !object->escapes ? object : NULL;
}

static uint32_t field_index(const Object *object, const Node *access) {
    uint32_t index = 0;
    while (index < object->field_count && object->fields[index].offset != access->bits) index++;
    return index;
}

/* An access beyond the end of an array follows a check that fails. */
static bool note_access(Object *object, const Node *access) {
    const Node *allocation = object->allocation;
    const Class *cls = allocated_class(allocation);
    const int64_t size = class_is_array(cls)
                             ? ARRAY_DATA_OFFSET + allocation->inputs[1]->bits * type_size(cls->element_type)
                             : cls->instance_size;
    if (access->address != AT_OBJECT || access->bits < (int64_t)sizeof(ObjectHeader) ||
        access->bits + type_size(access->value_type) > size)
        return false;
    const uint32_t index = field_index(object, access);
    if (index < object->field_count) return object->fields[index].type == access->value_type;
    if (index == MOST_FIELDS) return false;
    object->fields[index].offset = (uint16_t)access->bits;
    object->fields[object->field_count++].type = access->value_type;
    return true;
}

static bool is_harmless_use(Object *object, const Node *node, uint32_t index) {
    if (index >= node->input_count) return !node->state->values[index - node->input_count].must_exist;
    if (node->op == IR_LOAD || node->op == IR_STORE) return !index && note_access(object, node);
    return node->op == IR_MARK_CARD || node->op == IR_CHECK || node->op == IR_BRANCH;
}

static void note_uses(const Analysis *a, const Node *node) {
    node_resolve_operands(node);
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        Object *object = object_of(a, *node_operand(node, i));
        if (object && !is_harmless_use(object, node, i)) object->escapes = true;
    }
}

static void find_candidates(Analysis *a) {
    Graph *graph = a->b.graph;
    a->id_count = graph->node_count;
    a->by_id = GRAPH_NEW(graph, Object *, a->id_count);
    a->objects.count = 0;
    FOR_BLOCKS(block, graph) {
        a->b.block = block;
        FOR_NODES(node, block->first) {
            fold_type_tests(&a->b, node);
            if (!is_small_allocation(node)) continue;
            VEC_PUSH(&a->objects, a->by_id[node->id] = GRAPH_NEW(graph, Object, 1));
            a->by_id[node->id]->allocation = node;
        }
    }
}

/* Leaves in `objects` those that this round removes. */
static void find_objects(Analysis *a) {
    find_candidates(a);
    FOR_BLOCKS(block, a->b.graph) {
        FOR_NODES(phi, block->phis) note_uses(a, phi);
        FOR_NODES(node, block->first) note_uses(a, node);
    }
    size_t count = a->value_count = 0;
    for (size_t i = 0; i < a->objects.count; i++) {
        Object *object = a->objects.items[i];
        object->escapes |= count == MOST_OBJECTS_IN_ROUND || a->last_number == MOST_VIRTUAL_OBJECTS;
        if (object->escapes) continue;
        object->stand_in = constant(&a->b, TYPE_REF, ++a->last_number);
        object->first_value = a->value_count;
        a->value_count += object->field_count;
        a->objects.items[count++] = object;
    }
    a->objects.count = count;
}

/* A new phi has its value's index in `bits`, and no inputs yet. */
static Node *merged_value(Analysis *a, Block *block, uint32_t index) {
    Node *first = a->exit_values[block->predecessors[0]->index][index];
    bool differs = block->is_loop_header;
    for (uint32_t i = 1; i < block->predecessor_count && !differs; i++)
        differs = a->exit_values[block->predecessors[i]->index][index] != first;
    if (!differs) return first;
    Node *phi = phi_new(&a->b, block, first->type, block->predecessor_count);
    phi->bits = index;
    return phi;
}

static Node **entry_values(Analysis *a, Block *block) {
    Node **values = GRAPH_NEW(a->b.graph, Node *, a->value_count);
    for (size_t i = 0; i < a->objects.count; i++) {
        const Object *object = a->objects.items[i];
        if (object->allocation->block == block || !block_dominates(object->allocation->block, block)) continue;
        for (uint32_t index = object->first_value; index < object->first_value + object->field_count; index++)
            values[index] = merged_value(a, block, index);
    }
    return values;
}

static void complete_phis(const Analysis *a, const Block *block) {
    for (const Node *phi = block->phis; phi && phi->id >= a->id_count; phi = phi->next)
        for (uint32_t i = 0; i < phi->input_count; i++)
            phi->inputs[i] = a->exit_values[block->predecessors[i]->index][phi->bits];
}

static void add_field(FrameState *state, const Object *object, uint32_t offset, JavaType type, Node *value) {
    VirtualField field = {.slot = 0};
    field.size_log2 = (uint32_t)__builtin_ctz(type_size(type));
    field.offset = offset;
    field.object = (uint32_t)object->stand_in->bits;
    state->values[state->value_count++] = (StateValue){value, field.slot, STATE_OBJECT_LEVEL, NO_REGISTER, false};
}

static void describe(Builder *b, Node *node, const Object *object, Node *const *values) {
    const Node *allocation = object->allocation;
    FrameState *state = node->state = state_copy(b->graph, node->state, object->field_count + 2);
    for (uint32_t i = 0; i < state->value_count; i++)
        if (state->values[i].value == allocation) state->values[i].value = object->stand_in;
    if (is_new_array(allocation)) add_field(state, object, ARRAY_LENGTH_OFFSET, TYPE_INT, allocation->inputs[1]);
    add_field(state, object, offsetof(ObjectHeader, cls), TYPE_INT,
              int_constant(b, (int32_t)space_offset(allocation->inputs[0]->link)));
    for (uint32_t i = 0; i < object->field_count; i++) {
        Node *value = values[object->first_value + i];
        if (!node_is_number(value) || value->bits)
            add_field(state, object, object->fields[i].offset, object->fields[i].type, value);
    }
}

/* A store to a narrow field cuts its value, so it turns into that conversion. */
static Node *stored_value(Node *store) {
    Node *value = store->inputs[1];
    if (type_size(store->value_type) >= 4 || store->value_type == TYPE_BOOLEAN) {
        node_discard(store);
        return value;
    }
    store->op = IR_CONVERT;
    store->type = TYPE_INT;
    store->variant = 0;
    store->bits = 0;
    store->inputs[0] = value;
    store->input_count = 1;
    store->state = NULL;
    return store;
}

static void rewrite(Analysis *a, Node *node, Node **values) {
    node_resolve_operands(node);
    const Object *object = object_of(a, node);
    for (uint32_t i = 0; object && i < object->field_count; i++)
        values[object->first_value + i] = constant(&a->b, type_widened(object->fields[i].type), 0);
    object =
        node->op >= IR_LOAD && node->op <= IR_MARK_CARD && node->input_count ? object_of(a, node->inputs[0]) : NULL;
    if (object) {
        Node **field = &values[object->first_value + field_index(object, node)];
        if (node->op == IR_STORE)
            *field = stored_value(node);
        else
            replace(node, node->op == IR_LOAD ? *field : NULL);
    }
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        if (!(object = object_of(a, *node_operand(node, i)))) continue;
        if (i < node->input_count)
            node->inputs[i] = object->stand_in;
        else
            describe(&a->b, node, object, values);
    }
}

static bool remove_objects(Analysis *a) {
    Graph *graph = a->b.graph;
    a->exit_values = GRAPH_NEW(graph, Node **, graph->blocks.count);
    FOR_BLOCKS(block, graph) {
        Node **values = a->exit_values[block->index] = entry_values(a, block);
        FOR_NODES(node, block->first) {
            if (graph_is_too_large(graph)) return false;
            rewrite(a, node, values);
        }
    }
    FOR_BLOCKS(block, graph) complete_phis(a, block);
    for (size_t i = 0; i < a->objects.count; i++) node_discard(a->objects.items[i]->allocation);
    return true;
}

bool pass_remove_objects(Graph *graph) {
    if (!graph->request.is_hot || graph->is_irreducible || is_debugged()) return true;
    Analysis a = {.b = builder_new(graph)};
    bool fits = true;
    for (int round = 0; fits && round < MOST_ROUNDS && (!round || a.objects.count); round++) {
        find_objects(&a);
        fits = (!a.objects.count || remove_objects(&a)) && pass_prune(graph);
    }
    graph->has_virtual_objects = a.last_number;
    free(a.objects.items);
    return fits;
}
