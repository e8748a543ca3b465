#include "vm/tiering/reclaim.h"
#include "vm/code/frames.h"
#include "vm/tiering/entrance.h"
#include "vm/tiering/queue.h"

/* So much of the list of code has been through a collection. Its constants are old, and young collections skip it. */
static size_t old_code_count;

static void note_running(FrameLink *link, __attribute__((unused)) void *context) {
    JitCode *code = code_map_find_jit(frame_code_offset(link));
    if (code) code->is_running = true;
}

static bool is_in_use(const JitCode *code) { return code->is_running || code->readers; }

void reclaim_visit_roots(GcRootVisitor *visitor) {
    const CodeConstants *compiling = queue_constants_in_use();
    gc_visit_roots(visitor, "a constant of the code being compiled", NULL, compiling->items, compiling->count);
    size_t count;
    JitCode *const *list = code_map_list(&count);
    if (visitor->starts_full && count) frames_visit_running(note_running, NULL);
    for (size_t i = visitor->starts_full ? 0 : old_code_count; i < count; i++)
        if (!visitor->starts_full || is_in_use(list[i]))
            gc_visit_roots(visitor, "a constant of compiled code", NULL, list[i]->constants, list[i]->constant_count);
}

static bool has_dead_constant(const JitCode *code) {
    for (uint32_t i = 0; i < code->constant_count; i++)
        if (!gc_is_live(code->constants[i])) return true;
    return false;
}

static bool sweep(JitCode *code) {
    Method *method = code_method(&code->range);
    const bool is_kept = is_in_use(code) || (entrance_has_code(method, code->range.code) && !has_dead_constant(code));
    code->is_running = false;
    if (!is_kept) entrance_forget_code(method, code->range.code);
    return !is_kept;
}

void reclaim_code(GcKind kind) {
    if (kind != GC_YOUNG) code_map_free_if(sweep);
    code_map_list(&old_code_count);
}
