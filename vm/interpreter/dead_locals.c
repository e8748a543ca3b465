#include "vm/interpreter/dead_locals.h"
#include "vm/compiler/parse/flow.h"
#include "vm/runtime/thread.h"

enum { REMEMBERED_METHODS = 32, LARGEST_MEMORY = SPACE_MB };

/* A deep stack has many frames of a few methods. */
typedef struct {
    Graph memory;
    Flow flows[REMEMBERED_METHODS];
} Analyses;

/* Marks last until a full collection, so a young one passes over the frames that have not changed since the last. */
static bool holds_unmarked_object(const InterpretedFrame *frame) {
    for (const Slot *slot = frame->locals; slot < frame->locals + frame->method->max_locals; slot++)
        if (*slot > SLOT_REF && !gc_is_live((Ref)*slot)) return true;
    return false;
}

/* NULL if any local may be live: the analysis does not follow a `ret`, and gives up on a method that is too large. */
static const Bits *live_locals(Analyses *analyses, const InterpretedFrame *frame) {
    const Method *method = frame->method;
    if (analyses->memory.work > LARGEST_MEMORY) {
        graph_release(&analyses->memory);
        *analyses = (Analyses){0};
    }
    Flow *flow = &analyses->flows[space_offset(method) / sizeof *method % REMEMBERED_METHODS];
    if (flow->method != method && !flow_find_liveness(&analyses->memory, method, true, flow)) return NULL;
    const uint32_t bci = (uint32_t)(frame->pc - GET(method->code));
    return flow->has_subroutines ? NULL : flow_live_at(&analyses->memory, flow, flow_block_at(flow, bci), bci);
}

void dead_locals_clear(const Thread *t) {
    Analyses analyses = {0};
    for (const Frame *each = t->top_frame; each; each = each->caller) {
        const InterpretedFrame *frame = (const InterpretedFrame *)each;
        if (each->kind != FRAME_INTERPRETED || !holds_unmarked_object(frame)) continue;
        const Bits *live = live_locals(&analyses, frame);
        for (uint32_t local = 0; live && local < frame->method->max_locals; local++)
            if (frame->locals[local] & SLOT_REF && !bits_has(live, local)) frame->locals[local] = SLOT_REF;
    }
    graph_release(&analyses.memory);
}
