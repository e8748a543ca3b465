#include "vm/code/sites.h"

static inline uint64_t get_number(const uint8_t **at) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        const uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

uint32_t site_find(const CodeTables *tables, uint32_t pc) {
    if (!tables->site_count) return 0;
    const SiteGroup *groups = tables_groups(tables);
    uint32_t low = 0;
    for (uint32_t high = site_group_count(tables->site_count); high - low > 1;) {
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

void site_read(const CodeTables *tables, uint32_t record, Site *site) {
    const uint8_t *at = (const uint8_t *)tables + record;
    get_number(&at);
    const uint32_t head = (uint32_t)get_number(&at);
    *site = (Site){.tables = tables, .flags = head & ((1U << SITE_FLAG_BITS) - 1), .scope = head >> SITE_FLAG_BITS};
    site->bci = (uint32_t)get_number(&at);
    if (head & SITE_HAS_REGISTERS) site->references.registers = (uint32_t)get_number(&at);
    if (head & SITE_HAS_SLOTS) {
        site->references.slots.length = get_number(&at);
        site->references.slots.data = at;
        at += site->references.slots.length;
    }
    if (head & SITE_HAS_STATE) {
        const uint32_t shape = (uint32_t)get_number(&at);
        site->resumption = shape & ((1U << RESUMPTION_BITS) - 1);
        site->depth = shape >> RESUMPTION_BITS;
        site->values = (uint32_t)get_number(&at);
    }
    uint32_t callee = 0;
    if (head & SITE_HAS_CALLEE) memcpy(&callee, at, sizeof callee);
    site->callee = space_at(callee);
}

static void open_list(SiteValue *value, uint32_t list) {
    value->at = list ? value->lists + list - 1 : NULL;
    value->left = list ? (uint32_t)get_number(&value->at) : 0;
    value->slot = 0;
}

SiteValue site_values(const Site *site) {
    const CodeTables *tables = site->tables;
    SiteValue value = {.level = tables->has_virtual_objects ? STATE_OBJECT_LEVEL : 0,
                       .lists = (const uint8_t *)(tables_dependencies(tables) + tables->dependency_count)};
    open_list(&value, site->values);
    return value;
}

bool site_next_value(SiteValue *value) {
    _Static_assert((uint8_t)(STATE_OBJECT_LEVEL + 1) == 0, "the innermost scope follows the objects");
    for (; !value->left; value->level++) {
        if (!value->at) return false;
        open_list(value, (uint32_t)get_number(&value->at));
    }
    value->left--;
    const uint64_t head = get_number(&value->at);
    value->place = head & ((1U << PLACE_BITS) - 1);
    value->width = head >> PLACE_BITS & ((1U << WIDTH_BITS) - 1);
    value->slot += (uint32_t)(head >> (PLACE_BITS + WIDTH_BITS));
    value->number = get_number(&value->at);
    return true;
}
