/* Blocks, the edges between them, and the checks and traps that leave the code. */
#include "vm/compiler/parse/builder.h"

/* Fewer turns would not pay for the code that goes before an optimized loop. */
static const float LEAST_HOT_TURNS = 2.5F, LEAST_HOT_LOOP_RUNS = 4096;

Node *append(Builder *b, const Node *model) {
    Node *node = node_new(b->graph, model);
    block_append(b->block, node);
    return node;
}

void enter(Builder *b, Block *block) {
    b->block = block;
    if (block->is_listed) return;
    block->is_listed = true;
    block->index = (uint32_t)b->graph->blocks.count;
    VEC_PUSH(&b->graph->blocks, block);
}

void move_to(Builder *b, uint32_t bci) {
    Scope *scope = b->scope;
    scope->block = flow_block_at(&scope->flow, bci);
    scope->insn = insn_at(scope->body->code, bci);
    scope->insn_top = scope->top;
}

Block *successor_new(Builder *b, Block *from, float likelihood) {
    Block *block = block_new(b->graph, from);
    block_add_predecessor(b->graph, block, from);
    from->successors[from->successor_count++] = block;
    block->frequency = from->frequency * (likelihood > 0 ? likelihood : 1e-4F);
    block->is_cold = from->is_cold || likelihood <= 0;
    block->is_in_loop = from->is_in_loop;
    return block;
}

static Node test_node(IrOp op, const Test *test, Node **inputs) {
    inputs[0] = test->left;
    inputs[1] = test->right;
    return (Node){
        .op = op, .condition = test->condition, .bits = test->if_unordered, .inputs = inputs, .input_count = 2};
}

Fork fork_on(Builder *b, Test test, float likelihood) {
    Fork fork = {.memory = b->memory};
    const Verdict verdict = decide(b, &test);
    if (verdict == MAYBE) {
        const Node branch = test_node(IR_BRANCH, &test, (Node *[2]){0});
        append(b, &branch);
        b->block->successors = GRAPH_NEW(b->graph, Block *, 2);
        fork.yes = successor_new(b, b->block, likelihood);
        fork.no = successor_new(b, b->block, 1 - likelihood);
        assume(b, test, fork.yes);
        assume(b, test_negated(test), fork.no);
    } else {
        *(verdict == ALWAYS ? &fork.yes : &fork.no) = b->block;
    }
    b->block = NULL;
    return fork;
}

bool enter_fork(Builder *b, const Fork *fork, Block *block) {
    if (!block) return false;
    enter(b, block);
    b->memory = fork->memory;
    return true;
}

/* Sets the current block aside, with room on its stack for one more value. */
static Edge *suspend(Builder *b, Edge **list) {
    const Scope *scope = b->scope;
    Edge *edge = budget_allocate(&b->graph->budget, sizeof *edge + (scope->top + 2) * sizeof(Node *));
    *edge = (Edge){b->block, (Node **)(edge + 1), scope->top, b->memory, *list};
    memcpy(edge->slots, scope->slots, scope->top * sizeof(Node *));
    b->block = NULL;
    return *list = edge;
}

void resume(Builder *b, const Edge *edge) {
    enter(b, edge->block);
    b->memory = edge->memory;
    b->scope->top = edge->top;
    memcpy(b->scope->slots, edge->slots, edge->top * sizeof(Node *));
}

void complete_with(Builder *b, Node *value) {
    Edge *edge = suspend(b, &b->scope->outcomes);
    if (!value || value->type == TYPE_VOID) return;
    edge->slots[edge->top] = value;
    edge->top += 1U + type_is_wide(value->type);
}

void complete_with_test(Builder *b, Test test) {
    const Fork fork = fork_on(b, test, 0.5F);
    if (enter_fork(b, &fork, fork.yes)) complete_with(b, int_constant(b, true));
    if (enter_fork(b, &fork, fork.no)) complete_with(b, int_constant(b, false));
}

Node *phi_new(Builder *b, Block *block, JavaType type, uint32_t input_count) {
    Node *phi = node_new(b->graph, &(Node){.op = IR_PHI, .type = type, .input_count = input_count});
    phi->block = block;
    phi->next = block->phis;
    return block->phis = phi;
}

