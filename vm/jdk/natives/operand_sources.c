#include "vm/jdk/natives/operand_sources.h"
#include "bytecode.h"
#include "vm/classfile/descriptor.h"

/* The analysis of a huge method gives up after keeping this many slots. */
enum { MAX_KEPT_SLOTS = 1000000 };

typedef struct {
    OperandSources found;
    OperandState *current; /* Has room for max_stack slots. */
    size_t kept_slots;
    bool reached_more;
} Analysis;

static uint32_t slots_of(char letter) { return letter == TYPE_VOID ? 0 : 1 + type_is_wide((JavaType)letter); }

uint32_t operand_slots_of_letters(const char *letters) {
    uint32_t slots = 0;
    while (*letters) slots += slots_of(*letters++);
    return slots;
}

static const Symbol *member_descriptor(const MethodBody *body, const Insn *insn) {
    return pool_member_descriptor(body_pool(body), insn_pool_index(insn));
}

uint32_t operand_slots_of_member_use(const MethodBody *body, uint32_t bci) {
    const Insn insn = insn_at(body->code, bci);
    const char *type = member_descriptor(body, &insn)->text;
    uint32_t slots =
        insn.op != OP_getstatic && insn.op != OP_putstatic && insn.op != OP_invokestatic && insn.op != OP_invokedynamic;
    if (*type != '(') return slots + (insn.op == OP_putfield || insn.op == OP_putstatic ? slots_of(*type) : 0);
    for (type++; *type != ')'; type = descriptor_skip(type)) slots += slots_of(*type);
    return slots;
}

/* Trusted code is not verified, so the two of these stay in bounds whatever it does. */
static void pop(OperandState *state, uint32_t slots) { state->depth -= slots < state->depth ? slots : state->depth; }

static void push(Analysis *a, uint16_t source, uint32_t slots) {
    for (; slots > 0 && a->current->depth < a->found.body->max_stack; slots--)
        a->current->sources[a->current->depth++] = source;
}

/* Pops `count` slots and pushes them in the order that `order` gives, where '0' is the deepest. */
static void shuffle(Analysis *a, uint32_t count, const char *order) {
    uint16_t popped[4];
    if (a->current->depth < count) return;
    pop(a->current, count);
    memcpy(popped, a->current->sources + a->current->depth, count * sizeof *popped);
    for (; *order; order++) push(a, popped[*order - '0'], 1);
}

static void replace(Analysis *a, const Insn *insn, uint32_t popped, uint32_t pushed) {
    pop(a->current, popped);
    push(a, (uint16_t)insn->bci, pushed);
}

static void execute_member_use(Analysis *a, const Insn *insn) {
    const Symbol *descriptor = member_descriptor(a->found.body, insn);
    const char *pushed = descriptor->text[0] == '(' ? descriptor_return_type(descriptor) : descriptor->text;
    replace(a, insn, operand_slots_of_member_use(a->found.body, insn->bci),
            insn->op == OP_putfield || insn->op == OP_putstatic ? 0 : slots_of(*pushed));
}

static void execute(Analysis *a, const Insn *insn) {
    const OpInfo *info = &op_info[insn->op];
    if (info->flags & OPF_STORE && insn_local(insn) < 64)
        a->current->written_locals |= (uint64_t)(type_is_wide((JavaType)info->pops[0]) ? 3 : 1) << insn_local(insn);
    switch (insn->op) {
    case OP_checkcast: break;
    case OP_pop: shuffle(a, 1, ""); break;
    case OP_pop2: shuffle(a, 2, ""); break;
    case OP_dup: shuffle(a, 1, "00"); break;
    case OP_dup_x1: shuffle(a, 2, "101"); break;
    case OP_dup_x2: shuffle(a, 3, "2012"); break;
    case OP_dup2: shuffle(a, 2, "0101"); break;
    case OP_dup2_x1: shuffle(a, 3, "12012"); break;
    case OP_dup2_x2: shuffle(a, 4, "230123"); break;
    case OP_swap: shuffle(a, 2, "10"); break;
    case OP_ldc2_w: replace(a, insn, 0, 2); break;
    case OP_multianewarray: replace(a, insn, insn->code[insn->bci + 3], 1); break;
    case OP_getstatic ... OP_invokedynamic: execute_member_use(a, insn); break;
    default: replace(a, insn, operand_slots_of_letters(info->pops), operand_slots_of_letters(info->pushes));
    }
}

static size_t state_size(uint32_t depth) { return sizeof(OperandState) + depth * sizeof(uint16_t); }

/* Carries the current state to the instruction at `bci`. */
static void flow_to(Analysis *a, uint32_t bci) {
    const OperandState *state = a->current;
    OperandState *known = a->found.before[bci];
    if (!known) {
        a->found.before[bci] =
            memcpy(arena_allocate(&a->found.arena, state_size(state->depth)), state, state_size(state->depth));
        a->kept_slots += state->depth;
        a->reached_more = true;
        return;
    }
    known->written_locals |= state->written_locals;
    for (uint32_t i = 0; i < known->depth && i < state->depth; i++)
        if (known->sources[i] != state->sources[i]) known->sources[i] = SOURCE_UNKNOWN;
}

static void visit(Analysis *a, const Insn *insn) {
    const OperandState *before = a->found.before[insn->bci];
    if (!before) return;
    memcpy(a->current, before, state_size(before->depth));
    execute(a, insn);
    const OpInfo *info = &op_info[insn->op];
    if (!(info->flags & OPF_STOPS)) flow_to(a, insn->next_bci);
    if (info->flags & OPF_BRANCH) flow_to(a, insn_target(insn));
    if (info->format != FMT_SWITCH) return;
    flow_to(a, insn_default_target(insn));
    for (uint32_t i = 0; i < insn_case_count(insn); i++) flow_to(a, insn_case_target(insn, i));
}

/* One pass in code order. True if it came to `goal` with a state, which by then has met every forward path. */
static bool sweep(Analysis *a, uint32_t goal) {
    const MethodBody *body = a->found.body;
    for (uint32_t bci = 0; bci < body->code_length && a->kept_slots < MAX_KEPT_SLOTS;) {
        if (bci == goal && a->found.before[goal]) return true;
        const Insn insn = insn_at(body->code, bci);
        visit(a, &insn);
        bci = insn.next_bci;
    }
    return false;
}

OperandSources operand_sources_find(const MethodBody *body, uint32_t bci) {
    Analysis a = {.found.body = body};
    a.found.before = arena_allocate(&a.found.arena, (body->code_length + 1U) * sizeof(OperandState *));
    a.current = arena_allocate(&a.found.arena, state_size(body->max_stack));
    flow_to(&a, 0);
    push(&a, SOURCE_UNKNOWN, 1);
    for (int i = 0; i < body->handler_count; i++) flow_to(&a, GET(body->handlers)[i].handler);
    do a.reached_more = false;
    while (!sweep(&a, bci) && a.reached_more);
    return a.found;
}

uint16_t operand_source(const OperandSources *found, uint32_t bci, uint32_t slot) {
    const OperandState *state = found->before[bci];
    return state && slot < state->depth ? state->sources[state->depth - 1 - slot] : SOURCE_UNKNOWN;
}
