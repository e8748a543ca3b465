#include "vm/classfile/class_file.h"
#include "bytecode.h"
#include "hierarchy.h"
#include "jimage.h"
#include "source.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/parser.h"
#include "vm/classfile/writer.h"

/* The parser has put symbols in place of the indexes of texts, so those are found again by symbol. */
typedef struct {
    uint32_t symbol, index;
} Text;

typedef struct {
    const Class *cls;
    ByteVec *out;
    VEC(Text) texts; /* Sorted. Of equal texts the first serves for all. */
} Writer;

static int by_symbol(const void *a, const void *b) {
    const uint32_t left = ((const Text *)a)->symbol, right = ((const Text *)b)->symbol;
    return (left > right) - (left < right);
}

static int by_symbol_and_index(const void *a, const void *b) {
    return by_symbol(a, b) ?: (int)((const Text *)a)->index - (int)((const Text *)b)->index;
}

static Writer writer_for(const Class *cls, ByteVec *out) {
    Writer w = {.cls = cls, .out = out};
    for (uint16_t i = 1; i < cls->pool_count; i++)
        if (pool_tag(cls, i) == POOL_UTF8) VEC_PUSH(&w.texts, (Text){space_offset(pool_symbol(cls, i)), i});
    if (w.texts.count) qsort(w.texts.items, w.texts.count, sizeof(Text), by_symbol_and_index);
    return w;
}

static void put_text(const Writer *w, const Symbol *symbol) {
    const Text key = {space_offset(symbol), 0};
    const Text *text = w->texts.count ? bsearch(&key, w->texts.items, w->texts.count, sizeof key, by_symbol) : NULL;
    if (!text) fatal("the constants of %s lack %s", class_name(w->cls), symbol->text);
    while (text > w->texts.items && text[-1].symbol == key.symbol) text--;
    put_u2(w->out, text->index);
}

static void put_constant(const Writer *w, uint16_t index) {
    const PoolTag tag = pool_tag(w->cls, index);
    const PoolEntry *entry = pool_entry(w->cls, index);
    if (tag == POOL_UNUSED) return;
    put_u1(w->out, tag);
    switch (tag) {
    case POOL_UTF8:
        put_u2(w->out, GET(entry->symbol)->length);
        return put_bytes(w->out, GET(entry->symbol)->text, GET(entry->symbol)->length);
    case POOL_INTEGER:
    case POOL_FLOAT: return put_u4(w->out, entry->bits);
    case POOL_LONG:
    case POOL_DOUBLE: put_u4(w->out, entry->bits); return put_u4(w->out, entry->low_bits);
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE: return put_text(w, GET(entry->symbol));
    case POOL_METHOD_HANDLE: put_u1(w->out, entry->first); return put_u2(w->out, entry->second);
    default: put_u2(w->out, entry->first); return put_u2(w->out, entry->second);
    }
}

static void put_constants(const Writer *w) {
    for (uint16_t i = 1; i < w->cls->pool_count; i++) put_constant(w, i);
}

/* `more` are not kept as attributes. They come first, as in what javac writes. */
static void put_attribute_count(const Writer *w, AttributesLink link, uint32_t more) {
    for (Bytes rest = attributes_all(link); attributes_next(w->cls, &rest, NULL).data;) more++;
    put_u2(w->out, more);
}

static void put_kept_attributes(const Writer *w, AttributesLink link) {
    put_bytes(w->out, attributes_all(link).data, attributes_all(link).length);
}

static void put_field(const Writer *w, const Field *field) {
    put_u2(w->out, field->access);
    put_text(w, GET(field->name));
    put_text(w, GET(field->descriptor));
    put_attribute_count(w, field->attributes, field->constant_value != 0);
    if (field->constant_value) {
        put_text(w, SYMBOL("ConstantValue"));
        put_u4(w->out, sizeof field->constant_value);
        put_u2(w->out, field->constant_value);
    }
    put_kept_attributes(w, field->attributes);
}

void body_copy_code(const MethodBody *body, uint8_t *code) {
    memcpy(code, body->code, body->code_length);
    for (Insn insn = {0}; insn.next_bci < body->code_length;) {
        insn = insn_at(body->code, insn.next_bci);
        if (insn.op == OP_invokedynamic) memset(code + insn.next_bci - 2, 0, 2);
    }
}

