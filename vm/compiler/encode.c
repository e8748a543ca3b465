#include "vm/compiler/encode.h"
#include "base/hash.h"
#include "vm/compiler/moves.h"
#include "vm/core/threads/debugging.h"

typedef struct {
    Graph *graph;
    CompiledMethod *compiled;
    uint16_t *scope_numbers; /* In the tables, by the index in the graph. 0 for one that is left out. */
    HashTable *dependencies; /* Gives the index of each in the tables, plus one. */
    size_t lists_start;
    HashTable *lists; /* By their bytes. */
    ByteVec scratch;
} Encoder;

static void put_number(ByteVec *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) VEC_PUSH(out, (uint8_t)(number | 0x80));
    VEC_PUSH(out, (uint8_t)number);
}

static void put_scratch(Encoder *e) {
    memcpy(VEC_EXTEND(&e->compiled->tables, e->scratch.count), e->scratch.items, e->scratch.count);
}

static CodeTables *tables_of(const Encoder *e) { return (CodeTables *)e->compiled->tables.items; }

static void put_link(const Encoder *e, const void *at, uint32_t target) {
    const uint32_t place = (uint32_t)((const uint8_t *)at - e->compiled->tables.items);
    VEC_PUSH(&e->compiled->relocations, (Relocation){place, target, RELOCATE_LINK, RELOCATION_IN_TABLES});
}

/* Only the root and the scopes that some site lies in get a record. The others leave just a dependency. */
static void put_scopes(Encoder *e, const EmittedSite *sites, size_t count) {
    const InlinedScope *scopes = e->graph->scopes.items;
    uint16_t *numbers = e->scope_numbers = GRAPH_NEW(e->graph, uint16_t, e->graph->scopes.count);
    for (size_t i = 0; i < count; i++)
        for (uint16_t scope = sites[i].state->scope; scope && !numbers[scope]; scope = scopes[scope].caller)
            numbers[scope] = true;
    for (size_t i = 0; i < e->graph->scopes.count; i++) {
        if (i && !numbers[i]) continue;
        numbers[i] = tables_of(e)->scope_count++;
        InlinedScope *scope = (InlinedScope *)VEC_EXTEND(&e->compiled->tables, sizeof *scope);
        *scope = scopes[i];
        scope->caller = numbers[scope->caller];
        put_link(e, &scope->method, scope->method.offset);
        put_link(e, &scope->body, scope->body.offset);
    }
}

static bool is_first_mention(Encoder *e, Dependency dependency) {
    if (hash_first(e->dependencies, dependency.bits)) return false;
    hash_insert(&e->dependencies, dependency.bits, tables_of(e)->dependency_count + 1U);
    return true;
}

static void put_dependencies(Encoder *e) {
    for (uint32_t i = 0; i < tables_of(e)->scope_count; i++)
        is_first_mention(e, dependency_on(ON_BODY, GET(tables_of(e)->scopes[i].body)));
    for (size_t i = 0; i < e->graph->dependencies.count; i++) {
        const Dependency dependency = e->graph->dependencies.items[i];
        if (!is_first_mention(e, dependency)) continue;
        Dependency *entry = (Dependency *)VEC_EXTEND(&e->compiled->tables, sizeof *entry);
        *entry = dependency;
        if (dependency_kind(dependency) != ON_CALL_SITE) put_link(e, entry, dependency.bits);
        if (!++tables_of(e)->dependency_count) e->graph->budget.work = SIZE_MAX / 2; /* Too large. */
    }
}

static ValueWidth width_of_type(JavaType type) {
    return type_is_wide(type) ? WIDTH_WIDE : type == TYPE_REF ? WIDTH_REFERENCE : WIDTH_NARROW;
}

/* A list has no room for a link, which a snapshot would change. So it names a class by its dependency. */
static uint32_t index_of_class(const Encoder *e, const Class *cls) {
    const uint32_t number = hash_first(e->dependencies, dependency_on(ON_CLASS, cls).bits);
    ASSERT(number, "a frame state holds a link to what the code does not depend on");
    return number - 1;
}

