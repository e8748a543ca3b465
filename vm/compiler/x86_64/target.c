/* The x86-64 processor's registers, operand forms and features, and the way into its stubs. */
#include "vm/compiler/target.h"
#include "vm/code/frames.h"
#include "vm/compiler/x86_64/assembler.h"
#include "vm/compiler/x86_64/offsets.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/monitor.h"
#include "vm/core/threads/thread.h"
#include <sys/platform/x86.h>
#include <ucontext.h>

#define AS_ASSERTION(name, value, definition) \
    _Static_assert((value) == (definition), "offsets.h is wrong about " #name);
ASSEMBLY_CONSTANTS(AS_ASSERTION)

#pragma GCC visibility push(hidden)
extern const uint8_t stubs_start[], stubs_end[], stub_enter[], stub_resume[], stub_enter_return[];
extern const uint32_t stub_offsets[STUB_COUNT];
#pragma GCC visibility pop

const TargetRegisters target_registers = {
    .integers = {RBX, RCX, RDX, RSI, RDI, R10, R9, R8, R12, R13, NO_REGISTER},
    .floats = {XMM0, XMM0 + 1, XMM0 + 2, XMM0 + 3, XMM0 + 4, XMM0 + 5, XMM0 + 6, XMM0 + 7, XMM0 + 8, XMM0 + 9,
               XMM0 + 10, XMM0 + 11, XMM0 + 12, XMM0 + 13, XMM0 + 14, NO_REGISTER},
    .vectors = {XMM0, XMM0 + 1, XMM0 + 2, XMM0 + 3, XMM0 + 4, XMM0 + 5, XMM0 + 6, XMM0 + 7, XMM0 + 8, XMM0 + 9,
                XMM0 + 10, XMM0 + 11, XMM0 + 12, NO_REGISTER},
    .arguments = {RDI, RSI, RDX, RCX, R8, R9},
    .result = RAX,
    .temporary = R11,
};

bool target_fits_immediate(const Node *constant) {
    return !type_is_float(constant->type) && constant->bits == (int32_t)constant->bits;
}

static InputPolicy access_policy(const Node *node, uint32_t index) {
    if (!index && node->address == AT_SPACE && node_is_constant(node->inputs[0]) && node->inputs[0]->link)
        return INPUT_IMMEDIATE;
    if (!index && node->address <= AT_ELEMENT && node_is_number(node->inputs[0]) &&
        ((int64_t)(Ref)node->inputs[0]->bits << SPACE_REF_SHIFT) + node->bits <= INT32_MAX)
        return INPUT_IMMEDIATE;
    return node->op == IR_STORE && index == node->input_count - 1 ? INPUT_IMMEDIATE : INPUT_REGISTER;
}

static InputPolicy inlined_stub_policy(const Node *node, uint32_t index) {
    switch (node->stub) {
    case STUB_NEW_ARRAY_1 ... STUB_NEW_ARRAY_8: return index ? INPUT_IMMEDIATE : INPUT_ANYWHERE;
    case STUB_CHECK_CAST: return index ? INPUT_ANYWHERE : INPUT_REGISTER;
    case STUB_FINALIZABLE:
    case STUB_CHECK_STORE: return INPUT_REGISTER;
    default: return INPUT_ANYWHERE;
    }
}

InputPolicy target_input_policy(const Node *node, uint32_t index) {
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_AND ... IR_ROTATE_RIGHT: return index ? INPUT_OPERAND : INPUT_ANYWHERE;
    case IR_DIV: return index && type_is_float(node->type) ? INPUT_OPERAND : INPUT_ANYWHERE;
    case IR_MUL:
    case IR_ADDRESS: return index ? INPUT_OPERAND : INPUT_REGISTER;
    case IR_COMPARE:
    case IR_CHECK:
    case IR_BRANCH: return index && !type_is_float(node->inputs[0]->type) ? INPUT_OPERAND : INPUT_REGISTER;
    case IR_LOAD:
    case IR_STORE: return access_policy(node, index);
    case IR_EXCHANGE ... IR_COMPARE_EXCHANGE: return index == 1 ? INPUT_ANYWHERE : INPUT_REGISTER;
    case IR_SELECT: return index > 1 ? INPUT_ANYWHERE : index ? INPUT_OPERAND : INPUT_REGISTER;
    case IR_VECTOR_LOOP: return index && index <= node->kernel->stream_count ? INPUT_REGISTER : INPUT_ANYWHERE;
    case IR_VECTOR: return node->variant == IR_PARAMETER ? INPUT_ANYWHERE : INPUT_REGISTER;
    case IR_STUB: return node->is_inlined ? inlined_stub_policy(node, index) : INPUT_ANYWHERE;
    case IR_MUL_HIGH:
    case IR_REM:
    case IR_REINTERPRET:
    case IR_KEEP_ALIVE:
    case IR_CALL:
    case IR_GOTO:
    case IR_RETURN: return INPUT_ANYWHERE;
    default: return INPUT_REGISTER;
    }
}

