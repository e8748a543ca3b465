/* Keeping the vectors of the Vector API in registers and slots.
 *
 * The stubs preserve only the low 64 bits of these registers. So code with vectors has a place for each in its frame,
 * and two subroutines that save and restore them around a stub. That is also where deoptimization finds them. All its
 * scalar instructions have a VEX prefix, and it clears the high halves before other code runs, as some processors are
 * slow to run SSE instructions while those are in use. */
#include "vm/compiler/x86_64/emitter.h"

enum { WORD_SIZE = 4 };

static uint32_t saved_words(void) { return target_api_vector_size() / WORD_SIZE; }

static Location saved_place(const Emitter *e, int reg) {
    return (Location){IN_SLOT, (uint16_t)(e->graph->slot_count + (uint32_t)(reg - XMM0 + 1) * saved_words())};
}

uint32_t vector_save_slots(const Graph *graph) {
    return graph->has_vectors ? (uint32_t)target_vector_registers() * saved_words() : 0;
}

void emit_vector_access(Emitter *e, JavaType type, bool stores, int reg, Operand place) {
    const uint32_t size = vector_size(type);
    const uint32_t opcode = size == sizeof(int64_t) ? (stores ? X_66 | X_0F | 0xd6 : X_F3 | X_0F | 0x7e)
                                                    : X_F3 | X_0F | (stores ? 0x7f : 0x6f);
    x86_vex(&e->a, x86_vector_length(size) | opcode, reg, 0, place);
}

/* The register that breaks a cycle of moves is too small. No stub runs meanwhile, so a saved place stands in for it. */
void emit_vector_move(Emitter *e, Location to, Location from, JavaType type) {
    if (to.kind == IN_REGISTER && to.index == target_registers.temporary) to = saved_place(e, XMM0);
    if (from.kind == IN_REGISTER && from.index == target_registers.temporary) from = saved_place(e, XMM0);
    const int reg = to.kind == IN_REGISTER ? to.index : from.kind == IN_REGISTER ? from.index : XMM15;
    if (to.kind == IN_REGISTER || from.kind != IN_REGISTER) emit_vector_access(e, type, false, reg, operand_at(from));
    if (to.kind != IN_REGISTER) emit_vector_access(e, type, true, reg, operand_at(to));
}

void emit_vector_exit(Emitter *e) {
    if (e->graph->has_vectors) x86_clear_high_halves(&e->a);
}

void emit_vector_transfer(Emitter *e, Label subroutine) {
    if (!e->graph->has_vectors) return;
    const Label next = x86_label(&e->a);
    x86_byte(&e->a, 0xe8);
    x86_distance(&e->a, subroutine, next);
    x86_bind(&e->a, next);
}

static void emit_subroutine(Emitter *e, Label start, bool saves) {
    x86_bind(&e->a, start);
    for (int reg = XMM0; reg < XMM0 + target_vector_registers(); reg++)
        emit_vector_access(e, vector_type(target_api_vector_size()), saves, reg, operand_at(saved_place(e, reg)));
    if (saves) x86_clear_high_halves(&e->a);
    x86_byte(&e->a, 0xc3);
}

void emit_vector_subroutines(Emitter *e) {
    emit_subroutine(e, e->save_vectors, true);
    emit_subroutine(e, e->restore_vectors, false);
}

/* A vector is always the elements of a removed array, so each of its longs can be a field of that. */
const FrameState *state_without_vectors(Emitter *e, const FrameState *state) {
    uint32_t extra = 0;
    for (uint32_t i = 0; i < state->value_count; i++)
        if (type_is_vector(state->values[i].value->type))
            extra += vector_size(state->values[i].value->type) / sizeof(int64_t);
    if (!extra) return state;
    FrameState *copy = state_copy(e->graph, state, extra);
    copy->value_count = 0;
    for (const StateValue *entry = state->values; entry < state->values + state->value_count; entry++) {
        const JavaType type = entry->value->type;
        if (!type_is_vector(type)) copy->values[copy->value_count++] = *entry;
        for (uint32_t offset = 0; type_is_vector(type) && offset < vector_size(type); offset += sizeof(int64_t)) {
            const uint16_t slot = entry->reg == NO_REGISTER ? entry->value->slot : saved_place(e, entry->reg).index;
            VirtualField field = {.slot = entry->slot};
            field.offset += offset;
            Node *part = node_new(
                e->graph, &(Node){.op = IR_NOTHING, .type = TYPE_LONG, .slot = (uint16_t)(slot - offset / WORD_SIZE)});
            copy->values[copy->value_count++] = (StateValue){part, field.slot, STATE_OBJECT_LEVEL, NO_REGISTER, false};
        }
    }
    return copy;
}
