#include "vm/code/discard.h"
#include "vm/code/events.h"
#include "vm/code/frames.h"

static bool holds(const CodeTables *tables, MethodTest *is_stale) {
    for (uint32_t i = 0; i < tables->scope_count; i++)
        if (is_stale(GET(tables->scopes[i].method))) return true;
    return false;
}

static void open_exit(uint32_t pc, void *code) { target_open_exit((uint8_t *)code + pc); }

/* Other code calls this directly, so its entry must lead on. */
static void discard_if_stale(const CodeRange *range, uint8_t *code, void *context) {
    const CodeTables *tables = code_tables(range);
    if (!holds(tables, *(MethodTest **)context)) return;
    code_events.invalidated(range);
    sites_visit_exits(tables, open_exit, code);
    if (!tables->is_osr) *(uint64_t *)code = target_head_reentering(*(const uint64_t *)code, range->code);
}

void discard_code_with(MethodTest *is_stale) {
    code_map_rewrite(discard_if_stale, (void *)&is_stale);
    code_events.assumptions_changed();
}
