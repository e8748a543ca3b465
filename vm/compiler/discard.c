#include "vm/compiler/discard.h"
#include "vm/compiler/frames.h"
#include "vm/compiler/queue.h"

static bool holds(const CodeTables *tables, MethodTest *is_stale) {
    for (uint32_t i = 0; i < tables->scope_count; i++)
        if (is_stale(GET(tables->scopes[i].method))) return true;
    return false;
}

static bool run_holds(const CompiledRun *run, MethodTest *is_stale) {
    for (const FrameLink *link = run->link; !target_is_entry_link(link); link = link->caller)
        if (holds(frame_site(link).tables, is_stale)) return true;
    return false;
}

bool discard_would_hit_running_code(MethodTest *is_stale) {
    for (const Thread *t = thread_first(); t; t = t->next)
        for (const Frame *frame = t->top_frame; frame; frame = frame->caller)
            if (frame->kind == FRAME_COMPILED && run_holds((const CompiledRun *)frame, is_stale)) return true;
    return false;
}

/* Other code calls this directly, so its entry must lead on. */
static void discard_if_stale(const CodeRange *range, uint8_t *code, void *context) {
    const CodeTables *tables = code_tables(range);
    if (!holds(tables, *(MethodTest **)context)) return;
    entrance_forget_code(GET(tables->scopes[0].method), range->code);
    if (!tables->is_osr) *(uint64_t *)code = target_head_reentering(*(const uint64_t *)code, range->code);
}

void discard_code_with(MethodTest *is_stale) {
    code_map_rewrite(discard_if_stale, (void *)&is_stale);
    queue_start_over();
}
