#include "snapshot/write/canonical.h"
#include "hierarchy.h"
#include "profile.h"
#include "questions.h"
#include "snapshot/file/format.h"
#include <search.h>

/* What a call may have reached in training, judged only by which classes were loaded and which methods ran. The world
 * is stopped, and all that can be linked is. */

/* A list of targets ends here, or a program's calls times its lambdas would cost too much. */
enum { MANY_TARGETS = 64 };

typedef struct {
    MethodVec methods; /* Those that ran, or that leave no trace of it, as natives. None: the call never ran. */
    /* For a virtual call, the only class that it can have had, or NULL. Picking the likeliest of several loses time. */
    Class *receiver;
} CallTargets;

typedef struct {
    const Class *named; /* NULL for a call that selects nothing. */
    Method *resolved;
    CallTargets targets;
} Call;

static const ClassVec *all_classes;
static ClassVec *subtypes; /* Of each class, those that can have instances. */
static void *known_calls;

static bool may_have_run(const Method *method) {
    return method->kind != METHOD_ABSTRACT &&
           (method->kind != METHOD_BYTECODE || method->flags & (METHOD_HAS_INTRINSIC | METHOD_REDEFINED) ||
            profile_find(method_body(method)));
}

static bool was_constructed(const Class *cls) {
    for (int i = 0; i < cls->method_count; i++)
        if (GET(GET(cls->methods)[i].name) == SYMBOL("<init>") && may_have_run(&GET(cls->methods)[i])) return true;
    return false;
}

static void add_target(MethodVec *methods, Method *target) {
    for (size_t i = 0; i < methods->count; i++)
        if (methods->items[i] == target) return;
    VEC_PUSH(methods, target);
}

/* The VM makes some objects without a constructor, and then only the class's own methods show it. */
static CallTargets select_targets(const Class *named, Method *resolved) {
    CallTargets targets = {0};
    size_t receiver_count = 0;
    const ClassVec *candidates = SIDE_TABLE_AT(subtypes, named);
    for (size_t i = 0; i < candidates->count && targets.methods.count < MANY_TARGETS; i++) {
        Class *cls = candidates->items[i];
        Method *selected = method_select(cls, resolved);
        if (!selected || !may_have_run(selected) || (GET(selected->owner) != cls && !was_constructed(cls))) continue;
        add_target(&targets.methods, selected);
        targets.receiver = receiver_count++ ? NULL : cls;
    }
    return targets;
}

static int compare_calls(const void *a, const void *b) { return memcmp(a, b, offsetof(Call, targets)); }

static const CallTargets *call_graph_targets(const Method *caller, const Insn *invoke) {
    Call key = {.resolved = resolve_invoke_quietly(method_body(caller), invoke->code + invoke->bci)};
    const Class *from = body_pool(method_body(caller));
    if (key.resolved && key.resolved->slot != METHOD_NO_SLOT &&
        (invoke->op == OP_invokevirtual || invoke->op == OP_invokeinterface)) {
        key.named = pool_linked_class(from, pool_entry(from, insn_pool_index(invoke))->first);
        if (!key.named || class_is_array(key.named)) key.named = GET(key.resolved->owner);
    }
    Call **found = tfind(&key, &known_calls, compare_calls);
    if (found) return &(*found)->targets;
    if (key.named)
        key.targets = select_targets(key.named, key.resolved);
    else if (key.resolved && may_have_run(key.resolved))
        VEC_PUSH(&key.targets.methods, key.resolved);
    Call *call = memcpy(memory_allocate(sizeof key), &key, sizeof key);
    tsearch(call, &known_calls, compare_calls);
    return &call->targets;
}

static void list_under_supertypes(Class *cls) {
    for (const Class *super = cls; super; super = GET(super->super)) VEC_PUSH(SIDE_TABLE_AT(subtypes, super), cls);
    for (int i = 0; i < cls->itable_count; i++)
        VEC_PUSH(SIDE_TABLE_AT(subtypes, GET(GET(cls->itable)[i].interface)), cls);
}

/* Targets are listed in the order of `classes`, which must stay until call_graph_end. */
static void call_graph_begin(const ClassVec *classes) {
    all_classes = classes;
    subtypes = SIDE_TABLE_NEW(Class, ClassVec);
    for (size_t i = 0; i < classes->count; i++)
        if (!(classes->items[i]->access & ACC_ABSTRACT) && !class_is_version(classes->items[i]))
            list_under_supertypes(classes->items[i]);
}

static void free_call(void *call) {
    free(((Call *)call)->targets.methods.items);
    free(call);
}

static void call_graph_end(void) {
    tdestroy(known_calls, free_call);
    known_calls = NULL;
    for (size_t i = 0; i < all_classes->count; i++) {
        ClassVec *list = SIDE_TABLE_AT(subtypes, all_classes->items[i]);
        free(list->items);
        *list = (ClassVec){0}; /* The analyzer cannot tell that no class comes twice. */
    }
    free(subtypes);
}

/* Guessing the branches and receivers of a method that ran, from its bytecode and the call graph. */

typedef struct {
    const Method *callee;
    float runs; /* For each run of the caller. */
} GuessedCall;
typedef VEC(GuessedCall) GuessedCalls;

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
    const Class *cls = pool_linked_class(body_pool(method_body(guess->method)), insn_pool_index(&step->insn));
    return !cls || (cls->initializer.offset && !may_have_run(GET(cls->initializer)));
}