static void put_value(Encoder *e, const StateValue *entry, uint32_t slot_before) {
    ByteVec *out = &e->scratch;
    const Node *value = entry->value;
    const Location location = location_of(value, entry->reg);
    const ValuePlace place = location.kind == IN_CONSTANT ? PLACE_CONSTANT
                             : location.kind == IN_SLOT   ? PLACE_SLOT
                                                          : PLACE_REGISTER;
    const ValueWidth width = width_of_type(value->type);
    const uint64_t bits = node_is_constant(value) && value->link ? index_of_class(e, value->link)
                          : width == WIDTH_WIDE                  ? (uint64_t)value->bits
                                                                 : (uint32_t)value->bits;
    put_number(out, ((uint64_t)(entry->slot - slot_before) << WIDTH_BITS | width) << PLACE_BITS | place);
    put_number(out, place == PLACE_CONSTANT ? bits : location.index);
}

/* Gives what Site.values would be for a list of the values from `first` to `end`, followed by the list `next`. */
static uint32_t put_list(Encoder *e, const StateValue *first, const StateValue *end, uint32_t next) {
    if (first == end && !next) return 0;
    ByteVec *bytes = &e->scratch;
    bytes->count = 0;
    put_number(bytes, (size_t)(end - first));
    for (const StateValue *entry = first; entry < end; entry++) put_value(e, entry, entry > first ? entry[-1].slot : 0);
    put_number(bytes, next);
    uint32_t hash = 0;
    for (size_t i = 0; i < bytes->count; i++) hash = hash_pair(hash, bytes->items[i]);
    const size_t size = e->compiled->tables.count - e->lists_start;
    const uint8_t *lists = e->compiled->tables.items + e->lists_start;
    FOR_HASHED(list, e->lists, hash) {
        if (list - 1 + bytes->count <= size && !memcmp(lists + list - 1, bytes->items, bytes->count)) return list;
    }
    put_scratch(e);
    hash_insert(&e->lists, hash, (uint32_t)size + 1);
    return (uint32_t)size + 1;
}

static const StateValue *start_of_level(const FrameState *state, const StateValue *end, uint32_t level) {
    while (end > state->values && end[-1].level == level) end--;
    return end;
}

/* A list names the next, so the outermost comes first. */
static uint32_t put_lists(Encoder *e, const FrameState *state) {
    const StateValue *const last = state->values + state->value_count;
    const StateValue *const objects = start_of_level(state, last, STATE_OBJECT_LEVEL), *end = objects;
    uint32_t list = 0;
    for (uint32_t level = end > state->values ? end[-1].level + 1U : 0; level--;) {
        const StateValue *first = start_of_level(state, end, level);
        list = put_list(e, first, end, list);
        end = first;
    }
    ASSERT(end == state->values, "the values of a frame state are out of order");
    return e->graph->virtual_object_count ? put_list(e, objects, last, list) : list;
}

static void put_slots(ByteVec *out, const FrameState *state) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < state->spilled_reference_count; i++)
        if (state->spilled_references[i]->slot > highest) highest = state->spilled_references[i]->slot;
    const uint32_t size = (highest + 7) / 8;
    put_number(out, size);
    uint8_t *bits = memset(VEC_EXTEND(out, size), 0, size);
    for (uint32_t i = 0; i < state->spilled_reference_count; i++) {
        const uint32_t bit = state->spilled_references[i]->slot - 1U;
        bits[bit / 8] |= (uint8_t)(1U << bit % 8);
    }
}

