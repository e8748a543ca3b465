/* Loads, stores, cards and atomic updates. Every load of this processor acquires, every store releases, and a locked
 * instruction is a full fence. So only a volatile store needs more than a plain one. */
#include "gc.h"
#include "vm/compiler/x86_64/emitter.h"
#include "vm/core/objects/object.h"

enum { X_ADD_TO = 0x01, X_XCHG = 0x87, X_XADD = X_LOCK | X_0F | 0xc1, X_CMPXCHG = X_LOCK | X_0F | 0xb1 };

/* May use r11. */
static Operand address_of(Emitter *e, const Node *node) {
    const int32_t displacement = (int32_t)node->bits;
    const int base = node->input_count ? node->input_regs[0] : NO_REGISTER,
              shift = __builtin_ctz(type_size(node->value_type));
    if (node->address <= AT_ELEMENT && base == NO_REGISTER)
        return indexed(BASE, node->address == AT_ELEMENT ? node->input_regs[1] : NO_REGISTER, shift,
                       (int32_t)(node->inputs[0]->bits << SPACE_REF_SHIFT) + displacement);
    switch (node->address) {
    case AT_OBJECT: return indexed(BASE, base, SPACE_REF_SHIFT, displacement);
    case AT_ELEMENT:
        x86_op(&e->a, X_WIDE | X_LEA, R11, indexed(node->input_regs[1], base, SPACE_REF_SHIFT - shift, 0));
        return indexed(BASE, R11, shift, displacement);
    case AT_SPACE:
        return base == NO_REGISTER ? in_space((const char *)node->inputs[0]->link + displacement)
                                   : indexed(BASE, base, 0, displacement);
    case AT_RAW: return memory(base, displacement);
    case AT_RAW_ELEMENT: return indexed(base, node->input_regs[1], shift, displacement);
    default: return memory(THREAD, displacement);
    }
}

Operand emit_address(Emitter *e, const Node *node) {
    const Operand address = address_of(e, node);
    if (node->state) record_fault(e, node->state);
    return address;
}

static uint32_t load_opcode(const Node *node) {
    switch (node->value_type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE: return X_MOVSX_BYTE & ~X_BYTE;
    case TYPE_CHAR: return X_MOVZX_WORD;
    case TYPE_SHORT: return X_MOVSX_WORD;
    default: return type_is_float(node->type) ? scalar_of(node->type) | X_MOVS : width_of(node) | X_MOV;
    }
}

static void emit_store(Emitter *e, const Node *node, Operand address) {
    const uint32_t index = node->input_count - 1, size = type_size(node->value_type);
    const Node *value = node->inputs[index];
    if (type_is_vector(value->type)) return emit_vector_access(e, value->type, true, node->input_regs[index], address);
    if (input_is_immediate(node, index)) return x86_store_immediate(&e->a, address, immediate_of(value), size);
    const uint32_t opcode = type_is_float(value->type) ? scalar_of(value->type) | X_MOVS_TO
                            : size == 1                ? X_MOV_BYTE_TO
                                                       : (size == 2 ? X_66 : width_of(value)) | X_MOV_TO;
    x86_op(&e->a, opcode, node->input_regs[index], address);
}

/* The next node, if that is the value's only user and has its inputs in place. */
static const Node *only_user(const Node *node) {
    const Node *next = node->next;
    if (node->reg != RAX || node->is_spilled || next->reloads) return NULL;
    uint32_t uses = 0;
    for (uint32_t i = 0; i < next->input_count; i++) uses += next->inputs[i] == node;
    return uses == 1 ? next : NULL;
}

static bool writes_back(const Node *store, const Node *load) {
    if (store->op != IR_STORE || store->order || store->state || store->address != load->address ||
        store->bits != load->bits || store->value_type != load->type || load->value_type != load->type)
        return false;
    return !memcmp(store->inputs, load->inputs, load->input_count * sizeof(Node *));
}

