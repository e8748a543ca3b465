/* Escape analysis and scalar replacement: an object that the code only reads, writes, compares and locks is never made.
 *
 * A round starts with every small allocation as a candidate, and strikes out each that has any other use: one that is
 * passed to a call, stored or returned escapes. This ignores control flow, so an object that escapes on one path is
 * made on all. The round then walks the blocks in order, carrying the value that each field of each remaining object
 * holds. A store changes that value, a load is replaced by it, and where paths with different values meet, a phi merges
 * them. At a loop header every field gets one, and pruning removes those that were needless. How often the object is
 * locked counts as one more field, which is a constant everywhere.
 *
 * A phi of objects of one class is a candidate too, whose fields are phis of theirs. Such objects form a group, which
 * escapes as one. Each must be dead past the phi, so that no object has two names. If the class is immutable, the phi
 * may also merge objects that exist anyway, such as a box from the cache of valueOf. Their fields are loaded on the way
 * in, and one more field holds the object itself.
 *
 * A frame state is no escape. It gets a small number in place of the reference, and the class and the fields as further
 * values, from which deoptimization makes the object after all. That can run out of memory, and the exception must then
 * find its handler's values ready. So a state does make an object escape if a handler would need it.
 *
 * An object that was stored only in a removed one has lost that use, and has its turn in the next round. */
#include "hierarchy.h"
#include "vm/compiler/bounds.h"
#include "vm/compiler/optimize/locks.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/passes.h"
#include "vm/core/objects/box.h"
#include <sys/param.h>

enum { MOST_FIELDS = 16, MOST_OBJECTS_IN_ROUND = 48, MOST_ROUNDS = 4, MOST_MERGED = 64 };

typedef struct Object {
    Node *origin; /* An allocation or a phi. */
    Node *stand_in;
    uint32_t first_value;
    uint64_t merged_bit;   /* Its bit in sets of live objects, if its group has a phi. */
    struct Object *leader; /* Of its group, or on the way there. The rest counts only in a leader. */
    bool escapes, has_existing, is_admitted;
    uint32_t member_count, field_count;
    struct {
        uint16_t offset;
        JavaType type;
    } fields[MOST_FIELDS];
} Object;

typedef struct {
    Builder b;
    /* For one round. */
    Object **by_id;
    uint32_t id_count;
    VEC(Object *) objects;
    uint32_t value_count;
    const Object **by_value;
    Node ***exit_values; /* By block: what each field of each object holds. */
} Analysis;

/* Inline code means that the class is known and ready. */
static const Class *allocated_class(const Node *node) {
    return node_is_new(node) && node->is_inlined ? node->inputs[0]->link : NULL;
}

/* Not NULL only for an object that is not null. See find_classes_of_phis. */
static const Class *exact_class(const Node *node) { return node->op == IR_PHI ? node->link : allocated_class(node); }

/* A weak reference's field would turn into a strong value. */
static bool is_candidate(const Node *node) {
    const Class *cls = exact_class(node);
    if (!cls || !class_is_array(cls)) return cls && cls->instance_size < LARGEST_VIRTUAL_SIZE && !cls->reference_kind;
    return node->op != IR_PHI && node_is_number(node->inputs[1]) && (uint64_t)node->inputs[1]->bits <= MOST_FIELDS &&
           type_size(cls->element_type) >= 4;
}

static bool is_immutable(const Class *cls) {
    return boxed_type(cls) != TYPE_NONE || GET(cls->name) == SYMBOL("java/util/Optional");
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
    if (load->address != AT_OBJECT || !exact_class(object)) return NULL;
    if (load->bits == offsetof(ObjectHeader, cls)) return link_constant(b, exact_class(object));
    return node_is_new_array(object) && load->bits == ARRAY_LENGTH_OFFSET ? object->inputs[1] : NULL;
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
    } else if (node->op == IR_STUB && node->stub == STUB_CHECK_CAST && exact_class(node->inputs[0])) {
        if (class_is_subtype(exact_class(node->inputs[0]), node->inputs[1]->link)) node_discard(node);
    }
}

