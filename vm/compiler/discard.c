#include "vm/compiler/discard.h"
#include "vm/compiler/frames.h"
#include "vm/compiler/queue.h"

static bool holds(const CodeTables *tables, MethodTest *is_stale) {
    for (uint32_t i = 0; i < tables->scope_count; i++)
        if (is_stale(GET(tables->scopes[i].method))) return true;
    return false;
}

typedef struct {
    MethodTest *is_stale;
    bool is_hit;
} Search;

static void search_frame(const FrameLink *link, void *context) {
    Search *search = context;
    search->is_hit |= holds(frame_site(link).tables, search->is_stale);
}

bool discard_would_hit_running_code(MethodTest *is_stale) {
    Search search = {is_stale, false};
    frames_visit_running(search_frame, &search);
    return search.is_hit;
}

/* Other code calls this directly, so its entry must lead on. */
static void discard_if_stale(const CodeRange *range, uint8_t *code, void *context) {
    const CodeTables *tables = code_tables(range);
    if (!holds(tables, *(MethodTest **)context)) return;
    entrance_forget_code(code_method(range), range->code);
    if (!tables->is_osr) *(uint64_t *)code = target_head_reentering(*(const uint64_t *)code, range->code);
}

void discard_code_with(MethodTest *is_stale) {
    code_map_rewrite(discard_if_stale, (void *)&is_stale);
    queue_start_over();
}