static void learn_common_type(Builder *b, Node *phi) {
    TypeFact common = {.exact = true};
    for (uint32_t i = 0; i < phi->input_count; i++) {
        if (node_is_zero(phi->inputs[i])) continue;
        const TypeFact known = type_in(phi->inputs[i], phi->block->predecessors[i]);
        if (!known.cls || (common.cls && common.cls != known.cls)) return;
        common = (TypeFact){.cls = known.cls, .exact = common.exact && known.exact};
    }
    learn_type(b, phi, common.cls, common.exact, NULL);
}

/* NULL if the edges disagree about its type, which only a dead local can. */
static Node *join_slot(Builder *b, const Edge *edges, uint32_t slot) {
    Node *first = edges->slots[slot];
    bool differs = false;
    for (const Edge *edge = edges; edge; edge = edge->next) {
        if (!edge->slots[slot] || edge->slots[slot]->type != first->type) return NULL;
        differs |= edge->slots[slot] != first;
    }
    if (!differs) return first;
    Node *phi = phi_new(b, b->block, first->type, b->block->predecessor_count);
    phi->is_non_null = phi->type == TYPE_REF;
    Node **input = phi->inputs;
    for (const Edge *edge = edges; edge; edge = edge->next) {
        *input++ = edge->slots[slot];
        phi->is_non_null = phi->is_non_null && is_non_null_in(b, edge->slots[slot], edge->block);
    }
    if (phi->type == TYPE_REF) learn_common_type(b, phi);
    return phi;
}

void join(Builder *b, const Edge *edges) {
    resume(b, edges);
    if (!edges->next) return;
    const Block *dominator = edges->block;
    for (const Edge *edge = edges->next; edge; edge = edge->next)
        dominator = block_common_dominator(dominator, edge->block);
    Block *block = block_new(b->graph, dominator);
    block->is_cold = true;
    for (const Edge *edge = edges; edge; edge = edge->next) {
        block_go_to(b->graph, edge->block, block);
        block->frequency += edge->block->frequency;
        block->is_cold &= edge->block->is_cold;
        block->is_in_loop |= edge->block->is_in_loop;
        for (MemoryKind kind = 0; kind < MEMORY_KIND_COUNT; kind++)
            if (edge->memory.versions[kind] != edges->memory.versions[kind]) renew_memory(b, kind);
    }
    enter(b, block);
    for (uint32_t slot = 0; slot < edges->top; slot++) b->scope->slots[slot] = join_slot(b, edges, slot);
}

/* An irreducible loop may be entered past its header, so nothing that its method has computed dominates it. */
void open_loop(Builder *b, const Edge *edges, Landing *landing) {
    Scope *scope = b->scope;
    const Bits *stored = scope->block->loop_stored;
    join(b, edges);
    scope->insn_top = scope->top;
    const float profiled = profiled_turns(b), turns = counted_turns(profiled);
    const bool is_hot_loop =
        stored && !b->block->is_cold && turns >= LEAST_HOT_TURNS &&
        (b->graph->request.is_hot || b->block->frequency * turns * b->calls >= LEAST_HOT_LOOP_RUNS);
    Block *header = landing->header = block_new(b->graph, stored ? b->block : scope->entry);
    header->is_loop_header = header->is_in_loop = true;
    header->heads_hot_loop = is_hot_loop;
    header->turns = profiled;
    header->may_speculate = is_hot_loop && may_speculate_on_loop(b);
    header->is_cold = b->block->is_cold;
    header->frequency = b->block->frequency < 1e6F ? b->block->frequency * turns : b->block->frequency;
    block_go_to(b->graph, b->block, header);
    enter(b, header);
    for (uint32_t slot = 0; slot < scope->top; slot++) {
        Node *initial = scope->slots[slot];
        if (!initial || (stored && slot < scope->body->max_locals && !bits_has(stored, slot))) continue;
        Node *phi = scope->slots[slot] = phi_new(b, header, initial->type, 1);
        phi->inputs[0] = initial;
        phi->bits = slot;
        if (stored) speculate_on_vector(b, phi);
    }
    renew_all_memory(b);
    append(b, &(Node){.op = IR_POLL, .state = capture_state(b, STATE_SAFEPOINT, 0)});
    count_down(b);
}

