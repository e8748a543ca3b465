/* The static constraints on code (JVMS 4.9.1), beyond those that the parser needs to decode it. */
#include "vm/classfile/attributes.h"
#include "vm/classfile/names.h"
#include "vm/classfile/verifier/internal.h"
#include "vm/options/release.h"

enum { FIRST_ARRAY_TYPE = 4, LAST_ARRAY_TYPE = 11 };

static bool is_end(const Verifier *v, uint32_t bci) {
    return bci == v->body->code_length || verifier_is_instruction(v, bci);
}

static bool check_handler(Verifier *v, const ExceptionHandler *entry) {
    const bool has_start = verifier_is_instruction(v, entry->start);
    if (!has_start || !is_end(v, entry->end))
        return FORMAT_FAIL(v,
                           verifier_text(v, "Illegal exception table %s_pc %u", has_start ? "end" : "start",
                                         has_start ? entry->end : entry->start),
                           .inferred = "Illegal exception table range");
    if (!verifier_is_instruction(v, entry->handler) || (v->infers && !entry->handler))
        return FORMAT_FAIL(v, verifier_text(v, "Illegal exception table handler_pc %u", entry->handler),
                           .inferred = "Illegal exception table handler");
    return !entry->catch_type || vtype_is_assignable(v, vtype_of_class(v, entry->catch_type), VT_THROWABLE) ||
           VERIFY_FAIL(
               v, verifier_text(v, "Catch type is not a subclass of Throwable in exception handler %u", entry->handler),
               .inferred = "catch_type not a subclass of Throwable", .target = entry->handler, .is_at_target = true,
               .reason = mismatch_text(v, constant_text(v, entry->catch_type), vtype_text(v, VT_THROWABLE)));
}

bool check_handlers(Verifier *v) {
    for (int i = 0; i < v->body->handler_count; i++)
        if (!check_handler(v, &GET(v->body->handlers)[i])) return false;
    return true;
}

bool check_variable_ranges(Verifier *v) {
    for (VariableIter row = variable_iter(v->cls, v->body, SYMBOL("LocalVariableTable")); variable_next(&row);) {
        if (!verifier_is_instruction(v, row.start))
            return FORMAT_FAIL(v, verifier_text(v, "Illegal local variable table start_pc %u", row.start));
        if (!is_end(v, (uint32_t)row.start + row.length))
            return FORMAT_FAIL(v, verifier_text(v, "Illegal local variable table length %u", row.length));
    }
    return true;
}

bool mark_instructions(Verifier *v) {
    const uint8_t *code = v->body->code;
    uint32_t blank_from = 0;
    for (uint32_t bci = 0, next; bci < v->body->code_length; bci = next) {
        v->marks[bci] = AT_INSTRUCTION;
        next = insn_at(code, bci).next_bci;
        if (code[bci] != OP_nop) blank_from = next;
    }
    if (!(v->method->flags & METHOD_MALFORMED)) return true;
    v->insn.bci = blank_from;
    return VERIFY_FAIL(v, "Bad instruction",
                       .inferred = verifier_text(v, "Illegal instruction found at offset %u", blank_from));
}

bool check_local(Verifier *v) {
    const OpInfo *info = &op_info[v->insn.op];
    const bool loads = info->flags & OPF_LOAD,
               is_wide = type_is_wide((JavaType)(loads ? info->pushes[0] : info->pops[0]));
    const uint32_t index = insn_local(&v->insn);
    const bool loads_pair = loads && is_wide && !v->infers;
    return index + is_wide < (loads_pair ? v->frame.local_count : v->body->max_locals) ||
           VERIFY_FAIL(v, loads_pair ? "get long/double overflows locals" : "Local variable table overflow",
                       .inferred = "Illegal local variable number",
                       .reason = verifier_text(v, "Local index %u is invalid", index));
}

static bool check_switch(Verifier *v) {
    const Insn *insn = &v->insn;
    for (uint32_t at = insn->bci + 1; at % 4 && v->cls->major_version < JAVA_7; at++)
        if (insn->code[at])
            return VERIFY_FAIL(v, "Nonzero padding byte in lookupswitch or tableswitch",
                               .inferred = "Non zero padding bytes in switch");
    for (uint32_t i = 1; i < insn_case_count(insn); i++)
        if (insn_case_key(insn, i - 1) >= insn_case_key(insn, i))
            return VERIFY_FAIL(v, "Bad lookupswitch instruction", .inferred = "Unsorted lookup switch");
    return true;
}

#define TAG(name) (1u << POOL_##name)

static uint32_t tags_for_operand(const Verifier *v) {
    const int version = v->cls->major_version;
    switch (v->insn.op) {
    case OP_ldc:
    case OP_ldc_w:
        return TAG(INTEGER) | TAG(FLOAT) | TAG(STRING) | TAG(METHOD_HANDLE) | TAG(METHOD_TYPE) | TAG(DYNAMIC) |
               (version >= JAVA_5 ? TAG(CLASS) : 0);
    case OP_ldc2_w: return TAG(LONG) | TAG(DOUBLE) | TAG(DYNAMIC);
    case OP_getstatic:
    case OP_putstatic:
    case OP_getfield:
    case OP_putfield: return TAG(FIELD);
    case OP_invokevirtual: return TAG(METHOD);
    case OP_invokespecial:
    case OP_invokestatic: return TAG(METHOD) | (version >= JAVA_8 ? TAG(INTERFACE_METHOD) : 0);
    case OP_invokeinterface: return TAG(INTERFACE_METHOD);
    case OP_invokedynamic: return TAG(INVOKE_DYNAMIC);
    default: return TAG(CLASS);
    }
}