static Object *group_of(const Object *object) {
    while (object->leader != object) object = object->leader;
    return object->leader;
}

static Object *candidate_of(const Analysis *a, const Node *value) {
    return value->id < a->id_count ? a->by_id[value->id] : NULL;
}

static Object *object_of(const Analysis *a, const Node *value) {
    Object *object = candidate_of(a, value);
    return object && !group_of(object)->escapes ? object : NULL;
}

static uint32_t field_index(const Object *group, int64_t offset) {
    uint32_t index = 0;
    while (index < group->field_count && group->fields[index].offset != offset) index++;
    return index;
}

static bool note_field(Object *group, int64_t offset, JavaType type) {
    const uint32_t index = field_index(group, offset);
    if (index < group->field_count) return true;
    if (index == MOST_FIELDS) return false;
    group->fields[index].offset = (uint16_t)offset;
    group->fields[group->field_count++].type = type;
    return true;
}

static bool has_field_at(const Class *cls, int64_t offset, JavaType type) {
    for (; cls; cls = GET(cls->super))
        for (const Field *field = GET(cls->fields); field < GET(cls->fields) + cls->field_count; field++)
            if (!(field->access & ACC_STATIC) && field->offset == offset) return field->type == type;
    return false;
}

static bool has_element_at(const Node *array, int64_t offset, JavaType type) {
    return exact_class(array)->element_type == type && offset >= ARRAY_DATA_OFFSET &&
           offset < ARRAY_DATA_OFFSET + array->inputs[1]->bits * type_size(type);
}

/* An access that does not fit the object follows a test that fails. Its field would overlap the real ones. */
static bool note_access(Object *group, const Node *access) {
    const Class *cls = exact_class(group->origin);
    const bool fits = class_is_array(cls) ? has_element_at(group->origin, access->bits, access->value_type)
                                          : has_field_at(cls, access->bits, access->value_type);
    return access->address == AT_OBJECT && fits && note_field(group, access->bits, access->value_type);
}

static bool note_locking(const Analysis *a, Object *group) {
    if (field_index(group, VIRTUAL_LOCK_COUNT) < group->field_count) return true;
    return group->member_count == 1 && !group->has_existing && locks_are_balanced(a->b.graph, group->origin) &&
           note_field(group, VIRTUAL_LOCK_COUNT, TYPE_INT);
}

static bool is_harmless_use(const Analysis *a, const Object *object, const Node *node, uint32_t index) {
    Object *group = group_of(object);
    const bool may_exist = group->has_existing && object->origin->op == IR_PHI;
    if (lock_step(node) && node->inputs[0] == object->origin) return note_locking(a, group);
    if (index >= node->input_count) return !node->state->values[index - node->input_count].must_exist;
    switch (node->op) {
    case IR_PHI: /* The classes differ only behind a cast that fails. */
        return candidate_of(a, node) && exact_class(node) == exact_class(object->origin);
    case IR_LOAD: return !index && note_access(group, node);
    case IR_STORE: return !index && !may_exist && note_access(group, node);
    case IR_CHECK:
    case IR_BRANCH: return !may_exist || node_is_zero(node->inputs[!index]);
    default: return node->op == IR_MARK_CARD;
    }
}

static void note_uses(const Analysis *a, const Node *node) {
    node_resolve_operands(node);
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        const Object *object = object_of(a, *node_operand(node, i));
        if (object && !is_harmless_use(a, object, node, i)) group_of(object)->escapes = true;
    }
}

static void consider(Analysis *a, Node *node) {
    if (!is_candidate(node)) return;
    Object *object = a->by_id[node->id] = GRAPH_NEW(a->b.graph, Object, 1);
    *object = (Object){.origin = node, .leader = object, .member_count = 1};
    VEC_PUSH(&a->objects, object);
}

