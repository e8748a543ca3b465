/* Emitting a method: its frame, its blocks and its moves. Each block's label is its index. */
#include "options.h"
#include "vm/compiler/x86_64/emitter.h"
#include "vm/core/threads/thread.h"

enum { STACK_ALIGNMENT = 16, LARGEST_UNCHECKED_FRAME = 1024 };

Operand operand_at(Location location) {
    if (location.kind == IN_REGISTER) return direct(location.index);
    ASSERT(location.kind == IN_OUTGOING_ARGUMENT || (location.kind == IN_SLOT && location.index),
           "an operand has no place");
    return location.kind == IN_SLOT ? memory(RBP, -4 * location.index) : memory(RSP, 8 * location.index);
}

static bool is_xmm(Location location) { return location.kind == IN_REGISTER && location.index >= XMM0; }

static void emit_constant(Emitter *e, Location to, const Node *value) {
    Assembler *a = &e->a;
    const bool is_wide = type_is_wide(value->type);
    if (to.kind != IN_REGISTER) {
        Operand place = operand_at(to);
        const bool in_halves = is_wide && value->bits != (int32_t)value->bits;
        x86_store_immediate(a, place, immediate_of(value), is_wide && !in_halves ? 8 : 4);
        place.displacement.value += 4;
        if (in_halves) x86_store_immediate(a, place, immediate((int32_t)(value->bits >> 32)), 4);
    } else if (value->link) {
        x86_load_link(a, to.index, value->link);
    } else if (!is_xmm(to)) {
        x86_load_number(a, to.index, is_wide ? value->bits : (uint32_t)value->bits);
    } else if (value->bits) {
        emit_constant(e, in_register(R11), value);
        emit_move(e, to, in_register(R11), value);
    } else {
        x86_op(a, X_XORPS, to.index, direct(to.index));
    }
}

void emit_move(Emitter *e, Location to, Location from, const Node *value) {
    Assembler *a = &e->a;
    const uint32_t width = width_of(value), scalar = width ? X_F2 : X_F3;
    if (from.kind == IN_CONSTANT) return emit_constant(e, to, value);
    if (from.kind == to.kind && from.index == to.index) return;
    if (type_is_vector(value->type)) return emit_vector_move(e, to, from, value->type);
    if (from.kind != IN_REGISTER && to.kind != IN_REGISTER) {
        emit_move(e, in_register(XMM15), from, value);
        emit_move(e, to, in_register(XMM15), value);
    } else if (is_xmm(to)) {
        x86_op(a,
               is_xmm(from)               ? X_MOVAPS
               : from.kind == IN_REGISTER ? width | X_MOVD
                                          : scalar | X_MOVS,
               to.index, operand_at(from));
    } else if (is_xmm(from)) {
        x86_op(a, to.kind == IN_REGISTER ? width | X_MOVD_TO : scalar | X_MOVS_TO, from.index, operand_at(to));
    } else if (to.kind == IN_REGISTER) {
        x86_op(a, width | X_MOV, to.index, operand_at(from));
    } else {
        x86_op(a, width | X_MOV_TO, from.index, operand_at(to));
    }
}

static void record(Emitter *e, EmittedSite site) {
    if (e->graph->has_vectors) site.state = state_without_vectors(e, site.state);
    VEC_PUSH(&e->sites, site);
    VEC_PUSH(&e->site_marks, x86_mark(&e->a));
}

void record_call(Emitter *e, const FrameState *state, const Method *callee) {
    record(e, (EmittedSite){.state = state, .callee = callee});
}
void record_fault(Emitter *e, const FrameState *state) { record(e, (EmittedSite){.state = state, .is_fault = true}); }

void emit_preserving_call(Emitter *e, Stub stub, const FrameState *state) {
    emit_vector_transfer(e, e->save_vectors);
    emit_stub_call(e, stub);
    if (state) record_call(e, state, NULL);
    if (stub != STUB_TRAP) emit_vector_transfer(e, e->restore_vectors);
}