/* The passes take a back edge to come from a later block. A second way into an irreducible loop may still be in the
 * block in which it forked off, ahead of the header. */
static void close_loop(Builder *b, Block *header) {
    if (b->block->index < header->index) {
        Block *later = block_new(b->graph, b->block);
        later->frequency = b->block->frequency;
        later->is_cold = b->block->is_cold;
        block_go_to(b->graph, b->block, later);
        enter(b, later);
    }
    block_go_to(b->graph, b->block, header);
    FOR_NODES(phi, header->phis) {
        const uint32_t count = phi->input_count++;
        if (!(count & (count - 1)))
            phi->inputs = memcpy(GRAPH_NEW(b->graph, Node *, 2 * (size_t)count), phi->inputs, count * sizeof(Node *));
        Node *value = b->scope->slots[phi->bits];
        phi->inputs[count] = value && value->type == phi->type ? value : constant(b, phi->type, 0);
    }
    b->block = NULL;
}

/* A phi that is linked to itself has had no input yet that says anything. */
static const void *common_class(Builder *b, Node *phi) {
    const void *common = phi;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = phi->inputs[i];
        if (input->link == input) continue;
        const Block *from = phi->block->predecessors[i];
        const TypeFact known = type_in(input, from);
        const void *cls = input->op == IR_PHI && input->link              ? input->link
                          : known.exact && is_non_null_in(b, input, from) ? known.cls
                                                                          : NULL;
        if (!cls || (common != phi && common != cls)) return NULL;
        common = cls;
    }
    return common;
}

void find_classes_of_phis(Builder *b) {
    FOR_BLOCKS(block, b->graph) FOR_NODES(phi, block->phis) phi->link = phi->type == TYPE_REF ? phi : NULL;
    for (bool changed = true; changed && !graph_is_too_large(b->graph);) {
        changed = false;
        FOR_BLOCKS(block, b->graph) {
            FOR_NODES(phi, block->phis) {
                const void *before = phi->link;
                if (before) changed |= (phi->link = common_class(b, phi)) != before;
                b->graph->budget.work += phi->input_count;
            }
        }
    }
    FOR_BLOCKS(block, b->graph) FOR_NODES(phi, block->phis) {
        if (phi->link == phi) phi->link = NULL;
        phi->is_non_null |= phi->link != NULL;
    }
}

/* For a back edge to a header that folding has cut off from its other ways in. */
static void trap_at(Builder *b, uint32_t bci) {
    const uint32_t current = b->scope->insn.bci;
    move_to(b, bci);
    trap(b, STATE_RARE);
    move_to(b, current);
}

void jump(Builder *b, uint32_t bci) {
    Scope *scope = b->scope;
    const FlowBlock *target = flow_block_at(&scope->flow, bci);
    Landing *landing = &scope->landings[target - scope->flow.blocks];
    if (target->order > scope->block->order || landing->is_awaited) {
        Edge *edge = suspend(b, &landing->arrivals);
        for (uint32_t local = 0; !is_debugged() && local < scope->body->max_locals; local++)
            if (!bits_has(target->live_in, local)) edge->slots[local] = NULL;
    } else if (landing->header) {
        if (b->graph->has_vectors) check_carried_vectors(b, landing->header, bci);
        close_loop(b, landing->header);
    } else {
        trap_at(b, bci);
    }
}

void check(Builder *b, Test test, StateKind kind, uint32_t operands) {
    if (decide(b, &test) == ALWAYS) return;
    append_check(b, test, capture_state(b, kind, operands));
}

void append_check(Builder *b, Test test, FrameState *state) {
    Node guard = test_node(IR_CHECK, &test, (Node *[2]){0});
    guard.state = state;
    append(b, &guard);
    assume(b, test, b->block);
}

void trap(Builder *b, StateKind kind) {
    append_stub(b, STUB_TRAP, TYPE_VOID, NULL, NULL, capture_state(b, kind, 0));
    b->block = NULL;
}
