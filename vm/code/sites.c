#include "vm/code/sites.h"

enum { SITES_PER_GROUP = 16, KIND_BITS = 2, WIDTH_BITS = 2 };

typedef struct {
    uint32_t pc_before; /* Of the site before the group, from which its first counts. */
    uint32_t start;     /* From the tables' start. */
} Group;

static void put_number(ByteVec *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) VEC_PUSH(out, (uint8_t)(number | 0x80));
    VEC_PUSH(out, (uint8_t)number);
}

static uint64_t get_number(const uint8_t **at) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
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

static void put_values(ByteVec *out, const FrameState *state) {
    put_number(out, state->depth);
    put_number(out, state->value_count);
    for (const StateValue *entry = state->values; entry < state->values + state->value_count; entry++) {
        const Node *value = entry->value;
        const Location location = location_of(value, entry->reg);
        const ValueWidth width = type_is_wide(value->type) ? WIDTH_WIDE : value->type == TYPE_REF;
        const uint64_t bits = width == WIDTH_WIDE ? (uint64_t)value->bits : (uint32_t)value->bits;
        ASSERT(!node_is_constant(value) || !value->link, "a frame state holds a link");
        put_number(out, ((uint64_t)entry->level << WIDTH_BITS | width) << KIND_BITS | location.kind);
        put_number(out, entry->slot);
        put_number(out, location.kind == IN_CONSTANT ? bits : location.index);
    }
}

static uint32_t flags_of(const EmittedSite *site) {
    const FrameState *state = site->state;
    return (state->catches ? SITE_CATCHES : 0) | (state->kind == STATE_OUTDATED ? SITE_OUTDATED : 0) |
           (!site->is_fault && state->takes_exceptions ? SITE_TAKES_EXCEPTIONS : 0) |
           (site->callee ? SITE_HAS_CALLEE : 0) | (site->is_exit ? SITE_IS_EXIT : 0) |
           (!site->is_fault && state->reference_registers ? SITE_HAS_REGISTERS : 0) |
           (!site->is_fault && state->spilled_reference_count ? SITE_HAS_SLOTS : 0) |
           (state->value_count || state->kind >= STATE_DOOMED ? SITE_HAS_VALUES : 0);
}

static void link_in_tables(CompiledMethod *compiled, size_t at, uint32_t target) {
    VEC_PUSH(&compiled->relocations, (Relocation){(uint32_t)at, target, RELOCATE_LINK, RELOCATION_IN_TABLES});
}

/* A record is its distance from the one before, its size, and then what its flags announce, the callee last. */
static void put_site(CompiledMethod *compiled, ByteVec *body, const EmittedSite *site, uint32_t pc_before) {
    const FrameState *state = site->state;
    const uint32_t flags = flags_of(site);
    body->count = 0;
    put_number(body, (uint32_t)state->scope << SITE_FLAG_BITS | flags);
    put_number(body, state->bci);
    if (flags & SITE_HAS_REGISTERS) put_number(body, state->reference_registers);
    if (flags & SITE_HAS_SLOTS) put_slots(body, state);
    if (flags & SITE_HAS_VALUES) put_values(body, state);
    if (site->callee) memset(VEC_EXTEND(body, sizeof(MethodLink)), 0, sizeof(MethodLink));
    put_number(&compiled->tables, site->pc - pc_before);
    put_number(&compiled->tables, body->count);
    memcpy(VEC_EXTEND(&compiled->tables, body->count), body->items, body->count);
    if (site->callee) link_in_tables(compiled, compiled->tables.count - sizeof(MethodLink), space_offset(site->callee));
}

static Group *groups_of(const CodeTables *tables) { return (Group *)(tables->scopes + tables->scope_count); }
static uint32_t group_count(size_t site_count) {
    return (uint32_t)((site_count + SITES_PER_GROUP - 1) / SITES_PER_GROUP);
}

static void keep_scope(const Graph *graph, uint16_t scope, uint16_t *is_kept) {
    for (; scope && !is_kept[scope]; scope = graph->scopes.items[scope].caller) is_kept[scope] = true;
}

/* Keeps only the root and the scopes that have a site or a foreign link. Returns the new number of each, and their
 * count.
 */
static uint16_t *renumber_scopes(Graph *graph, const EmittedSite *sites, size_t count, uint16_t *kept) {
    uint16_t *numbers = GRAPH_NEW(graph, uint16_t, graph->scopes.count);
    for (size_t i = 0; i < count; i++) keep_scope(graph, sites[i].state->scope, numbers);
    for (size_t scope = 1; scope < graph->scopes.count; scope++)
        if (graph->scopes.items[scope].has_foreign_link) keep_scope(graph, (uint16_t)scope, numbers);
    *kept = 1;
    for (size_t scope = 1; scope < graph->scopes.count; scope++)
        if (numbers[scope]) numbers[scope] = (*kept)++;
    return numbers;
}

