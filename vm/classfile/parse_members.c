/* Fields and methods (JVMS 4.5, 4.6). */
#include "vm/classfile/descriptor.h"
#include "vm/classfile/injected_fields.h"
#include "vm/classfile/parser_internal.h"

enum { SMALLEST_MEMBER = 8 };

typedef struct {
    char owner[56], name[24], descriptor[24];
} InjectedField;
#define AS_INJECTED_FIELD(...) {__VA_ARGS__},
static const InjectedField injected_fields[] = {INJECTED_FIELDS(AS_INJECTED_FIELD)};

static bool read_text(Parser *p, bool is_method, const char *part, SymbolLink *text) {
    const uint16_t index = reader_u2(&p->in);
    if (!parser_has(p, index, POOL_UTF8))
        return PARSER_REJECT(p, "%s constant pool index %u for %s %s", is_method ? "Illegal" : "Invalid", index,
                             is_method ? "method" : "field", part);
    SET(*text, pool_symbol(p->cls, index));
    return true;
}

static bool read_name_and_descriptor(Parser *p, bool is_method, SymbolLink *name, SymbolLink *descriptor) {
    if (!read_text(p, is_method, "name", name) || !read_text(p, is_method, "signature", descriptor)) return false;
    if (!p->options->trusted) VEC_PUSH(&p->keys, (UniqueKey){name->offset, descriptor->offset});
    return true;
}

static bool check_no_duplicate(Parser *p, const char *sort) {
    const UniqueKey *twice = unique_keys_duplicate(&p->keys);
    if (!twice) return true;
    const Symbol *name = space_at((uint32_t)twice->high), *descriptor = space_at((uint32_t)twice->low);
    return PARSER_REJECT(p, "Duplicate %s name \"%s\" with signature \"%s\"", sort, name->text, descriptor->text);
}

static bool is_injected_here(const Parser *p, const InjectedField *injected) {
    return p->options->boot_loader && !strcmp(injected->owner, class_name(p->cls));
}

static unsigned most_injected_fields(const Parser *p) {
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(injected_fields); i++) count += is_injected_here(p, &injected_fields[i]);
    return count;
}

static void inject_field(Class *cls, const InjectedField *injected) {
    const Symbol *name = symbol_of(injected->name);
    for (int i = 0; i < cls->field_count; i++)
        if (GET(GET(cls->fields)[i].name) == name) return;
    Field *field = &GET(cls->fields)[cls->field_count++];
    *field = (Field){.access = ACC_PRIVATE, .type = type_of_letter(injected->descriptor[0]), .flags = FIELD_INJECTED};
    SET(field->name, name);
    SET(field->descriptor, symbol_of(injected->descriptor));
}

static bool parse_field(Parser *p, Field *field) {
    field->access = reader_u2(&p->in);
    if (!check_field_modifiers(p, field) || !read_name_and_descriptor(p, false, &field->name, &field->descriptor) ||
        !check_field_name_and_type(p, GET(field->name), GET(field->descriptor)))
        return false;
    field->type = type_of_letter(GET(field->descriptor)->text[0]);
    p->field = field;
    return parse_attributes(p, field->access & ACC_STATIC ? IN_STATIC_FIELD : IN_FIELD, &field->attributes);
}

bool parse_fields(Parser *p) {
    const unsigned declared = reader_u2(&p->in), count = declared + most_injected_fields(p);
    if (!parser_expect(p, declared, SMALLEST_MEMBER)) return false;
    if (count > UINT16_MAX) return PARSER_REJECT(p, "Too many fields");
    Field *fields = parser_allocate(p, count, sizeof *fields);
    SET(p->cls->fields, fields);
    p->cls->field_count = (uint16_t)declared;
    p->keys.count = 0;
    for (unsigned i = 0; i < declared; i++)
        if (!parse_field(p, &fields[i])) return false;
    p->field = NULL;
    for (size_t i = 0; count > declared && i < COUNT_OF(injected_fields); i++)
        if (is_injected_here(p, &injected_fields[i])) inject_field(p->cls, &injected_fields[i]);
    return check_no_duplicate(p, "field");
}

static bool parse_method(Parser *p, Method *method) {
    Class *cls = p->cls;
    method->entry = ENTRY_RUNTIME;
    method->slot = METHOD_NO_SLOT;
    method->access = reader_u2(&p->in);
    if (!read_name_and_descriptor(p, true, &method->name, &method->descriptor) ||
        !check_method_name(p, GET(method->name)) || !check_method_modifiers(p, method) ||
        !check_method_descriptor(p, GET(method->name), GET(method->descriptor)) ||
        !check_initializer_type(p, GET(method->name), GET(method->descriptor)))
        return false;
    if (!descriptor_shape_method(method)) return PARSER_REJECT(p, "Too many arguments in method signature");
    method->kind = method->access & ACC_NATIVE     ? METHOD_NATIVE
                   : method->access & ACC_ABSTRACT ? METHOD_ABSTRACT
                                                   : METHOD_BYTECODE;
    if (GET(method->name) == SYMBOL("<clinit>") && !method->arg_count) SET(cls->initializer, method);
    if (class_is_interface(cls) && !(method->access & (ACC_ABSTRACT | ACC_STATIC))) cls->flags |= CLASS_HAS_DEFAULTS;
    p->method = method;
    if (!parse_attributes(p, IN_METHOD, &method->attributes)) return false;
    return method->kind != METHOD_BYTECODE || method->body.offset ||
           PARSER_REJECT(p, "Absent Code attribute in method that is not native or abstract");
}

bool parse_methods(Parser *p) {
    const uint16_t count = p->cls->method_count = reader_u2(&p->in);
    if (!parser_expect(p, count, SMALLEST_MEMBER)) return false;
    Method *methods = parser_allocate(p, count, sizeof *methods);
    SET(p->cls->methods, methods);
    p->keys.count = 0;
    for (unsigned i = 0; i < count; i++)
        if (!parse_method(p, &methods[i])) return false;
    p->method = NULL;
    return check_no_duplicate(p, "method");
}