void emit_stress(Emitter *e, const Node *node) {
    if (vm_options.stresses_deoptimization && node_is_safepoint(node))
        emit_preserving_call(e, STUB_STRESS, node->state);
}

SlowPath add_slow_path(Emitter *e, const Node *node) {
    const Label start = x86_label(&e->a);
    const SlowPath path = {node, start, x86_label(&e->a)};
    VEC_PUSH(&e->slow_paths, path);
    return path;
}

static void emit_slow_paths(Emitter *e) {
    for (size_t i = 0; i < e->slow_paths.count; i++) {
        const SlowPath *path = &e->slow_paths.items[i];
        x86_bind(&e->a, path->start);
        const IrOp op = path->node->op;
        (op == IR_SWITCH ? emit_switch_table : op == IR_PREFETCH ? emit_prefetch : emit_slow_path)(e, path);
    }
    e->slow_paths.count = 0;
}

_Static_assert(offsetof(Thread, stack_limit) == 0, "POLL_TEST_SIZE counts no displacement");
void emit_poll_test(Emitter *e) { x86_alu(&e->a, X_WIDE, ALU_CMP, RSP, memory(THREAD, offsetof(Thread, stack_limit))); }

static void emit_parameter(Emitter *e, const Node *node) {
    const int64_t on_stack = node->bits - TARGET_ARGUMENT_REGISTERS;
    if (on_stack < 0) return emit_result(e, node, target_registers.arguments[node->bits]);
    const uint32_t opcode = type_is_float(node->type) ? scalar_of(node->type) | X_MOVS : width_of(node) | X_MOV;
    x86_op(&e->a, opcode, node->reg, memory(RBP, (int32_t)(sizeof(FrameLink) + (size_t)on_stack * sizeof(Value))));
}

static void emit_store_to_slot(Emitter *e, const Node *value, int reg) {
    emit_move(e, location_of(value, NO_REGISTER), in_register(reg), value);
}

static void emit_spill(Emitter *e, const Node *node) {
    if (node_is_spilled_at_once(node)) emit_store_to_slot(e, node, node->reg);
}

/* Returns the last node that the code stands for. */
static const Node *emit_node(Emitter *e, const Node *node) {
    for (uint32_t i = 0; node->reloads >> i; i++)
        if (node->reloads >> i & 1)
            emit_move(e, in_register(node->input_regs[i]), location_of(node->inputs[i], NO_REGISTER), node->inputs[i]);
    if (is_folded_into_test(node)) return node;
    const Node *fused = emit_fused_load(e, node);
    if (fused) return fused;
    switch (node->op) {
    case IR_PARAMETER: emit_parameter(e, node); break;
    case IR_ADD ... IR_COMPARE:
    case IR_NEG ... IR_REINTERPRET: emit_arithmetic(e, node); break;
    case IR_ADDRESS ... IR_FENCE: emit_memory(e, node); break;
    case IR_VECTOR: emit_vector_operation(e, node); break;
    case IR_VECTOR_LOOP: emit_vector_loop(e, node); break;
    case IR_STUB: emit_stub(e, node); break;
    case IR_CALL: emit_call(e, node); break;
    case IR_SPILL: emit_store_to_slot(e, node->inputs[0], node->input_regs[0]); break;
    case IR_KEEP_ALIVE:
    case IR_POLL: break;
    default: emit_control(e, node);
    }
    return node;
}

/* Returns whether the method calls others, and so must check its stack. */
static bool plan_frame(Emitter *e) {
    uint32_t most_arguments = TARGET_ARGUMENT_REGISTERS;
    bool calls = false;
    const uint32_t slot_count = e->graph->slot_count + vector_save_slots(e->graph);
    e->has_frame = slot_count;
    FOR_BLOCKS(block, e->graph) {
        FOR_NODES(node, block->first) {
            e->has_frame |= node->state || node->op == IR_CALL ||
                            (node->op == IR_PARAMETER && node->bits >= TARGET_ARGUMENT_REGISTERS);
            if (node->op != IR_CALL) continue;
            calls |= node->call <= CALL_INDIRECT;
            if (node->input_count > most_arguments) most_arguments = node->input_count;
        }
    }
    const size_t size = slot_count * sizeof(uint32_t) + (most_arguments - TARGET_ARGUMENT_REGISTERS) * sizeof(Value);
    e->frame_size = (uint32_t)ALIGN_UP(size, STACK_ALIGNMENT);
    return calls || e->frame_size > LARGEST_UNCHECKED_FRAME;
}