void sites_encode(Graph *graph, const EmittedSite *sites, size_t count, CompiledMethod *compiled) {
    uint16_t scope_count;
    const uint16_t *numbers = renumber_scopes(graph, sites, count, &scope_count);
    const size_t head_size =
        sizeof(CodeTables) + scope_count * sizeof(InlinedScope) + group_count(count) * sizeof(Group);
    CodeTables *tables = (CodeTables *)VEC_EXTEND(&compiled->tables, head_size);
    *tables = (CodeTables){.site_count = (uint32_t)count,
                           .scope_count = scope_count,
                           .is_osr = graph->request.osr_bci != NOT_OSR,
                           .has_head = graph->has_head,
                           .has_virtual_objects = graph->has_virtual_objects,
                           .is_hot = graph->request.is_hot};
    for (size_t i = 0; i < graph->scopes.count; i++) {
        if (i && !numbers[i]) continue;
        InlinedScope *scope = &tables->scopes[numbers[i]];
        *scope = graph->scopes.items[i];
        scope->caller = numbers[scope->caller];
        link_in_tables(compiled, (size_t)((uint8_t *)&scope->method - compiled->tables.items), scope->method.offset);
    }
    ByteVec body = {0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t pc_before = i ? sites[i - 1].pc : 0;
        if (i % SITES_PER_GROUP == 0)
            groups_of((CodeTables *)compiled->tables.items)[i / SITES_PER_GROUP] =
                (Group){pc_before, (uint32_t)compiled->tables.count};
        FrameState state = *sites[i].state;
        state.scope = numbers[state.scope];
        EmittedSite site = sites[i];
        site.state = &state;
        put_site(compiled, &body, &site, pc_before);
    }
    free(body.items);
}

void site_read(const CodeTables *tables, uint32_t record, Site *site) {
    const uint8_t *at = (const uint8_t *)tables + record;
    const size_t size = get_number(&at);
    const uint8_t *end = at + size;
    const uint32_t head = (uint32_t)get_number(&at);
    *site = (Site){.tables = tables, .flags = head & ((1U << SITE_FLAG_BITS) - 1), .scope = head >> SITE_FLAG_BITS};
    site->bci = (uint32_t)get_number(&at);
    if (head & SITE_HAS_REGISTERS) site->reference_registers = (uint32_t)get_number(&at);
    if (head & SITE_HAS_SLOTS) {
        site->reference_slots.length = get_number(&at);
        site->reference_slots.data = at;
        at += site->reference_slots.length;
    }
    if (head & SITE_HAS_VALUES) {
        site->depth = (uint32_t)get_number(&at);
        site->values_left = (uint32_t)get_number(&at);
        site->next_value = at;
    }
    uint32_t callee = 0;
    if (head & SITE_HAS_CALLEE) memcpy(&callee, end - sizeof callee, sizeof callee);
    site->callee = space_at(callee);
}

uint32_t site_find(const CodeTables *tables, uint32_t pc) {
    if (!tables->site_count) return 0;
    const Group *groups = groups_of(tables);
    uint32_t low = 0;
    for (uint32_t high = group_count(tables->site_count); high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(groups[middle].pc_before < pc ? &low : &high) = middle;
    }
    const uint8_t *at = (const uint8_t *)tables + groups[low].start;
    for (uint32_t index = low * SITES_PER_GROUP, current = groups[low].pc_before;
         index < tables->site_count && current < pc; index++) {
        current += (uint32_t)get_number(&at);
        if (current == pc) return (uint32_t)(at - (const uint8_t *)tables);
        const size_t size = get_number(&at);
        at += size;
    }
    return 0;
}

void sites_visit_exits(const CodeTables *tables, void (*visit)(uint32_t pc, void *context), void *context) {
    const uint8_t *at = (const uint8_t *)(groups_of(tables) + group_count(tables->site_count));
    for (uint32_t index = 0, pc = 0; index < tables->site_count; index++) {
        pc += (uint32_t)get_number(&at);
        const size_t size = get_number(&at);
        if (*at & SITE_IS_EXIT) visit(pc, context);
        at += size;
    }
}

bool site_next_value(Site *site, SiteValue *value) {
    if (!site->values_left) return false;
    site->values_left--;
    const uint32_t head = (uint32_t)get_number(&site->next_value);
    value->kind = head & ((1U << KIND_BITS) - 1);
    value->width = head >> KIND_BITS & ((1U << WIDTH_BITS) - 1);
    value->level = head >> (KIND_BITS + WIDTH_BITS);
    value->slot = (uint32_t)get_number(&site->next_value);
    value->number = get_number(&site->next_value);
    return true;
}
