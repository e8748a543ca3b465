/* The JDK's annotations that speak to the VM. A malformed annotation is no format error (JVMS 4.8). */
#include "vm/classfile/parser_internal.h"

enum { MAX_NESTING = 32 };

static void skip_pairs(Reader *in, int depth);

static void skip_value(Reader *in, int depth) {
    if (depth > MAX_NESTING) {
        reader_take(in, SIZE_MAX);
        return;
    }
    const uint8_t tag = reader_u1(in);
    const uint16_t operand = reader_u2(in);
    if (tag == 'e')
        reader_u2(in);
    else if (tag == '@')
        skip_pairs(in, depth + 1);
    else if (tag == '[')
        for (int i = 0; i < operand && !in->overrun; i++) skip_value(in, depth + 1);
}

static void skip_pairs(Reader *in, int depth) {
    for (int count = reader_u2(in); count && !in->overrun; count--) {
        reader_u2(in);
        skip_value(in, depth);
    }
}

static uint16_t method_flag_of(const Symbol *type) {
    if (type == SYMBOL("Ljdk/internal/vm/annotation/ForceInline;")) return METHOD_FORCE_INLINE;
    if (type == SYMBOL("Ljdk/internal/vm/annotation/DontInline;")) return METHOD_DONT_INLINE;
    if (type == SYMBOL("Ljdk/internal/vm/annotation/Hidden;")) return METHOD_HIDDEN;
    if (type == SYMBOL("Ljdk/internal/reflect/CallerSensitive;")) return METHOD_CALLER_SENSITIVE;
    if (type == SYMBOL("Ljava/lang/invoke/LambdaForm$Compiled;")) return METHOD_LAMBDA_FORM;
    if (type == SYMBOL("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;")) return METHOD_SCOPED;
    return 0;
}

bool parse_vm_annotations(Parser *p) {
    Reader in = p->in;
    p->in.at = p->in.end;
    if (!p->options->vm_annotations) return true;
    for (int count = reader_u2(&in); count; count--) {
        const uint16_t index = reader_u2(&in);
        if (!parser_has(p, index, POOL_UTF8)) break;
        const Symbol *type = pool_symbol(p->cls, index);
        if (p->method) p->method->flags |= method_flag_of(type);
        if (p->field && type == SYMBOL("Ljdk/internal/vm/annotation/Stable;")) p->field->flags |= FIELD_STABLE;
        skip_pairs(&in, 0);
    }
    return true;
}
