/* The message of a NullPointerException that an instruction threw (JEP 358), made from the bytecode when someone asks:
 * what the instruction could not do, and the expression that was null. Programs compare these with HotSpot's. */
#include "base/text.h"
#include "bytecode.h"
#include "options.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/descriptor.h"
#include "vm/core/classes/load.h"
#include "vm/core/objects/results.h"
#include "vm/core/threads/backtrace.h"
#include "vm/jdk/natives/operand_sources.h"
#include <stdio.h>

/* How many fields and array elements deep an expression is shown. */
enum { MAX_DETAIL = 5 };

typedef struct {
    FILE *out;
    const MethodBody *body;
    const Class *owner;
    OperandSources sources;
} Message;

/* Object and String lose their package. In a parameter list, so does any name that starts like one of them. */
static void print_class_name(FILE *out, const char *name, size_t length, bool is_parameter) {
    const bool is_short = (is_parameter || length == strlen("java/lang/Object")) &&
                          (text_starts_with(name, "java/lang/Object") || text_starts_with(name, "java/lang/String"));
    for (size_t i = is_short ? strlen("java/lang/") : 0; i < length; i++) fputc(dot_for_slash(name[i]), out);
}

static void print_parameter_type(FILE *out, const char *type) {
    const size_t dimensions = strspn(type, "[");
    type += dimensions;
    if (*type == 'L')
        print_class_name(out, type + 1, strcspn(type + 1, ";"), true);
    else
        fputs(class_name(class_primitive((JavaType)*type)), out);
    for (size_t i = 0; i < dimensions; i++) fputs("[]", out);
}

static const char *member_name(const Message *m, const Insn *insn) {
    return pool_member_name(m->owner, insn_pool_index(insn))->text;
}

static void print_qualified_member(const Message *m, const Insn *insn) {
    const Symbol *holder = pool_symbol(m->owner, pool_entry(m->owner, insn_pool_index(insn))->first);
    print_class_name(m->out, holder->text, holder->length, false);
    fprintf(m->out, ".%s", member_name(m, insn));
}

static void print_method(const Message *m, const Insn *insn) {
    print_qualified_member(m, insn);
    fputc('(', m->out);
    const char *first = pool_member_descriptor(m->owner, insn_pool_index(insn))->text + 1;
    for (const char *type = first; *type != ')'; type = descriptor_skip(type)) {
        if (type != first) fputs(", ", m->out);
        print_parameter_type(m->out, type);
    }
    fputc(')', m->out);
}

/* NULL if the method does not tell. As on HotSpot, a variable's range includes its end. */
static const char *declared_local_name(const Message *m, uint32_t bci, uint16_t local) {
    for (VariableIter row = variable_iter(m->owner, m->body, SYMBOL("LocalVariableTable")); variable_next(&row);)
        if (row.slot == local && bci - row.start <= row.length) return row.name->text;
    return NULL;
}

/* Counts from 1, with 0 for the receiver; -1 if the local is no parameter. */
static int parameter_number(const Method *method, uint16_t local) {
    const char *shape = GET(method->shape)->text;
    for (int i = 0, end = 0; shape[i]; i++) {
        end += 1 + type_is_wide((JavaType)shape[i]);
        if (local < end) return method->access & ACC_STATIC ? i + 1 : i;
    }
    return -1;
}

static void print_local(const Message *m, const Insn *load, uint32_t user_bci) {
    const uint16_t local = insn_local(load);
    const char *name = declared_local_name(m, load->bci, local);
    const bool unchanged = local < 64 && !(m->sources.before[user_bci]->written_locals >> local & 1);
    const int parameter = unchanged ? parameter_number(body_method(m->body), local) : -1;
    if (name)
        fputs(name, m->out);
    else if (parameter == 0)
        fputs("this", m->out);
    else if (parameter > 0)
        fprintf(m->out, "<parameter%d>", parameter);
    else
        fprintf(m->out, "<local%d>", local);
}

static bool is_named_call(Opcode op) { return op >= OP_invokevirtual && op <= OP_invokeinterface; }

/* Prints the expression behind an operand of the instruction at `bci`. False, with nothing printed, if it has no form.
 */
