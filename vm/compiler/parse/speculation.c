/* What earlier versions of the code have found out at the current instruction. */
#include "vm/compiler/parse/builder.h"

/* Each scope's method may have been compiled by itself, with the inner ones inlined. The outermost knows best. */
static Feedback *find_outermost(const Builder *b, bool (*counts)(const Feedback *feedback)) {
    Feedback *found = NULL;
    uint32_t path = 0;
    for (const Scope *scope = b->scope; scope; scope = scope->caller) {
        path = feedback_path(path, scope->method, scope->insn.bci);
        Feedback *feedback = feedback_find(scope->method, path);
        if (feedback && counts(feedback)) found = feedback;
    }
    return found;
}

static bool has_trapped(const Feedback *feedback) { return feedback->has_trapped; }
static bool has_trapped_when_hot(const Feedback *feedback) { return feedback->has_trapped_when_hot; }
static bool has_trapped_again(const Feedback *feedback) { return feedback->jit.futile_cures; }
static bool has_samples(const Feedback *feedback) { return feedback->weight; }
static bool has_common_receivers(const Feedback *feedback) {
    return feedback_common_receivers(feedback, (Receiver[FEEDBACK_RECEIVERS]){0});
}

bool has_trapped_here(const Builder *b) { return find_outermost(b, has_trapped); }

bool may_speculate(const Builder *b) {
    return (b->graph->request.speculates || builds_stored_code(b)) && !b->block->is_cold && !has_trapped_here(b);
}

/* All tests that were moved ahead of a loop trap at its header. One for a branch that had never run, or for a receiver,
 * is gone from the next version anyway, and the others may still hold. So hot code gives up only when a second version
 * has had to be replaced for this site. */
bool may_speculate_on_loop(const Builder *b) {
    const CompileRequest *request = &b->graph->request;
    if (!request_is_for_optimized_tier(request)) return may_speculate(b);
    return request->speculates && !b->block->is_cold && !find_outermost(b, has_trapped_again);
}

/* Other code has trapped at a call only for its link, or as it had never run. */
bool may_speculate_on_receiver(const Builder *b) {
    const CompileRequest *request = &b->graph->request;
    return request->is_hot && request->speculates && !b->block->is_cold && !find_outermost(b, has_trapped_when_hot);
}

bool catches_often(const Builder *b) {
    return b->graph->request.is_hot && !is_debugged() && find_outermost(b, feedback_catches_often);
}

const Feedback *receiver_feedback(const Builder *b) {
    const Feedback *feedback = find_outermost(b, has_common_receivers);
    return feedback ? feedback : find_outermost(b, has_samples);
}

static Feedback *own_feedback(const Builder *b) {
    uint32_t path = 0;
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        path = feedback_path(path, scope->method, scope->insn.bci);
    return feedback_find(b->graph->request.method, path);
}

void use_samples(const Builder *b) {
    Feedback *feedback = request_is_for_optimized_tier(&b->graph->request) ? own_feedback(b) : NULL;
    if (feedback) feedback_note_use(feedback);
}

/* A loop may never return, so it has to trap for its next version. */
void sample_receiver(Builder *b, Node *receiver) {
    const CompileRequest *request = &b->graph->request;
    if (!request->samples_receivers || !b->scope->profile || !feedback_wants_samples(own_feedback(b))) return;
    const bool is_osr = request->osr_bci != NOT_OSR;
    Node *is_due =
        append_stub(b, STUB_SAMPLE, is_osr ? TYPE_INT : TYPE_VOID, receiver, NULL, capture_state(b, STATE_FAILING, 0));
    is_due->is_inlined = true;
    if (is_osr) check(b, (Test){IF_EQ, is_due, int_constant(b, false), false}, STATE_OUTDATED, 0);
}

void count_down(Builder *b) {
    if (!b->graph->request.counts_down) return;
    append_stub(b, STUB_SAMPLE, TYPE_VOID, constant(b, TYPE_REF, 0), NULL, capture_state(b, STATE_FAILING, 0))
        ->is_inlined = true;
}