/* A call that faults on its receiver has a state without the arguments. Any stack of zeros makes it throw. */
static uint32_t shape_of(const Encoder *e, const EmittedSite *site) {
    const FrameState *state = site->state;
    if (site->is_fault && state->result)
        return (uint32_t)GET(e->graph->scopes.items[state->scope].body)->max_stack << RESUMPTION_BITS | RESUME_TO_THROW;
    const uint32_t resumption = state->kind == STATE_FAILING ? RESUME_TO_THROW
                                : !state->result             ? RESUME_BEFORE
                                : state->result == TYPE_VOID ? RESUME_AFTER
                                                             : RESUME_WITH_RESULT + width_of_type(state->result);
    return (uint32_t)state->depth << RESUMPTION_BITS | resumption;
}

static uint32_t flags_of(const EmittedSite *site) {
    const FrameState *state = site->state;
    return (state->catches ? SITE_CATCHES : 0) | (state->kind >= STATE_OUTDATED ? SITE_OUTDATED : 0) |
           (!site->is_fault && state->takes_exceptions ? SITE_TAKES_EXCEPTIONS : 0) |
           (!site->is_fault && state->reference_registers ? SITE_HAS_REGISTERS : 0) |
           (!site->is_fault && state->spilled_reference_count ? SITE_HAS_SLOTS : 0) |
           (state->value_count || state->kind != STATE_FAILING ? SITE_HAS_STATE : 0) |
           (site->callee ? SITE_HAS_CALLEE : 0);
}

static void put_site(Encoder *e, const EmittedSite *site, uint32_t list, uint32_t pc_before) {
    const FrameState *state = site->state;
    const uint32_t flags = flags_of(site);
    ByteVec *bytes = &e->scratch, *tables = &e->compiled->tables;
    bytes->count = 0;
    put_number(bytes, (uint32_t)e->scope_numbers[state->scope] << SITE_FLAG_BITS | flags);
    put_number(bytes, state->bci);
    if (flags & SITE_HAS_REGISTERS) put_number(bytes, state->reference_registers);
    if (flags & SITE_HAS_SLOTS) put_slots(bytes, state);
    if (flags & SITE_HAS_STATE) {
        put_number(bytes, shape_of(e, site));
        put_number(bytes, list);
    }
    if (site->callee) memset(VEC_EXTEND(bytes, sizeof(MethodLink)), 0, sizeof(MethodLink));
    put_number(tables, site->pc - pc_before);
    put_number(tables, bytes->count);
    put_scratch(e);
    if (site->callee) put_link(e, tables->items + tables->count - sizeof(MethodLink), space_offset(site->callee));
}

void encode_tables(Graph *graph, const EmittedSite *sites, size_t count, CompiledMethod *compiled) {
    Encoder e = {.graph = graph, .compiled = compiled};
    *(CodeTables *)VEC_EXTEND(&compiled->tables, sizeof(CodeTables)) =
        (CodeTables){.site_count = (uint32_t)count,
                     .is_osr = graph->request.osr_bci != NOT_OSR,
                     .has_head = graph->has_head,
                     .has_virtual_objects = graph->virtual_object_count != 0,
                     .is_hot = request_is_for_optimized_tier(&graph->request),
                     .is_stored_hot = graph->request.is_hot && graph->request.stored,
                     .keeps_locals = is_debugged()};
    put_scopes(&e, sites, count);
    VEC_EXTEND(&compiled->tables, site_group_count((uint32_t)count) * sizeof(SiteGroup));
    put_dependencies(&e);
    e.lists_start = compiled->tables.count;
    uint32_t *lists = GRAPH_NEW(graph, uint32_t, count);
    for (size_t i = 0; i < count; i++) lists[i] = put_lists(&e, sites[i].state);
    for (size_t i = 0; i < count; i++) {
        const uint32_t pc_before = i ? sites[i - 1].pc : 0;
        if (i % SITES_PER_GROUP == 0)
            tables_groups(tables_of(&e))[i / SITES_PER_GROUP] =
                (SiteGroup){pc_before, (uint32_t)compiled->tables.count};
        put_site(&e, &sites[i], lists[i], pc_before);
    }
    free(e.dependencies);
    free(e.lists);
    free(e.scratch.items);
}