static void find_candidates(Analysis *a) {
    Graph *graph = a->b.graph;
    a->id_count = graph->node_count;
    a->by_id = GRAPH_NEW(graph, Object *, a->id_count);
    a->objects.count = 0;
    FOR_BLOCKS(block, graph) {
        a->b.block = block;
        FOR_NODES(phi, block->phis) consider(a, phi);
        FOR_NODES(node, block->first) {
            fold_type_tests(&a->b, node);
            consider(a, node);
        }
    }
}

/* Merges. */

static void join_inputs(const Analysis *a, const Object *merge) {
    node_resolve_operands(merge->origin);
    for (uint32_t i = 0; i < merge->origin->input_count; i++) {
        const Object *input = candidate_of(a, merge->origin->inputs[i]);
        Object *one = group_of(merge), *other = input ? group_of(input) : one;
        one->has_existing |= !input;
        if (one == other) continue;
        Object *larger = one->member_count > other->member_count ? one : other, *smaller = larger == one ? other : one;
        smaller->leader = larger;
        larger->member_count += smaller->member_count;
        larger->has_existing |= smaller->has_existing;
    }
}

static void form_groups(const Analysis *a) {
    for (size_t i = 0; i < a->objects.count; i++)
        if (a->objects.items[i]->origin->op == IR_PHI) join_inputs(a, a->objects.items[i]);
    for (size_t i = 0; i < a->objects.count; i++) {
        Object *group = a->objects.items[i];
        if (group->leader != group || !group->has_existing) continue;
        group->escapes = group->member_count == 1 || !is_immutable(exact_class(group->origin));
        note_field(group, VIRTUAL_EXISTING, TYPE_REF);
    }
}

static uint64_t merged_bit_of(const Analysis *a, const Node *value) {
    const Object *object = candidate_of(a, value);
    return object ? object->merged_bit : 0;
}

/* Of merged objects. What a block's phis make is not live into it, and what they take is used by a predecessor. */
typedef struct {
    uint64_t made, live_in;
} Liveness;

static Liveness *find_merged_liveness(const Analysis *a) {
    Graph *graph = a->b.graph;
    Liveness *all = GRAPH_NEW(graph, Liveness, graph->blocks.count);
    FOR_BLOCKS(block, graph) {
        FOR_NODES(phi, block->phis) {
            all[block->index].made |= merged_bit_of(a, phi);
            for (uint32_t i = 0; i < phi->input_count; i++)
                all[block->predecessors[i]->index].live_in |= merged_bit_of(a, phi->inputs[i]);
        }
        FOR_NODES(node, block->first) {
            all[block->index].made |= merged_bit_of(a, node);
            for (uint32_t i = 0; i < node_operand_count(node); i++)
                all[block->index].live_in |= merged_bit_of(a, *node_operand(node, i));
        }
    }
    for (size_t i = 0; i < graph->blocks.count; i++) all[i].live_in &= ~all[i].made;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = graph->blocks.count; i--;) {
            const Block *block = graph->blocks.items[i];
            const uint64_t before = all[i].live_in;
            for (uint32_t next = 0; next < block->successor_count; next++)
                all[i].live_in |= all[block->successors[next]->index].live_in & ~all[i].made;
            changed |= all[i].live_in != before;
        }
    }
    return all;
}

static void refuse_second_names(const Analysis *a, const Block *block, uint64_t live_in) {
    for (uint32_t i = 0; block->phis && i < block->predecessor_count; i++) {
        uint64_t named = live_in;
        FOR_NODES(phi, block->phis) {
            const uint64_t bit = merged_bit_of(a, phi->inputs[i]);
            if (named & bit) group_of(candidate_of(a, phi->inputs[i]))->escapes = true;
            named |= bit;
        }
    }
}

