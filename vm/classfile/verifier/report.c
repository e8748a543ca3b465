/* The message of a VerifyError, in the form of HotSpot's: tools parse it, and people search for it. */
#include "vm/classfile/class_file.h"
#include "vm/classfile/names.h"
#include "vm/classfile/verifier/internal.h"
#include <stdarg.h>

enum { BYTES_PER_LINE = 16 };

const char *verifier_text(Verifier *v, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_allocate(&v->arena, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

const char *vtype_text(Verifier *v, VType type) {
    static const char simple[][20] = {"integer", "float", "long", "double", "top", "null", "uninitializedThis", "top"};
    if (type == v->this_type) return verifier_text(v, "'%s'", class_name(v->cls));
    switch (vtype_sort(type)) {
    case SORT_NAMED: return type ? verifier_text(v, "'%s'", vtype_name(type)->text) : "top";
    case SORT_SIMPLE: return simple[type >> SORT_BITS];
    case SORT_NEW: return verifier_text(v, "uninitialized %u", vtype_bci(type));
    default: return "returnAddress";
    }
}

/* Half of a long or double is nothing without the other. */
static const char *slot_text(Verifier *v, const VType *slots, uint32_t count, uint32_t index) {
    if (index >= count) return "top";
    if (slots[index] == VT_HALF && index && vtype_is_wide(slots[index - 1])) return half_text(slots[index - 1]);
    if (vtype_is_wide(slots[index]) && (index + 1 == count || slots[index + 1] != VT_HALF)) return "top";
    return vtype_text(v, slots[index]);
}

/* The operands of the instruction at hand are still there, though it has popped them. */
static uint32_t shown_depth(const Verifier *v, const TypeFrame *frame) {
    return frame == &v->frame ? v->depth_before : frame->depth;
}

static const char *frame_name(const Verifier *v, const TypeFrame *frame) {
    return frame->locals == v->frame.locals ? "current frame" : "stack map";
}

const char *local_text(Verifier *v, const TypeFrame *frame, uint32_t index) {
    return verifier_text(v, "%s (%s, locals[%u])", slot_text(v, frame->locals, frame->local_count, index),
                         frame_name(v, frame), index);
}

const char *operand_text(Verifier *v, const TypeFrame *frame, uint32_t index) {
    return verifier_text(v, "%s (%s, stack[%u])", slot_text(v, frame->stack, shown_depth(v, frame), index),
                         frame_name(v, frame), index);
}

const char *constant_text(Verifier *v, uint16_t index) {
    return verifier_text(v, "%s (constant pool %u)", vtype_text(v, vtype_of_class(v, index)), index);
}

const char *mismatch_text(Verifier *v, const char *found, const char *wanted) {
    return wanted ? verifier_text(v, "Type %s is not assignable to %s", found, wanted)
                  : verifier_text(v, "Invalid type: %s", found);
}

static void write_slots(Verifier *v, FILE *out, const char *title, const VType *slots, uint32_t count) {
    fprintf(out, "    %s: {", title);
    for (uint32_t i = 0; i < count; i++) fprintf(out, "%s %s", i ? "," : "", slot_text(v, slots, count, i));
    fputs(" }\n", out);
}

static void write_frame(Verifier *v, FILE *out, const char *title, const TypeFrame *frame, uint32_t bci) {
    fprintf(out, "  %s Frame:\n    bci: @%d\n    flags: {%s }\n", title, (int)bci,
            frame->this_is_uninitialized ? " flagThisUninit" : "");
    write_slots(v, out, "locals", frame->locals, frame->local_count);
    write_slots(v, out, "stack", frame->stack, shown_depth(v, frame));
}

static void write_code(Verifier *v, FILE *out) {
    const uint32_t length = v->body->code_length;
    uint8_t *code = arena_allocate(&v->arena, length);
    body_copy_code(v->body, code);
    fputs("  Bytecode:\n", out);
    for (uint32_t line = 0; line <= length; line += BYTES_PER_LINE) {
        fprintf(out, "    %07x:", line);
        for (uint32_t at = line; at < line + BYTES_PER_LINE; at++) {
            if (at % 2 == 0) fputc(' ', out);
            at < length ? fprintf(out, "%02x", code[at]) : fputs("  ", out);
        }
        fputc('\n', out);
    }
}

static void write_handlers(const MethodBody *body, FILE *out) {
    if (body->handler_count) fputs("  Exception Handler Table:\n", out);
    for (int i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *entry = &GET(body->handlers)[i];
        fprintf(out, "    bci [%u, %u] => handler: %u\n", entry->start, entry->end, entry->handler);
    }
}

static void write_details(Verifier *v, FILE *out, const Fault *fault) {
    const Method *method = v->method;
    const uint32_t bci = fault->is_at_target ? fault->target : v->insn.bci;
    fprintf(out, "\nException Details:\n  Location:\n    %s.%s%s @%u: %s\n  Reason:\n    %s\n", class_name(v->cls),
            GET(method->name)->text, GET(method->descriptor)->text, bci,
            bci >= v->body->code_length        ? "<invalid>"
            : method->flags & METHOD_MALFORMED ? "<illegal>"
                                               : op_info[v->body->code[bci]].name,
            fault->reason ?: "Error exists in the bytecode");
    if (fault->frame)
        write_frame(v, out, "Current", fault->frame, fault->frame_is_of_map ? fault->target : v->insn.bci);
    if (fault->map) write_frame(v, out, "Stackmap", fault->map, fault->target);
    write_code(v, out);
    write_handlers(v->body, out);
    write_stack_map(v, out);
}

static char *message_of(Verifier *v, const Fault *fault) {
    const Method *method = v->method;
    if (v->infers)
        return memory_format("(class: %s, method: %s signature: %s) %s", class_name(v->cls), GET(method->name)->text,
                             GET(method->descriptor)->text, fault->inferred ?: fault->problem);
    if (fault->is_format_error)
        return fault->names_method ? memory_format("%s in method '%s'", fault->problem, METHOD_JAVA_NAME(method))
                                   : memory_format("%s", fault->problem);
    char *message;
    size_t length;
    FILE *out = open_memstream(&message, &length);
    if (!out) fatal("no memory for a VerifyError's message");
    fputs(fault->problem, out);
    write_details(v, out, fault);
    fclose(out);
    return message;
}

/* Where inference follows a failed check, it decides the kind of error and the check keeps its words. */
void verifier_report(Verifier *v, const Fault *fault) {
    if (!v->message) v->message = message_of(v, fault);
    error_set(v->error, fault->is_format_error ? ERR_CLASS_FORMAT : ERR_VERIFY, "%s", v->message);
}