static bool print_operand(const Message *m, uint32_t bci, uint32_t slot, int detail) {
    const uint16_t source = operand_source(&m->sources, bci, slot);
    if (detail == 0 || source == SOURCE_UNKNOWN) return false;
    const Insn insn = insn_at(m->body->code, source);
    switch (insn.op) {
    case OP_iload:
    case OP_aload:
    case OP_iload_0 ... OP_iload_3:
    case OP_aload_0 ... OP_aload_3: print_local(m, &insn, bci); break;
    case OP_aconst_null: fputs("null", m->out); break;
    case OP_iconst_m1 ... OP_iconst_5: fprintf(m->out, "%d", (int)insn.op - OP_iconst_0); break;
    case OP_bipush:
    case OP_sipush: fprintf(m->out, "%d", insn_immediate(&insn)); break;
    case OP_iaload:
    case OP_aaload:
        fputs(print_operand(m, source, 1, detail - 1) ? "[" : "<array>[", m->out);
        fputs(print_operand(m, source, 0, detail) ? "]" : "...]", m->out);
        break;
    case OP_getstatic: print_qualified_member(m, &insn); break;
    case OP_getfield:
        if (print_operand(m, source, 0, detail - 1)) fputc('.', m->out);
        fputs(member_name(m, &insn), m->out);
        break;
    case OP_invokevirtual ... OP_invokeinterface: print_method(m, &insn); break;
    default: return false;
    }
    return true;
}

/* False if the instruction throws no NullPointerException of its own, as when it constructs one. */
static bool print_action(const Message *m, const Insn *insn) {
    static const char element_names[][16] = {"int",    "long",         "float", "double",
                                             "object", "byte/boolean", "char",  "short"};
    switch (insn->op) {
    case OP_iaload ... OP_saload:
        fprintf(m->out, "Cannot load from %s array", element_names[insn->op - OP_iaload]);
        break;
    case OP_iastore ... OP_sastore:
        fprintf(m->out, "Cannot store to %s array", element_names[insn->op - OP_iastore]);
        break;
    case OP_arraylength: fputs("Cannot read the array length", m->out); break;
    case OP_athrow: fputs("Cannot throw exception", m->out); break;
    case OP_monitorenter: fputs("Cannot enter synchronized block", m->out); break;
    case OP_monitorexit: fputs("Cannot exit synchronized block", m->out); break;
    case OP_getfield: fprintf(m->out, "Cannot read field \"%s\"", member_name(m, insn)); break;
    case OP_putfield: fprintf(m->out, "Cannot assign field \"%s\"", member_name(m, insn)); break;
    case OP_invokevirtual:
    case OP_invokespecial:
    case OP_invokeinterface:
        if (member_name(m, insn)[0] == '<') return false;
        fputs("Cannot invoke \"", m->out);
        print_method(m, insn);
        fputc('"', m->out);
        break;
    default: return false;
    }
    return true;
}

/* The null is always the deepest of the instruction's operands. */
static void print_cause(const Message *m, const Insn *insn) {
    const char *pops = op_info[insn->op].pops;
    const uint32_t slot =
        (*pops == '*' ? operand_slots_of_member_use(m->body, insn->bci) : operand_slots_of_letters(pops)) - 1;
    const uint16_t source = operand_source(&m->sources, insn->bci, slot);
    if (source == SOURCE_UNKNOWN) return;
    const long action_end = ftell(m->out);
    fputs(is_named_call(insn_at(insn->code, source).op) ? " because the return value of \"" : " because \"", m->out);
    if (print_operand(m, insn->bci, slot, MAX_DETAIL))
        fputs("\" is null", m->out);
    else
        fseek(m->out, action_end, SEEK_SET);
}

NATIVE(extended_message, "java/lang/NullPointerException.getExtendedNPEMessage") {
    if (vm_options.plain_null_pointer_messages) return true;
    size_t depth, length;
    const BacktraceFrame *top = backtrace_frames(args[0].ref, &depth);
    if (depth == 0 || !top->is_newest || !top->has_body) return true;
    char *text;
    Message m = {.out = open_memstream(&text, &length), .body = GET(top->body), .owner = body_pool(GET(top->body))};
    if (!m.out) return throw_out_of_memory(t, "Native memory for a NullPointerException's message");
    const Insn insn = insn_at(m.body->code, top->bci);
    if (print_action(&m, &insn)) {
        m.sources = operand_sources_find(m.body, insn.bci);
        print_cause(&m, &insn);
        arena_release(&m.sources.arena);
    }
    fclose(m.out);
    const bool ok = length == 0 || return_object(result, string_from_utf8(t, text, length));
    free(text);
    return ok;
}