static void check_merges(const Analysis *a) {
    uint32_t count = 0;
    for (size_t i = 0; i < a->objects.count; i++) {
        Object *object = a->objects.items[i], *group = group_of(object);
        if (group->escapes || group->member_count == 1) continue;
        if (count == MOST_MERGED)
            group->escapes = true;
        else
            object->merged_bit = (uint64_t)1 << count++;
    }
    if (!count) return;
    const Liveness *all = find_merged_liveness(a);
    FOR_BLOCKS(block, a->b.graph) refuse_second_names(a, block, all[block->index].live_in);
}

/* Removing. */

/* Leaves in `objects` those that this round removes. */
static void find_objects(Analysis *a) {
    find_candidates(a);
    form_groups(a);
    FOR_BLOCKS(block, a->b.graph) {
        FOR_NODES(phi, block->phis) note_uses(a, phi);
        FOR_NODES(node, block->first) note_uses(a, node);
    }
    check_merges(a);
    uint32_t room = MIN((uint32_t)MOST_OBJECTS_IN_ROUND, MOST_VIRTUAL_OBJECTS - a->b.graph->virtual_object_count);
    a->by_value = GRAPH_NEW(a->b.graph, const Object *, MIN(room, a->objects.count) * MOST_FIELDS);
    size_t count = a->value_count = 0;
    for (size_t i = 0; i < a->objects.count; i++) {
        Object *object = a->objects.items[i], *group = group_of(object);
        group->escapes |= !group->is_admitted && group->member_count > room;
        if (group->escapes) continue;
        if (!group->is_admitted) room -= group->member_count;
        group->is_admitted = true;
        object->stand_in = constant(&a->b, TYPE_REF, ++a->b.graph->virtual_object_count);
        object->first_value = a->value_count;
        for (uint32_t field = 0; field < group->field_count; field++) a->by_value[a->value_count++] = object;
        a->objects.items[count++] = object;
    }
    a->objects.count = count;
}

static bool differs_on_entry(const Analysis *a, const Block *block, uint32_t index) {
    bool differs = block->is_loop_header;
    for (uint32_t i = 1; i < block->predecessor_count && !differs; i++)
        differs = a->exit_values[block->predecessors[i]->index][index] !=
                  a->exit_values[block->predecessors[0]->index][index];
    return differs;
}

/* A new phi has its value's index in `bits`, and no inputs yet. */
static Node *entry_value(Analysis *a, Block *block, const Object *object, uint32_t field) {
    const uint32_t index = object->first_value + field;
    const Object *group = group_of(object);
    if (object->origin->block != block &&
        (group->fields[field].offset == VIRTUAL_LOCK_COUNT || !differs_on_entry(a, block, index)))
        return a->exit_values[block->predecessors[0]->index][index];
    Node *phi = phi_new(&a->b, block, type_widened(group->fields[field].type), block->predecessor_count);
    phi->bits = index;
    return phi;
}

static Node **entry_values(Analysis *a, Block *block) {
    Node **values = GRAPH_NEW(a->b.graph, Node *, a->value_count);
    for (size_t i = 0; i < a->objects.count; i++) {
        const Object *object = a->objects.items[i];
        const Node *origin = object->origin;
        if (origin->block == block ? origin->op != IR_PHI : !block_dominates(origin->block, block)) continue;
        for (uint32_t field = 0; field < group_of(object)->field_count; field++)
            values[object->first_value + field] = entry_value(a, block, object, field);
    }
    return values;
}

static Node *load_at_end(Builder *b, Block *block, Node *object, uint16_t offset, JavaType type) {
    Node *jump = block_take_last(b->block = block);
    Node *value = load(
        b, (Place){.mode = AT_OBJECT, .base = object, .displacement = offset, .type = type, .memory = MEMORY_UNKNOWN});
    block_append(block, jump);
    return value;
}