/* A back edge that repeats the header's test jumps past it. Only JIT code starts at a cache line. */
static bool may_start_hot_loop(const Emitter *e, const Block *block) {
    enum { FEWEST_TURNS = 4 };
    const Block *header = block->predecessor_count == 1 ? block->predecessors[0] : block;
    return request_is_for_optimized_tier(&e->graph->request) && !block->is_cold && header->is_loop_header &&
           header->turns >= FEWEST_TURNS;
}

static void emit_blocks(Emitter *e) {
    Block *const *layout = e->graph->layout.items;
    const size_t count = e->graph->layout.count;
    for (size_t at = 0, next; at < count; at = next) {
        const Block *block = layout[at];
        for (next = at + 1; next < count && block_is_skipped(layout[next]);) next++;
        /* The slow paths of the hot blocks run more often than the cold blocks do. */
        const bool ends_part = next == count || (layout[next]->is_cold && !block->is_cold);
        e->next_block = ends_part ? NULL : layout[next];
        (may_start_hot_loop(e, block) ? x86_bind_loop : x86_bind)(&e->a, block->index);
        FOR_NODES(phi, block->phis) emit_spill(e, phi);
        for (const Node *node = block->first; node; node = node->next) emit_spill(e, node = emit_node(e, node));
        if (ends_part) emit_slow_paths(e);
    }
}

/* Segment prefixes, which change nothing, bring the instruction that follows to the size of a head. */
static void pad_to_head(Assembler *a, int instruction_size) {
    for (int size = instruction_size; size < HEAD_SIZE; size++) x86_byte(a, 0x3e);
}

static void emit_method(Emitter *e) {
    enum { POLL_TEST_SIZE = 3, PUSH_SIZE = 1 };
    Assembler *a = &e->a;
    const bool polls = plan_frame(e) && e->graph->request.osr_bci == NOT_OSR;
    const Label reenter = x86_label(a);
    e->graph->has_head = e->has_frame;
    if (e->has_frame) pad_to_head(a, polls ? POLL_TEST_SIZE : PUSH_SIZE);
    if (polls) {
        emit_poll_test(e);
        x86_jump(a, CC_B, reenter);
    }
    if (e->has_frame) {
        x86_short(a, 0x50, RBP);
        x86_op(a, X_WIDE | X_MOV, RBP, direct(RSP));
        if (e->frame_size) x86_alu_immediate(a, X_WIDE, ALU_SUB, direct(RSP), immediate((int32_t)e->frame_size));
    }
    emit_blocks(e);
    x86_bind(a, reenter);
    if (polls) emit_stub_call(e, STUB_REENTER);
    if (e->graph->has_vectors) emit_vector_subroutines(e);
}

void target_emit(Graph *graph, CompiledMethod *compiled) {
    Emitter e = {.graph = graph, .a.avoids_sse = graph->has_vectors};
    VEC_EXTEND(&e.a.labels, graph->blocks.count);
    e.save_vectors = x86_label(&e.a);
    e.restore_vectors = x86_label(&e.a);
    emit_method(&e);
    x86_finish(&e.a, compiled);
    for (size_t i = 0; i < e.sites.count; i++)
        e.sites.items[i].pc = x86_offset(&e.a, e.site_marks.items[i]) + e.sites.items[i].is_fault;
    encode_tables(graph, e.sites.items, e.sites.count, compiled);
    x86_release(&e.a);
    free(e.slow_paths.items);
    free(e.sites.items);
    free(e.site_marks.items);
}