static bool is_direct_supertype(const Verifier *v, VType type) {
    const Class *cls = v->cls;
    for (int i = 0; i < cls->interface_count; i++)
        if (vtype_of_class(v, GET(cls->interfaces)[i]) == type) return true;
    return cls->super_index && vtype_of_class(v, cls->super_index) == type;
}

static bool check_special_owner(Verifier *v, uint16_t index) {
    const VType owner = vtype_of_class(v, pool_entry(v->cls, index)->first);
    if (owner == v->this_type || (!v->infers && is_direct_supertype(v, owner))) return true;
    if (v->infers ? !verifier_superclass_named(v, owner) : !vtype_is_assignable(v, v->this_type, owner))
        return VERIFY_FAIL(v, "Bad invokespecial instruction: current class isn't assignable to reference class.",
                           .inferred = "Illegal use of nonvirtual function call");
    if (!vm_release->verifies_special_owner)
        return pool_tag(v->cls, index) == POOL_METHOD ||
               VERIFY_FAIL(
                   v, "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
    return (pool_tag(v->cls, index) == POOL_METHOD && verifier_superclass_named(v, owner)) ||
           VERIFY_FAIL(v,
                       "Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.");
}

static bool check_invocation(Verifier *v, uint16_t index) {
    const Insn *insn = &v->insn;
    if (insn->op == OP_invokeinterface) {
        if (insn->code[insn->bci + 3] != signature_of_member(v, index)->slots + 1)
            return VERIFY_FAIL(v, "Inconsistent args count operand in invokeinterface",
                               .inferred = "Inconsistent args_size for invokeinterface");
        if (insn->code[insn->bci + 4]) return VERIFY_FAIL(v, "Fourth operand byte of invokeinterface must be zero");
    }
    const Symbol *name = pool_member_name(v->cls, index);
    if (name->text[0] == '<')
        return (insn->op == OP_invokespecial && name == SYMBOL("<init>")) ||
               VERIFY_FAIL(v, "Illegal call to internal method",
                           .inferred = name == SYMBOL("<init>") ? "Must call initializers using invokespecial" : NULL);
    return insn->op != OP_invokespecial || check_special_owner(v, index);
}

static bool refuse_constant(Verifier *v, uint16_t index) {
    const bool exists = index && index < v->cls->pool_count;
    return VERIFY_FAIL(v,
                       verifier_text(v, "Illegal %s %u in class %s",
                                     exists ? "type at constant pool entry" : "constant pool index", index,
                                     CLASS_JAVA_NAME(v->cls)),
                       .inferred = exists ? "Illegal type in constant pool" : "Illegal constant pool index",
                       .reason = verifier_text(v, "Constant pool index %u is invalid", index));
}

static bool check_class_operand(Verifier *v, uint16_t index) {
    const Insn *insn = &v->insn;
    const size_t dimensions = strspn(pool_symbol(v->cls, index)->text, "[");
    switch (insn->op) {
    case OP_new:
        return !dimensions ||
               VERIFY_FAIL(v, "Illegal new instruction", .inferred = "Illegal creation of multi-dimensional array",
                           .reason = mismatch_text(v, constant_text(v, index), NULL));
    case OP_anewarray:
        return dimensions < MAX_ARRAY_DIMENSIONS ||
               VERIFY_FAIL(v, "Illegal anewarray instruction, array has more than 255 dimensions",
                           .inferred = "Array with too many dimensions");
    case OP_multianewarray: {
        const uint8_t count = insn->code[insn->bci + 3];
        if (!dimensions)
            return VERIFY_FAIL(v, "Illegal constant pool index in multianewarray instruction",
                               .inferred = "Illegal dimension argument",
                               .reason = mismatch_text(v, constant_text(v, index), NULL));
        return (count && count <= dimensions) ||
               VERIFY_FAIL(v, verifier_text(v, "Illegal dimension in multianewarray instruction: %u", count),
                           .inferred = "Illegal dimension argument");
    }
    default: return true;
    }
}

static bool check_constant(Verifier *v) {
    const Insn *insn = &v->insn;
    const uint16_t index = insn_pool_index(insn);
    if (index >= v->cls->pool_count || !(tags_for_operand(v) >> pool_tag(v->cls, index) & 1))
        return refuse_constant(v, index);
    if (op_is_invoke(insn->op)) return check_invocation(v, index);
    if (pool_tag(v->cls, index) == POOL_DYNAMIC)
        return vtype_is_wide(signature_of_member(v, index)->result) == (insn->op == OP_ldc2_w) ||
               refuse_constant(v, index);
    return pool_tag(v->cls, index) != POOL_CLASS || check_class_operand(v, index);
}

/* Type checking comes to a store's local only after its value. */
bool check_operands(Verifier *v) {
    const OpInfo *info = &op_info[v->insn.op];
    if (info->flags & OPF_STORE) return !v->infers || check_local(v);
    switch (info->format) {
    case FMT_NONE: return !(info->flags & OPF_LOAD) || check_local(v);
    case FMT_LOCAL:
    case FMT_IINC: return check_local(v);
    case FMT_POOL1:
    case FMT_POOL2:
    case FMT_POOL3:
    case FMT_POOL4: return check_constant(v);
    case FMT_SWITCH: return check_switch(v);
    case FMT_U1: {
        const int32_t type = insn_immediate(&v->insn);
        return (type >= FIRST_ARRAY_TYPE && type <= LAST_ARRAY_TYPE) ||
               VERIFY_FAIL(v, "Illegal newarray instruction", .inferred = "Bad type passed to newarray");
    }
    default: return true;
    }
}
