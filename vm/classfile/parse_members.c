/* Fields and methods, and the access flags of classes and members (JVMS 4.1, 4.5, 4.6). */
#include "vm/classfile/descriptor.h"
#include "vm/classfile/injected_fields.h"
#include "vm/classfile/parser_internal.h"

/* Which flags go together. Older class files are held to less, and bits that mean nothing are dropped. */

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    ANY_MEMBER = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    ANY_CLASS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    ANY_FIELD = ANY_MEMBER | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    ANY_METHOD = ANY_MEMBER | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT,
};

static bool has_all(unsigned access, unsigned flags) { return (access & flags) == flags; }
static bool has_one_visibility(unsigned access) { return __builtin_popcount(access & VISIBILITY) <= 1; }
static unsigned since_java_5(const Parser *p, unsigned flags) { return parser_since(p, JAVA_5) ? flags : 0; }
/* From Java 17 on all code is strict, and the flag means nothing. */
static unsigned strict_flag(const Parser *p) { return parser_since(p, JAVA_17) ? 0 : ACC_STRICT; }

static bool is_legal_class(const Parser *p, unsigned access) {
    if (has_all(access, ACC_ABSTRACT | ACC_FINAL)) return false;
    if (!(access & ACC_INTERFACE)) return !(access & since_java_5(p, ACC_ANNOTATION));
    return access & ACC_ABSTRACT && !(access & since_java_5(p, ACC_SUPER | ACC_ENUM));
}

bool check_class_modifiers(Parser *p, uint16_t *access, unsigned member_access) {
    if (*access & ACC_MODULE && parser_since(p, JAVA_9))
        return error_set(p->error, ERR_NOT_A_CLASS, "%s is not a class because access_flag ACC_MODULE is set",
                         parser_class_name(p));
    *access &= ANY_CLASS;
    if (*access & ACC_INTERFACE && !parser_since(p, JAVA_6)) *access |= ACC_ABSTRACT;
    return p->options->trusted || is_legal_class(p, *access) ||
           parser_fail(p, "Illegal class modifiers in class %s: 0x%X", parser_class_name(p), *access | member_access);
}

static bool is_legal_field(const Parser *p, unsigned access) {
    if (!has_one_visibility(access) || has_all(access, ACC_FINAL | ACC_VOLATILE)) return false;
    return !class_is_interface(p->cls) || (has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
                                           !(access & (ACC_TRANSIENT | since_java_5(p, ACC_ENUM))));
}

static bool check_field_modifiers(Parser *p, Field *field) {
    field->access &= ANY_FIELD;
    return p->options->trusted || is_legal_field(p, field->access) ||
           parser_fail(p, "Illegal field modifiers in class %s: 0x%X", parser_class_name(p), field->access);
}

static bool is_legal_interface_method(const Parser *p, unsigned access) {
    if (access & (ACC_NATIVE | ACC_FINAL | since_java_5(p, ACC_PROTECTED | ACC_SYNCHRONIZED))) return false;
    if (!parser_since(p, JAVA_8))
        return has_all(access, ACC_PUBLIC | ACC_ABSTRACT) &&
               !(access & (ACC_STATIC | since_java_5(p, ACC_PRIVATE | ACC_STRICT)));
    if (!(access & ACC_PUBLIC) == !(access & ACC_PRIVATE)) return false;
    return !(access & ACC_ABSTRACT) || !(access & (ACC_PRIVATE | ACC_STATIC | strict_flag(p)));
}

static bool is_legal_method(const Parser *p, const Symbol *name, unsigned access) {
    const bool is_constructor = name == SYMBOL("<init>");
    if (class_is_interface(p->cls)) return is_legal_interface_method(p, access);
    if (!has_one_visibility(access)) return false;
    const unsigned concrete = ACC_STATIC | ACC_FINAL | ACC_NATIVE;
    if (is_constructor) return !(access & (concrete | ACC_SYNCHRONIZED | ACC_ABSTRACT | since_java_5(p, ACC_BRIDGE)));
    return !(access & ACC_ABSTRACT) ||
           !(access & (concrete | ACC_PRIVATE | since_java_5(p, ACC_SYNCHRONIZED | strict_flag(p))));
}

static bool check_method_modifiers(Parser *p, Method *method) {
    const Symbol *name = GET(method->name);
    const unsigned declared = method->access;
    method->access &= ANY_METHOD;
    if (name == SYMBOL("<clinit>")) {
        if (parser_since(p, JAVA_7) && !(method->access & ACC_STATIC))
            return PARSER_REJECT(p, "Method <clinit> is not static");
        method->access = ACC_STATIC;
        return true;
    }
    if (name == SYMBOL("<init>") && class_is_interface(p->cls))
        return parser_fail(p, "Interface cannot have a method named <init>, class file %s", parser_class_name(p));
    return p->options->trusted || is_legal_method(p, name, method->access) ||
           parser_fail(p, "Method %s in class %s has illegal modifiers: 0x%X", name->text, parser_class_name(p),
                       declared);
}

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
