/* Parsing one instruction. */
#include "vm/compiler/parse/builder.h"

/* In the order of the array loads, and of the stores. */
static const char element_types[] = "IJFDLBCS";

static JavaType pushed_type(Opcode op) { return (JavaType)op_info[op].pushes[0]; }
static JavaType popped_type(Opcode op, int index) { return (JavaType)op_info[op].pops[index]; }

static Node *literal(Builder *b, const Insn *insn) {
    const Opcode op = insn->op;
    const JavaType type = pushed_type(op);
    switch (type) {
    case TYPE_REF: return constant(b, type, 0);
    case TYPE_LONG: return constant(b, type, op - OP_lconst_0);
    case TYPE_FLOAT: return constant(b, type, (Value){.f = (float)(op - OP_fconst_0)}.i);
    case TYPE_DOUBLE: return constant(b, type, (Value){.d = op - OP_dconst_0}.j);
    default: return int_constant(b, op >= OP_bipush ? insn_immediate(insn) : (int32_t)op - OP_iconst_0);
    }
}

static void set_local(Scope *scope, uint32_t index, Node *value) {
    Node *const before = index ? scope->slots[index - 1] : NULL;
    if (before && type_is_wide(before->type)) scope->slots[index - 1] = NULL;
    scope->slots[index] = value;
    if (type_is_wide(value->type)) scope->slots[index + 1] = NULL;
}

/* Copies the top `count` slots to below the `depth` slots under them. */
static void duplicate(Scope *scope, uint32_t count, uint32_t depth) {
    Node **const bottom = scope->slots + scope->top - count - depth;
    for (uint32_t i = count + depth; i--;) bottom[i + count] = bottom[i];
    for (uint32_t i = 0; i < count; i++) bottom[i] = bottom[i + count + depth];
    scope->top += count;
}

static void parse_binary(Builder *b, IrOp operation) {
    const Opcode op = b->scope->insn.op;
    Node *right = pop(b, popped_type(op, 1)), *left = pop(b, popped_type(op, 0));
    if (op_info[op].flags & OPF_THROWS &&
        !check_or_throw(b, (Test){IF_NE, right, constant(b, right->type, 0), false}, FAILED_DIVISION, 0))
        return;
    const int if_unordered = op == OP_fcmpl || op == OP_dcmpl ? -1 : 1;
    push(b, operation == IR_COMPARE ? compare(b, left, right, if_unordered) : binary(b, operation, left, right));
}

static void parse_with_object(Builder *b, Stub stub) {
    Node *object = pop(b, TYPE_REF);
    if (!throw_if_often_null(b, object)) return;
    null_check(b, object);
    if (stub == STUB_THROW) return throw_exception(b, object);
    append_stub(b, stub, TYPE_VOID, object, NULL, capture_state_after(b, TYPE_VOID));
}

static void parse_array_length(Builder *b) {
    Node *array = pop(b, TYPE_REF);
    if (throw_if_often_null(b, array)) push(b, length_of(b, array));
}

void parse_instruction(Builder *b) {
    static const IrOp arithmetic[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM};
    static const IrOp bitwise[] = {IR_SHL, IR_SHR, IR_USHR, IR_AND, IR_OR, IR_XOR};
    Scope *scope = b->scope;
    const Insn *insn = &scope->insn;
    const Opcode op = insn->op;
    if (heeds_debugger(b) && vm_hooks.debugger->has_breakpoint(scope->body, insn->bci)) return trap(b, STATE_RARE);
    switch (op) {
    case OP_aconst_null ... OP_sipush: return push(b, literal(b, insn));
    case OP_ldc ... OP_ldc2_w: return parse_constant(b);
    case OP_iload ... OP_aload_3: return push(b, vector_for_use(b, scope->slots[insn_local(insn)]));
    case OP_iaload ... OP_saload: return parse_array_load(b, (JavaType)element_types[op - OP_iaload]);
    case OP_istore ... OP_astore_3: return set_local(scope, insn_local(insn), pop(b, popped_type(op, 0)));
    case OP_iastore ... OP_sastore: return parse_array_store(b, (JavaType)element_types[op - OP_iastore]);
    case OP_pop ... OP_pop2: scope->top -= op - OP_pop + 1; return;
    case OP_dup ... OP_dup2_x2: return duplicate(scope, (op - OP_dup) / 3 + 1, (op - OP_dup) % 3);
    case OP_swap:
        duplicate(scope, 1, 1);
        scope->top--;
        return;
    case OP_iadd ... OP_drem: return parse_binary(b, arithmetic[(op - OP_iadd) / 4]);
    case OP_ineg ... OP_dneg: return push(b, unary(b, IR_NEG, pushed_type(op), pop(b, pushed_type(op))));
    case OP_ishl ... OP_lxor: return parse_binary(b, bitwise[(op - OP_ishl) / 2]);
    case OP_iinc:
        return set_local(scope, insn_local(insn),
                         binary_with(b, IR_ADD, scope->slots[insn_local(insn)], insn_immediate(insn)));
    case OP_i2l ... OP_d2f: return push(b, convert(b, pop(b, popped_type(op, 0)), pushed_type(op)));
    case OP_i2b ... OP_i2s: return push(b, convert(b, pop(b, TYPE_INT), (JavaType) "BCS"[op - OP_i2b]));
    case OP_lcmp ... OP_dcmpg: return parse_binary(b, IR_COMPARE);
    case OP_ifeq ... OP_if_acmpne:
    case OP_ifnull ... OP_ifnonnull: return parse_branch(b);
    case OP_goto:
    case OP_goto_w: return jump(b, insn_target(insn));
    case OP_jsr ... OP_ret:
    case OP_jsr_w: return trap(b, STATE_RARE);
    case OP_tableswitch ... OP_lookupswitch: return parse_switch(b);
    case OP_ireturn ... OP_return: return parse_return(b);
    case OP_getstatic ... OP_putfield: return parse_field_access(b);
    case OP_invokevirtual ... OP_invokedynamic: return parse_invoke(b);
    case OP_new: return parse_new(b);
    case OP_newarray ... OP_anewarray:
    case OP_multianewarray: return parse_new_array(b);
    case OP_arraylength: return parse_array_length(b);
    case OP_athrow: return parse_with_object(b, STUB_THROW);
    case OP_checkcast ... OP_instanceof: return parse_type_test(b);
    case OP_monitorenter: return parse_with_object(b, STUB_LOCK);
    case OP_monitorexit: return parse_with_object(b, STUB_UNLOCK);
    default: return;
    }
}