const Node *emit_fused_load(Emitter *e, const Node *load) {
    const Node *user = load->op == IR_LOAD && !load->order ? only_user(load) : NULL;
    if (user && user->op == IR_AND && type_size(load->value_type) == 1 && !is_folded_into_test(user)) {
        ASSERT(user->inputs[1]->bits == UINT8_MAX, "another mask reads the result register");
        x86_op(&e->a, X_MOVZX_BYTE & ~X_BYTE, user->reg, emit_address(e, load));
        return user;
    }
    const Node *store = user && user->op == IR_ADD ? only_user(user) : NULL;
    const uint32_t other = store && user->inputs[0] == load;
    if (!store || !writes_back(store, load)) return NULL;
    if (user->input_regs[other] != NO_REGISTER)
        x86_op(&e->a, width_of(load) | X_ADD_TO, user->input_regs[other], emit_address(e, load));
    else if (input_is_immediate(user, other) && target_fits_immediate(user->inputs[other]))
        x86_alu_immediate(&e->a, width_of(load), ALU_ADD, emit_address(e, load), immediate_of(user->inputs[other]));
    else
        return NULL;
    return store;
}

static void emit_card_mark(Emitter *e, const Node *node) {
    Assembler *a = &e->a;
    const int base = node->input_regs[0];
    const int32_t displacement = (int32_t)node->bits;
    if (node->address == AT_OBJECT) {
        x86_op(a, displacement ? X_LEA : X_MOV, RAX,
               displacement ? memory(base, displacement >> SPACE_REF_SHIFT) : direct(base));
        x86_shift(a, 0, SHIFT_SHR, RAX, SPACE_CARD_SHIFT - SPACE_REF_SHIFT);
    } else if (node->address == AT_ELEMENT) {
        x86_op(a, X_WIDE | X_LEA, RAX, indexed(node->input_regs[1], base, SPACE_REF_SHIFT - 2, displacement >> 2));
        x86_shift(a, X_WIDE, SHIFT_SHR, RAX, SPACE_CARD_SHIFT - 2);
    } else {
        emit_input(e, RAX, node, 0);
        if (node->address != AT_SPACE) x86_alu(a, X_WIDE, ALU_SUB, RAX, direct(BASE));
        x86_shift(a, X_WIDE, SHIFT_SHR, RAX, SPACE_CARD_SHIFT);
    }
    x86_store_immediate(a, indexed(BASE, RAX, 0, SPACE_CARDS), immediate(GC_CARD_DIRTY), 1);
}

static void emit_unsafe_address(Emitter *e, const Node *node) {
    const int base = node->input_regs[0];
    if (node->is_non_null && node_is_number(node->inputs[1]) && input_is_immediate(node, 1))
        return x86_op(&e->a, X_WIDE | X_LEA, node->reg,
                      indexed(BASE, base, SPACE_REF_SHIFT, (int32_t)node->inputs[1]->bits));
    x86_op(&e->a, X_WIDE | X_LEA, RAX, indexed(BASE, base, SPACE_REF_SHIFT, 0));
    if (!node->is_non_null) {
        x86_op(&e->a, X_TEST, base, direct(base));
        x86_op(&e->a, X_WIDE | X_CMOV | CC_E, RAX, direct(base));
    }
    if (!node_is_zero(node->inputs[1])) emit_alu(e, ALU_ADD, RAX, node, 1);
    emit_result(e, node, RAX);
}

static void emit_atomic(Emitter *e, const Node *node) {
    const bool compares = node->op == IR_COMPARE_EXCHANGE;
    const uint32_t opcode = compares ? X_CMPXCHG : node->op == IR_EXCHANGE ? X_XCHG : X_XADD;
    emit_input(e, RAX, node, 1);
    x86_op(&e->a, width_of(node) | opcode, compares ? node->input_regs[2] : RAX, address_of(e, node));
    emit_result(e, node, RAX);
}

