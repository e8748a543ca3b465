/* The JDK's annotations that speak to the VM. A malformed annotation is no format error (JVMS 4.8). */
#include "vm/classfile/attributes.h"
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
    if (type == SYMBOL("Ljdk/internal/vm/annotation/ReservedStackAccess;")) return METHOD_RESERVED_STACK;
    if (type == SYMBOL("Ljdk/internal/reflect/CallerSensitive;")) return METHOD_CALLER_SENSITIVE;
    if (type == SYMBOL("Ljava/lang/invoke/LambdaForm$Compiled;")) return METHOD_LAMBDA_FORM;
    if (type == SYMBOL("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;")) return METHOD_SCOPED;
    return 0;
}

static const Symbol *text_at(const Class *cls, uint16_t index) {
    return index < cls->pool_count && pool_tag(cls, index) == POOL_UTF8 ? pool_symbol(cls, index) : NULL;
}

static bool is_contended(const Symbol *type) { return type == SYMBOL("Ljdk/internal/vm/annotation/Contended;"); }

static void note_annotation(Parser *p, const Symbol *type) {
    if (p->options->contended && is_contended(type)) {
        if (p->attribute.place == IN_CLASS) p->cls->flags |= CLASS_CONTENDED;
        if (p->attribute.place == IN_FIELD) p->field->flags |= FIELD_CONTENDED;
    }
    if (!p->options->vm_annotations) return;
    if (p->method) p->method->flags |= method_flag_of(type);
    if (p->field && type == SYMBOL("Ljdk/internal/vm/annotation/Stable;")) p->field->flags |= FIELD_STABLE;
}

bool parse_vm_annotations(Parser *p) {
    const Bytes body = {reader_take(&p->in, p->attribute.length), p->attribute.length};
    if (!body.data || (!p->options->vm_annotations && !p->options->contended)) return true;
    Reader in = reader_of(body);
    const Symbol *type;
    for (int count = reader_u2(&in); count && (type = text_at(p->cls, reader_u2(&in))); count--) {
        note_annotation(p, type);
        skip_pairs(&in, 0);
    }
    return true;
}

const Symbol *field_contention_group(const Field *field) {
    const Class *cls = GET(field->owner);
    Reader in = reader_of(attributes_find(cls, field->attributes, SYMBOL("RuntimeVisibleAnnotations")));
    ASSERT(field->flags & FIELD_CONTENDED, "%s has no @Contended to find", GET(field->name)->text);
    reader_u2(&in);
    while (!is_contended(text_at(cls, reader_u2(&in)))) skip_pairs(&in, 0);
    const bool has_value =
        reader_u2(&in) == 1 && text_at(cls, reader_u2(&in)) == SYMBOL("value") && reader_u1(&in) == 's';
    const Symbol *group = has_value ? text_at(cls, reader_u2(&in)) : NULL;
    return group && group->length ? group : NULL;
}
