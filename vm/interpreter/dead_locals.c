#include "vm/interpreter/dead_locals.h"
#include "profile.h"
#include "vm/classfile/flow.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/thread.h"

enum { REMEMBERED_METHODS = 32, LARGEST_MEMORY = SPACE_MB };
/* HotSpot's Tier3InvocationThreshold and Tier3BackEdgeThreshold. */
enum { INTERPRETED_CALLS = 200, INTERPRETED_TURNS = 60000 };

/* A deep stack has many frames of a few methods. All of these have the same `keeps_references`. */
typedef struct {
    Budget memory;
    Flow flows[REMEMBERED_METHODS];
} Analyses;

static bool holds_object(Slot slot) { return slot & SLOT_REF && (Ref)slot; }

/* Marks last until a full collection, so a young one passes over the frames that have not changed since the last. */
static bool holds_unmarked_object(const InterpretedFrame *frame) {
    for (const Slot *slot = frame->locals; slot < frame->locals + frame->body->max_locals; slot++)
        if (holds_object(*slot) && !gc_is_live((Ref)*slot)) return true;
    return false;
}

/* NULL if any local may be live: the analysis does not follow a `ret`, and gives up on a method that is too large. */
static const Bits *live_locals(Analyses *analyses, const InterpretedFrame *frame, bool keeps_references) {
    const MethodBody *body = frame->body;
    ASSERT(body, "an interpreted frame has no body");
    if (analyses->memory.work > LARGEST_MEMORY) {
        arena_release(&analyses->memory.arena);
        *analyses = (Analyses){0};
    }
    Flow *flow = &analyses->flows[space_offset(body) / sizeof(uint32_t) % REMEMBERED_METHODS];
    if (flow->body != body &&
        !flow_find_liveness(&analyses->memory, body, (FlowOptions){.keeps_references = keeps_references}, flow))
        return NULL;
    const uint32_t bci = (uint32_t)(frame->pc - body->code);
    return flow->has_subroutines ? NULL : flow_live_at(&analyses->memory, flow, flow_block_at(flow, bci), bci);
}

static void clear_frame(Analyses *analyses, const InterpretedFrame *frame) {
    const Bits *live = live_locals(analyses, frame, true);
    for (uint32_t local = 0; live && local < frame->body->max_locals; local++)
        if (frame->locals[local] & SLOT_REF && !bits_has(live, local)) frame->locals[local] = SLOT_REF;
}

void dead_locals_clear_frame(const InterpretedFrame *frame) {
    Analyses analyses = {0};
    clear_frame(&analyses, frame);
    arena_release(&analyses.memory.arena);
}

void dead_locals_clear(const Thread *t) {
    Analyses analyses = {0};
    for (const Frame *each = t->top_frame; each; each = each->caller) {
        const InterpretedFrame *frame = (const InterpretedFrame *)each;
        if (each->kind == FRAME_INTERPRETED && holds_unmarked_object(frame)) clear_frame(&analyses, frame);
    }
    arena_release(&analyses.memory.arena);
}

bool unread_locals_matter(const Method *method) {
    if (GET(method->owner)->flags & (CLASS_TRUSTED | CLASS_VM_MADE)) return false;
    const Profile *profile = profile_find(method_body(method));
    return !profile || profile->calls < INTERPRETED_CALLS;
}

/* Nearly every `main` has its arguments to spare, and nobody waits for those to die. */
static bool is_worth_keeping(Slot slot) {
    return holds_object(slot) && GET(object_class((Ref)slot)->name) != SYMBOL("[Ljava/lang/String;");
}

bool unread_locals_forbid_osr(const InterpretedFrame *frame) {
    if (profile_of(frame->body)->loops >= INTERPRETED_TURNS || !unread_locals_matter(frame->method)) return false;
    Analyses with = {0}, without = {0};
    const Bits *kept = live_locals(&with, frame, true), *read = live_locals(&without, frame, false);
    bool has_unread = false;
    for (uint32_t local = 0; kept && read && local < frame->body->max_locals; local++)
        has_unread |= bits_has(kept, local) && !bits_has(read, local) && is_worth_keeping(frame->locals[local]);
    arena_release(&with.memory.arena);
    arena_release(&without.memory.arena);
    return has_unread;
}