static void put_code(const Writer *w, const MethodBody *body) {
    enum { FIXED_PARTS = 12 };
    ByteVec *out = w->out;
    put_text(w, SYMBOL("Code"));
    put_u4(out, (uint32_t)(FIXED_PARTS + body->code_length + body->handler_count * sizeof(ExceptionHandler) +
                           attributes_all(body->attributes).length));
    put_u2(out, body->max_stack);
    put_u2(out, body->max_locals);
    put_u4(out, body->code_length);
    body_copy_code(body, VEC_EXTEND(out, body->code_length));
    put_u2(out, body->handler_count);
    for (int i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *entry = &GET(body->handlers)[i];
        put_u4(out, (uint32_t)entry->start << 16 | entry->end);
        put_u4(out, (uint32_t)entry->handler << 16 | entry->catch_type);
    }
    put_attribute_count(w, body->attributes, 0);
    put_kept_attributes(w, body->attributes);
}

static void put_method(const Writer *w, const Method *method) {
    const MethodBody *body = GET(method_with_code(class_own_methods(w->cls), w->cls->method_count, method)->body);
    put_u2(w->out, method->access);
    put_text(w, GET(method->name));
    put_text(w, GET(method->descriptor));
    put_attribute_count(w, method->attributes, body != NULL);
    if (body) put_code(w, body);
    put_kept_attributes(w, method->attributes);
}

static void put_members(const Writer *w) {
    const Field *fields = GET(w->cls->fields);
    const Method *methods = class_own_methods(w->cls);
    uint32_t field_count = 0, method_count = 0;
    for (int i = 0; i < w->cls->field_count; i++) field_count += !(fields[i].flags & FIELD_INJECTED);
    put_u2(w->out, field_count);
    for (int i = 0; i < w->cls->field_count; i++)
        if (!(fields[i].flags & FIELD_INJECTED)) put_field(w, &fields[i]);
    for (int i = 0; i < w->cls->method_count; i++)
        method_count += !(methods[i].flags & (METHOD_INJECTED | METHOD_DELETED));
    put_u2(w->out, method_count);
    for (int i = 0; i < w->cls->method_count; i++)
        if (!(methods[i].flags & (METHOD_INJECTED | METHOD_DELETED))) put_method(w, &methods[i]);
}

static void rebuild(const Class *cls, ByteVec *out) {
    const Writer w = writer_for(cls, out);
    put_u4(out, CLASS_FILE_MAGIC);
    put_u2(out, cls->minor_version);
    put_u2(out, cls->major_version);
    put_u2(out, cls->pool_count);
    put_constants(&w);
    put_u2(out, cls->access);
    put_u2(out, cls->this_index);
    put_u2(out, cls->super_index);
    put_u2(out, cls->interface_count);
    for (int i = 0; i < cls->interface_count; i++) put_u2(out, GET(cls->interfaces)[i]);
    put_members(&w);
    put_attribute_count(&w, cls->attributes, 0);
    put_kept_attributes(&w, cls->attributes);
    free(w.texts.items);
}

/* A class of the image has kept no stack maps, so a rebuilt file would not verify. The image's bytes are still the
 * class's if their hashes agree, or if it has none, which means that the boot loader took them as they are. */
static bool copy_from_image(const Class *cls, ByteVec *out) {
    const ClassSource *source = GET(cls->source);
    if (!source || source->kind != SOURCE_IMAGE || class_is_version(cls)) return false;
    const Bytes file = jimage_find(GET(source->url)->text + strlen(IMAGE_URL_PREFIX), class_name(cls), ".class");
    const ContentHash content = content_hash_of(file, 0);
    const bool is_same =
        file.data && (content_equals(&cls->content, &(ContentHash){0}) || content_equals(&cls->content, &content));
    if (is_same) put_bytes(out, file.data, file.length);
    jimage_release(file);
    return is_same;
}

void class_file_of(const Class *cls, ByteVec *bytes) {
    const Class *current = class_current(cls);
    if (!copy_from_image(current, bytes)) rebuild(current, bytes);
}

void class_file_constants(const Class *cls, ByteVec *bytes) {
    const Writer w = writer_for(cls, bytes);
    put_constants(&w);
    free(w.texts.items);
}