/* What comes to a new phi by one edge. */
static Node *arriving_value(Analysis *a, const Node *phi, uint32_t edge) {
    Block *from = phi->block->predecessors[edge];
    const Object *object = a->by_value[phi->bits], *group = group_of(object);
    const uint32_t field = (uint32_t)phi->bits - object->first_value;
    Node *source = object->origin->block == phi->block ? object->origin->inputs[edge] : object->origin;
    if ((object = object_of(a, source))) return a->exit_values[from->index][object->first_value + field];
    if (group->fields[field].offset == VIRTUAL_EXISTING) return source;
    return load_at_end(&a->b, from, source, group->fields[field].offset, group->fields[field].type);
}

static void complete_phis(Analysis *a, const Block *block) {
    for (const Node *phi = block->phis; phi && phi->id >= a->id_count; phi = phi->next)
        for (uint32_t i = 0; i < phi->input_count; i++) phi->inputs[i] = arriving_value(a, phi, i);
}

static void describe(Builder *b, Node *node, const Object *object, Node *const *values) {
    const Node *origin = object->origin;
    const Object *group = group_of(object);
    const Class *cls = exact_class(origin);
    FrameState *state = node->state = state_copy(b->graph, node->state, group->field_count + 2);
    state_replace(state, origin, object->stand_in);
    if (class_is_array(cls)) state_add_field(state, object->stand_in, ARRAY_LENGTH_OFFSET, TYPE_INT, origin->inputs[1]);
    state_add_class(b, state, object->stand_in, cls);
    for (uint32_t i = 0; i < group->field_count; i++) {
        Node *value = values[object->first_value + i];
        if (!node_is_zero(value))
            state_add_field(state, object->stand_in, group->fields[i].offset, group->fields[i].type, value);
    }
}

/* A store to a narrow field cuts its value, so it turns into that conversion. */
static Node *stored_value(Node *store) {
    Node *value = store->inputs[1];
    if (type_size(store->value_type) >= 4 || store->value_type == TYPE_BOOLEAN ||
        bounds_contain(bounds_of_type(store->value_type), bounds_of(value))) {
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

static void rewrite_access(Builder *b, Node *node, const Object *object, Node **values) {
    Node **field =
        &values[object->first_value + field_index(group_of(object), lock_step(node) ? VIRTUAL_LOCK_COUNT : node->bits)];
    if (node->op == IR_STORE) {
        *field = stored_value(node);
        return;
    }
    if (lock_step(node)) *field = int_constant(b, (int32_t)(*field)->bits + lock_step(node));
    replace(node, node->op == IR_LOAD ? *field : NULL);
}

static void rewrite(Analysis *a, Node *node, Node **values) {
    node_resolve_operands(node);
    const Object *object = object_of(a, node);
    for (uint32_t i = 0; object && i < group_of(object)->field_count; i++)
        values[object->first_value + i] = constant(&a->b, type_widened(group_of(object)->fields[i].type), 0);
    const bool is_access = (node->op >= IR_LOAD && node->op <= IR_MARK_CARD && node->input_count) || lock_step(node);
    if (is_access && (object = object_of(a, node->inputs[0]))) rewrite_access(&a->b, node, object, values);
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
    for (size_t i = 0; i < a->objects.count; i++)
        if (a->objects.items[i]->origin->op != IR_PHI) node_discard(a->objects.items[i]->origin);
    return true;
}

bool pass_remove_objects(Graph *graph) {
    if (!may_remove_objects(graph)) return true;
    Analysis a = {.b = builder_new(graph)};
    bool fits = true;
    for (int round = 0; fits && round < MOST_ROUNDS && (!round || a.objects.count); round++) {
        find_objects(&a);
        fits = (!a.objects.count || remove_objects(&a)) && pass_prune(graph);
    }
    free(a.objects.items);
    FOR_BLOCKS(block, graph) FOR_NODES(phi, block->phis) phi->link = NULL;
    return fits && (!locks_coarsen(graph) || pass_prune(graph));
}