/* Under a mask, so that no branch depends on the size. ymm16 needs no vzeroupper. */
static void emit_copy(Emitter *e, const Node *node) {
    enum { X_BZHI = X_0F38 | 0xf5, X_KMOVD = X_F2 | X_0F | 0x92, MASK_REGISTER = 1 };
    static const uint8_t moves[] = {
        0x62, 0xe1, 0x7f, 0xa9, 0x6f, 0x00, /* vmovdqu8 ymm16{k1}{z}, [rax] */
        0x62, 0xc1, 0x7f, 0x29, 0x7f, 0x03, /* vmovdqu8 [r11]{k1}, ymm16 */
    };
    x86_load_number(&e->a, RAX, UINT32_MAX);
    x86_vex(&e->a, X_BZHI, RAX, node->input_regs[2], direct(RAX));
    x86_vex(&e->a, X_KMOVD, MASK_REGISTER, 0, direct(RAX));
    emit_input(e, R11, node, 0);
    emit_input(e, RAX, node, 1);
    for (size_t i = 0; i < sizeof moves; i++) x86_byte(&e->a, moves[i]);
}

static Operand prefetched_length(const Node *node) {
    return indexed(BASE, node->input_regs[0], SPACE_REF_SHIFT, ARRAY_LENGTH_OFFSET);
}

/* The objects of a shorter array are likely to be in the cache, and then fetching them only slows the loop. */
static void emit_prefetch_test(Emitter *e, const Node *node) {
    enum { SHORTEST_PREFETCHED = 4096 };
    const SlowPath path = add_slow_path(e, node);
    x86_alu_immediate(&e->a, 0, ALU_CMP, prefetched_length(node), immediate(SHORTEST_PREFETCHED));
    x86_jump(&e->a, CC_AE, path.start);
    x86_bind(&e->a, path.resume);
}

/* Beyond the array's end it takes the element at the index itself. For null it takes the array, as the processor would
 * search its page tables each time. */
void emit_prefetch(Emitter *e, const SlowPath *path) {
    const Node *node = path->node;
    enum { X_PREFETCH = X_0F | 0x18, TO_ALL_CACHES = 1, USUAL_LAST_FIELD = 24 };
    Assembler *a = &e->a;
    const int array = node->input_regs[0], index = node->input_regs[1];
    x86_op(a, X_LEA, RAX, memory(index, (int32_t)node->bits));
    x86_alu(a, 0, ALU_CMP, RAX, prefetched_length(node));
    x86_op(a, X_CMOV | CC_AE, RAX, direct(index));
    x86_op(a, X_WIDE | X_LEA, RAX, indexed(RAX, array, SPACE_REF_SHIFT - 2, 0));
    x86_op(a, X_MOV, RAX, indexed(BASE, RAX, 2, ARRAY_DATA_OFFSET));
    x86_op(a, X_TEST, RAX, direct(RAX));
    x86_op(a, X_CMOV | CC_E, RAX, direct(array));
    x86_op(a, X_PREFETCH, TO_ALL_CACHES, indexed(BASE, RAX, SPACE_REF_SHIFT, 0));
    x86_op(a, X_PREFETCH, TO_ALL_CACHES, indexed(BASE, RAX, SPACE_REF_SHIFT, USUAL_LAST_FIELD));
    x86_jump(a, CC_ALWAYS, path->resume);
}

/* Cheaper than mfence, and below the stack pointer it waits for no value. */
static void emit_fence(Emitter *e) { x86_alu_immediate(&e->a, X_LOCK, ALU_OR, memory(RSP, -8), immediate(0)); }

void emit_memory(Emitter *e, const Node *node) {
    switch (node->op) {
    case IR_ADDRESS: return emit_unsafe_address(e, node);
    case IR_MARK_CARD: return emit_card_mark(e, node);
    case IR_COPY: return emit_copy(e, node);
    case IR_PREFETCH: return emit_prefetch_test(e, node);
    case IR_FENCE: return emit_fence(e);
    case IR_EXCHANGE ... IR_COMPARE_EXCHANGE: return emit_atomic(e, node);
    case IR_LOAD:
        if (type_is_vector(node->type))
            return emit_vector_access(e, node->type, false, node->reg, emit_address(e, node));
        return x86_op(&e->a, load_opcode(node), node->reg, emit_address(e, node));
    default:
        emit_store(e, node, emit_address(e, node));
        if (target_needs_fence(node->order)) emit_fence(e);
    }
}