/* The next instruction, a branch's target, or a switch's ways. NULL after the last. */
static Step *successor(const Guess *guess, const Insn *insn, uint32_t index) {
    const int flags = op_info[insn->op].flags;
    if (op_is_switch(insn->op)) return index <= insn_case_count(insn) ? &guess->at[insn_way_target(insn, index)] : NULL;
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

/* Overwrites the method's profile, and leaves its count of calls zero. The result is for the caller to free. */
static GuessedCalls guess_profile(Method *method) {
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
        if (op_is_switch(step->insn.op)) guess_switch(&guess, step, cell);
        if (!step->targets) continue;
        *cell = guess_receiver(step->targets);
        add_calls(&calls, step);
    }
    free(guess.steps.items);
    free(guess.at);
    return calls;
}

/* Ordering the classes, and guessing how often each method was called. */

static const float MOST_CALLS = 1000, RECURSIVE_CALLS = 4;

static int by_name(const void *a, const void *b) {
    const Class *left = *(Class *const *)a, *right = *(Class *const *)b;
    return strcmp(class_name(left), class_name(right)) ?: memcmp(&left->content, &right->content, sizeof left->content) ?: (left > right) - (left < right);
}

void canonical_sort(ClassVec *classes) {
    if (classes->count) qsort(classes->items, classes->count, sizeof(Class *), by_name);
}

/* A method that ran. */
typedef struct {
    Method *method;
    GuessedCalls calls;
    size_t next_call; /* How far the walk has come in it. */
    bool is_called, is_met, is_finished, is_recursive;
    float runs;
} Vertex;
typedef VEC(Vertex *) Vertices;

static Vertex **vertices;

static Vertex **vertex_of(const Method *method) { return SIDE_TABLE_AT(vertices, method); }

static Vertices make_vertices(const ClassVec *classes) {
    Vertices all = {0};
    for (size_t i = 0; i < classes->count; i++) {
        for (int m = 0; m < classes->items[i]->method_count; m++) {
            Method *method = &GET(classes->items[i]->methods)[m];
            if (method->kind != METHOD_BYTECODE || !profile_find(method_body(method))) continue;
            Vertex *vertex = memory_allocate(sizeof *vertex), **called = vertex_of(body_method(method_body(method)));
            /* The calls of a redefined method count for its new body. */
            if (!*called || class_is_version(classes->items[i])) *called = vertex;
            *vertex = (Vertex){.method = method, .calls = guess_profile(method)};
            VEC_PUSH(&all, vertex);
        }
    }
    return all;
}

static void note_callees(const Vertex *caller) {
    for (size_t i = 0; i < caller->calls.count; i++) {
        Vertex *callee = *vertex_of(caller->calls.items[i].callee);
        if (callee) callee->is_called = true;
    }
}

static void meet(Vertex *vertex, Vertices *stack) {
    if (!vertex) return;
    vertex->is_recursive |= vertex->is_met && !vertex->is_finished;
    if (!vertex->is_met) VEC_PUSH(stack, vertex);
    vertex->is_met = true;
}

/* Depth first, with a stack of its own, as chains of calls can be longer than any real one. */
static void walk_from(Vertex *root, Vertices *finished) {
    Vertices stack = {0};
    meet(root, &stack);
    while (stack.count) {
        Vertex *top = stack.items[stack.count - 1];
        top->is_finished = top->next_call == top->calls.count;
        if (top->is_finished)
            VEC_PUSH(finished, stack.items[--stack.count]);
        else
            meet(*vertex_of(top->calls.items[top->next_call++].callee), &stack);
    }
    free(stack.items);
}

static void spread_runs(const Vertex *caller) {
    const float guessed = caller->runs * (caller->is_recursive ? RECURSIVE_CALLS : 1);
    const float runs = guessed < 1 ? 1 : guessed > MOST_CALLS ? MOST_CALLS : guessed;
    profile_of(method_body(caller->method))->calls = (uint32_t)runs;
    for (size_t i = 0; i < caller->calls.count; i++) {
        Vertex *callee = *vertex_of(caller->calls.items[i].callee);
        if (callee) callee->runs += runs * caller->calls.items[i].runs;
    }
}

/* A method runs as often as its callers call it, and once if none does. Callers come first, but for recursion. */
static void guess_call_counts(const Vertices *all) {
    Vertices finished = {0};
    for (size_t i = 0; i < all->count; i++) note_callees(all->items[i]);
    for (size_t i = 0; i < all->count; i++)
        if (!all->items[i]->is_called) walk_from(all->items[i], &finished);
    for (size_t i = 0; i < all->count; i++) walk_from(all->items[i], &finished);
    while (finished.count) spread_runs(finished.items[--finished.count]);
    free(finished.items);
}

void canonical_guess_profiles(const ClassVec *classes) {
    vertices = SIDE_TABLE_NEW(Method, Vertex *);
    call_graph_begin(classes);
    const Vertices all = make_vertices(classes);
    call_graph_end();
    guess_call_counts(&all);
    for (size_t i = 0; i < all.count; i++) {
        free(all.items[i]->calls.items);
        free(all.items[i]);
    }
    free(all.items);
    free(vertices);
}
