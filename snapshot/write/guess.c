#include "snapshot/write/guess.h"
#include "profile.h"

static const float LOOP_TURNS = 4, BRANCH_SHARE = 0.5F;
enum { USUAL_WAY = 16, LOOP_EXIT = 2 }; /* Counts for a branch. */

typedef struct {
    Insn insn;
    const CallTargets *targets;
    bool is_doomed; /* Every path from here throws, or meets something that never ran. */
    bool is_reached;
    uint16_t loop_depth;
    float runs;
} Step;

typedef struct {
    Method *method;
    Step *at; /* By bci. */
    VEC(Step *) steps;
} Guess;

/* It throws, calls what never ran, or needs a class that was never initialized. */
static bool never_completed(const Guess *guess, const Step *step) {
    const Opcode op = step->insn.op;
    if (step->targets) return !step->targets->methods.count;
    if (op != OP_new && (op < OP_getstatic || op > OP_putfield)) return op == OP_athrow;
    const Class *cls = pool_linked_class(GET(guess->method->owner), insn_pool_index(&step->insn));
    return !cls || (cls->initializer.offset && !profile_find(method_body(GET(cls->initializer))));
}

/* The next instruction, a branch's target, or a switch's ways. NULL after the last. */
static Step *successor(const Guess *guess, const Insn *insn, uint32_t index) {
    const int flags = op_info[insn->op].flags;
    if (op_info[insn->op].format == FMT_SWITCH)
        return index <= insn_case_count(insn) ? &guess->at[insn_way_target(insn, index)] : NULL;
    if (!(flags & OPF_STOPS) && !index--) return &guess->at[insn->next_bci];
    return flags & OPF_BRANCH && !index ? &guess->at[insn_target(insn)] : NULL;
}

static bool leads_only_to_doom(const Guess *guess, const Step *step) {
    uint32_t count = 0;
    for (const Step *next; (next = successor(guess, &step->insn, count)); count++)
        if (!next->is_doomed) return false;
    return count;
}

static void find_doomed(const Guess *guess) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = guess->steps.count; i-- > 0;) {
            Step *step = guess->steps.items[i];
            if (step->is_doomed || !(never_completed(guess, step) || leads_only_to_doom(guess, step))) continue;
            step->is_doomed = changed = true;
        }
    }
}

/* A method that is doomed from its start has thrown, or was still running, so there any way may have been taken. */
static void find_reached(const Guess *guess) {
    VEC(Step *) pending = {0};
    VEC_PUSH(&pending, guess->at);
    while (pending.count) {
        Step *step = pending.items[--pending.count];
        if (step->is_reached) continue;
        step->is_reached = true;
        Step *next;
        for (uint32_t i = 0; !never_completed(guess, step) && (next = successor(guess, &step->insn, i)); i++)
            if (step->is_doomed || !next->is_doomed) VEC_PUSH(&pending, next);
    }
    free(pending.items);
}

/* A loop is what lies between a header and the last branch back to it. */
static void find_loops(const Guess *guess) {
    bool *is_header = memory_allocate(method_body(guess->method)->code_length);
    for (size_t i = guess->steps.count; i-- > 0;) {
        const Step *step = guess->steps.items[i];
        if (!step->is_reached || !(op_info[step->insn.op].flags & OPF_BRANCH)) continue;
        const uint32_t header = insn_target(&step->insn);
        if (header > step->insn.bci || is_header[header]) continue;
        is_header[header] = true;
        for (Step *inside = &guess->at[header]; inside <= step; inside++) {
            inside->loop_depth++;
            inside->runs *= LOOP_TURNS;
        }
    }
    free(is_header);
}

static uint16_t count_of_way(const Step *way, const Step *other) {
    return !way->is_reached ? 0 : way->loop_depth < other->loop_depth ? LOOP_EXIT : USUAL_WAY;
}

/* What a branch can jump over runs less often. */
static ProfileCell guess_branch(const Guess *guess, const Step *step) {
    Step *fallen = successor(guess, &step->insn, 0), *taken = successor(guess, &step->insn, 1);
    const ProfileCell cell = {.fallen = count_of_way(fallen, taken), .taken = count_of_way(taken, fallen)};
    for (Step *skipped = fallen; cell.fallen == cell.taken && skipped < taken; skipped++) skipped->runs *= BRANCH_SHARE;
    return cell;
}

static void guess_switch(const Guess *guess, const Step *step, ProfileCell *cells) {
    const Step *next;
    for (uint32_t way = 0; (next = successor(guess, &step->insn, way)); way++) cells[way].taken = next->is_reached;
}

static ProfileCell guess_receiver(const CallTargets *targets) {
    return (ProfileCell){.receiver.offset = targets->receiver        ? space_offset(targets->receiver)
                                            : targets->methods.count ? PROFILE_ANY_RECEIVER
                                                                     : 0};
}

static void decode(Guess *guess) {
    const Method *method = guess->method;
    guess->at = memory_allocate((method_body(method)->code_length + 1U) * sizeof(Step));
    for (uint32_t bci = 0; bci < method_body(method)->code_length; bci = guess->at[bci].insn.next_bci) {
        Step *step = &guess->at[bci];
        *step = (Step){.insn = insn_at(method_body(method)->code, bci), .runs = 1};
        if (op_is_invoke(step->insn.op)) step->targets = call_graph_targets(method, &step->insn);
        VEC_PUSH(&guess->steps, step);
    }
}

/* Each of many targets would get next to nothing. */
static void add_calls(GuessedCalls *calls, const Step *step) {
    const MethodVec *callees = &step->targets->methods;
    if (callees->count == MANY_TARGETS) return;
    for (size_t i = 0; i < callees->count; i++)
        VEC_PUSH(calls, (GuessedCall){callees->items[i], step->runs / (float)callees->count});
}

GuessedCalls guess_profile(Method *method) {
    Guess guess = {.method = method};
    decode(&guess);
    find_doomed(&guess);
    find_reached(&guess);
    find_loops(&guess);
    Profile *profile = memset(profile_of(method_body(method)), 0,
                              sizeof *profile + profile_cell_count(method_body(method)) * sizeof(ProfileCell));
    GuessedCalls calls = {0};
    for (size_t i = 0; i < guess.steps.count; i++) {
        const Step *step = guess.steps.items[i];
        ProfileCell *cell = &profile->cells[step->insn.bci / 3];
        if (!step->is_reached) continue;
        if (op_is_conditional(step->insn.op)) *cell = guess_branch(&guess, step);
        if (op_info[step->insn.op].format == FMT_SWITCH) guess_switch(&guess, step, cell);
        if (!step->targets) continue;
        *cell = guess_receiver(step->targets);
        add_calls(&calls, step);
    }
    free(guess.steps.items);
    free(guess.at);
    return calls;
}