const int8_t *target_destroyed_floats(const Node *node) {
    const int kept = node->op == IR_VECTOR_LOOP ? 0 : node->op == IR_VECTOR ? target_vector_registers() : XMM15 - XMM0;
    return target_registers.floats + kept;
}

bool target_reads_result_register(const Node *node) {
    switch (node->op) {
    case IR_STUB: return !node->is_inlined;
    case IR_AND: return node_is_number(node->inputs[1]) && node->inputs[1]->bits == UINT8_MAX;
    case IR_ADD: return node->next->op == IR_STORE;
    case IR_CONVERT:
    case IR_LOAD:
    case IR_STORE:
    case IR_CHECK:
    case IR_BRANCH:
    case IR_CALL:
    case IR_GOTO:
    case IR_RETURN: return true;
    default: return false;
    }
}

/* The C library has asked the processor already, which in a virtual machine is slow. */
bool target_supports(IrOp op) {
    switch (op) {
    case IR_BIT_COUNT: return CPU_FEATURE_ACTIVE(POPCNT);
    case IR_LEADING_ZEROS: return CPU_FEATURE_ACTIVE(LZCNT);
    case IR_TRAILING_ZEROS: return CPU_FEATURE_ACTIVE(BMI1);
    case IR_COMPRESS_BITS:
    case IR_EXPAND_BITS: return x86_has_bmi2();
    case IR_FMA: return CPU_FEATURE_ACTIVE(FMA);
    case IR_COPY: return CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512VL) && x86_has_bmi2();
    case IR_ROUND: return CPU_FEATURE_ACTIVE(AVX);
    default: return true;
    }
}

/* The only reordering is that of a load ahead of an earlier store. */
bool target_needs_fence(MemoryOrder order) { return order == ORDER_VOLATILE; }

bool x86_has_bmi2(void) { return CPU_FEATURE_ACTIVE(BMI2); }

uint32_t stored_code_cpu_features(void) {
    return target_supports(IR_BIT_COUNT) | (uint32_t)target_supports(IR_LEADING_ZEROS) << 1 |
           (uint32_t)target_supports(IR_TRAILING_ZEROS) << 2 | (uint32_t)x86_has_bmi2() << 3;
}

static uint8_t *installed(const uint8_t *stub) {
    return (uint8_t *)space_base + SPACE_STUBS + ((uintptr_t)stub - (uintptr_t)stubs_start);
}

const uint8_t *target_entry_return;

void target_install_stubs(void) {
    memcpy(installed(stubs_start), stubs_start, (size_t)(installed(stubs_end) - installed(stubs_start)));
    target_entry_return = installed(stub_enter_return);
}

uint32_t target_stub_offset(Stub stub) { return SPACE_STUBS + stub_offsets[stub]; }

static uint64_t head_with(uint64_t head, uint8_t opcode, uint32_t entry, uint32_t to) {
    return head >> 8 * HEAD_SIZE << 8 * HEAD_SIZE | (uint64_t)(to - entry - HEAD_SIZE) << 8 | opcode;
}

uint64_t target_head_jumping(uint64_t head, uint32_t entry, uint32_t to) { return head_with(head, 0xe9, entry, to); }

uint64_t target_head_reentering(uint64_t head, uint32_t entry) {
    return head_with(head, 0xe8, entry, target_stub_offset(STUB_REENTER));
}

void target_write_forwarder(uint8_t *code, uint32_t entry, const Method *method) {
    const uint32_t to = target_stub_offset(STUB_DISPATCH);
    const struct __attribute__((packed)) {
        uint8_t move;
        uint32_t method;
        uint8_t jump;
        uint32_t distance;
    } forwarder = {0xb8 + RAX, space_offset(method), 0xe9, to - entry - (uint32_t)sizeof forwarder};
    _Static_assert(sizeof forwarder == TARGET_FORWARDER_SIZE, "a forwarder has another size");
    memcpy(code, &forwarder, sizeof forwarder);
}

Value target_enter(Thread *t, uint32_t entry, const Value *args, uint32_t count, const Method *method) {
    typedef int64_t Enter(Thread *, uint32_t, const Value *, uint32_t, uint32_t, char *);
    return (Value){.j = ((Enter *)installed(stub_enter))(t, entry, args, count, space_offset(method), space_base)};
}

Value target_resume(Thread *t, size_t size, bool (*fill)(StubFrame *stub, void *context), void *context) {
    typedef int64_t Resume(Thread *, size_t, void *, void *, uint32_t, char *);
    return (Value){.j = ((Resume *)installed(stub_resume))(t, size, fill, context, 0, space_base)};
}

const uint8_t *target_fault_pc(const void *context) {
    return (const uint8_t *)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

void target_redirect_to_trap(void *context, const uint8_t *return_address) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RSP] -= (greg_t)sizeof return_address;
    *(const uint8_t **)registers[REG_RSP] = return_address;
    registers[REG_RIP] = (greg_t)space_at(target_stub_offset(STUB_TRAP));
}
