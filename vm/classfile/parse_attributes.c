/* Tables of attributes (JVMS 4.7): which ones mean something where, and the readers of the small ones. */
#include "vm/classfile/parser_internal.h"

enum { HEADER_SIZE = 6, PARAMETER_SIZE = 4 };
enum {
    IN_ANY_FIELD = IN_FIELD | IN_STATIC_FIELD,
    IN_CLASS_OR_MEMBER = IN_CLASS | IN_ANY_FIELD | IN_METHOD,
    IN_DECLARATION = IN_CLASS_OR_MEMBER | IN_COMPONENT,
};
enum { ONCE = 1, KEEP = 2, KEEP_TO_VERIFY = 4 };

static bool skip_body(Parser *p) {
    p->in.at = p->in.end;
    return true;
}

static bool parse_nothing(Parser *p) { return parser_check_overrun(p); }
static bool parse_text_index(Parser *p) { return parser_read_index(p, POOL_UTF8, "the text of an attribute"); }
static bool parse_class_index(Parser *p) { return parser_read_index(p, POOL_CLASS, "a class in an attribute"); }

static bool parse_class_list(Parser *p) {
    for (int count = reader_u2(&p->in); count; count--)
        if (!parse_class_index(p)) return false;
    return true;
}

static bool parse_permitted_subclasses(Parser *p) {
    return p->cls->access & ACC_FINAL ? PARSER_REJECT(p, "PermittedSubclasses attribute in final class")
                                      : parse_class_list(p);
}

/* Reflection checks the names when it is asked for them. */
static bool parse_method_parameters(Parser *p) {
    reader_take(&p->in, (size_t)reader_u1(&p->in) * PARAMETER_SIZE);
    return true;
}

static bool parse_synthetic(Parser *p) {
    *(p->method ? &p->method->access : p->field ? &p->field->access : &p->cls->access) |= ACC_SYNTHETIC;
    return true;
}

static PoolTag constant_tag_for(const Field *field) {
    switch (field->type) {
    case TYPE_LONG: return POOL_LONG;
    case TYPE_FLOAT: return POOL_FLOAT;
    case TYPE_DOUBLE: return POOL_DOUBLE;
    case TYPE_REF: return POOL_STRING;
    default: return POOL_INTEGER;
    }
}

static bool parse_constant_value(Parser *p) {
    Field *field = p->field;
    field->constant_value = reader_u2(&p->in);
    p->cls->flags |= CLASS_HAS_CONSTANT_VALUES;
    const bool has_constants = field->type != TYPE_REF || GET(field->descriptor) == SYMBOL("Ljava/lang/String;");
    return (has_constants && parser_has(p, field->constant_value, constant_tag_for(field))) ||
           PARSER_REJECT(p, "Inconsistent constant value type");
}

/* The commonest come first. A reader must use up the body. */
#define ATTRIBUTES(X) /* name, places, since, flags, reader */                              \
    X(Code, IN_METHOD, JAVA_1, ONCE, parse_code)                                            \
    X(LineNumberTable, IN_CODE, JAVA_1, KEEP, parse_line_numbers)                           \
    X(LocalVariableTable, IN_CODE, JAVA_1, KEEP, parse_local_variables)                     \
    X(StackMapTable, IN_CODE, JAVA_6, ONCE | KEEP_TO_VERIFY, skip_body)                     \
    X(LocalVariableTypeTable, IN_CODE, JAVA_5, 0, parse_local_variable_types)               \
    X(Signature, IN_DECLARATION, JAVA_5, ONCE | KEEP, parse_text_index)                     \
    X(Exceptions, IN_METHOD, JAVA_1, KEEP, parse_class_list)                                \
    X(RuntimeVisibleAnnotations, IN_DECLARATION, JAVA_5, ONCE | KEEP, parse_vm_annotations) \
    X(ConstantValue, IN_STATIC_FIELD, JAVA_1, ONCE, parse_constant_value)                   \
    X(SourceFile, IN_CLASS, JAVA_1, ONCE | KEEP, parse_text_index)                          \
    X(InnerClasses, IN_CLASS, JAVA_1, ONCE | KEEP, parse_inner_classes)                     \
    X(NestHost, IN_CLASS, JAVA_11, ONCE | KEEP, parse_class_index)                          \
    X(NestMembers, IN_CLASS, JAVA_11, ONCE | KEEP, parse_class_list)                        \
    X(BootstrapMethods, IN_CLASS, JAVA_7, ONCE | KEEP, parse_bootstrap_methods)             \
    X(EnclosingMethod, IN_CLASS, JAVA_5, ONCE | KEEP, parse_enclosing_method)               \
    X(MethodParameters, IN_METHOD, JAVA_1, ONCE | KEEP, parse_method_parameters)            \
    X(Deprecated, IN_CLASS_OR_MEMBER, JAVA_1, 0, parse_nothing)                             \
    X(Synthetic, IN_CLASS_OR_MEMBER, JAVA_1, 0, parse_synthetic)                            \
    X(Record, IN_CLASS, JAVA_16, ONCE | KEEP, parse_record)                                 \
    X(PermittedSubclasses, IN_CLASS, JAVA_17, ONCE | KEEP, parse_permitted_subclasses)      \
    X(AnnotationDefault, IN_METHOD, JAVA_5, ONCE | KEEP, skip_body)                         \
    X(RuntimeVisibleParameterAnnotations, IN_METHOD, JAVA_5, ONCE | KEEP, skip_body)        \
    X(RuntimeVisibleTypeAnnotations, IN_DECLARATION, JAVA_5, ONCE | KEEP, skip_body)        \
    X(RuntimeInvisibleAnnotations, IN_DECLARATION, JAVA_5, ONCE, skip_body)                 \
    X(RuntimeInvisibleParameterAnnotations, IN_METHOD, JAVA_5, ONCE, skip_body)             \
    X(RuntimeInvisibleTypeAnnotations, IN_DECLARATION, JAVA_5, ONCE, skip_body)             \
    X(SourceDebugExtension, IN_CLASS, JAVA_1, ONCE, skip_body)

#define AS_KIND(name, ...) ATTRIBUTE_##name,
typedef enum { ATTRIBUTES(AS_KIND) ATTRIBUTE_UNKNOWN } AttributeKind;

/* Holds no pointer, so that the dynamic linker has nothing to write at start-up. */
typedef struct {
    char name[40];
    uint8_t length, places, since, flags;
} AttributeRule;
#define AS_RULE(name, places, since, flags, reader) {#name, sizeof #name - 1, places, since, flags},
static const AttributeRule rules[] = {ATTRIBUTES(AS_RULE){.flags = 0}};

static bool parse_body(Parser *p, AttributeKind kind) {
#define AS_CASE(name, places, since, flags, reader) \
    case ATTRIBUTE_##name: return reader(p);
    switch (kind) {
        ATTRIBUTES(AS_CASE) /* NOLINT(bugprone-branch-clone) */
    default: return skip_body(p);
    }
}

/* An attribute in the wrong place or in too old a class is as good as unknown. */
static AttributeKind kind_of(const Parser *p, const Symbol *name, AttributePlace place) {
    for (AttributeKind kind = 0; kind < ATTRIBUTE_UNKNOWN; kind++) {
        const AttributeRule *rule = &rules[kind];
        if (rule->length == name->length && !memcmp(rule->name, name->text, name->length))
            return rule->places & place && parser_since(p, rule->since) ? kind : ATTRIBUTE_UNKNOWN;
    }
    return ATTRIBUTE_UNKNOWN;
}

static bool is_kept(const Parser *p, AttributeKind kind) {
    return rules[kind].flags & (p->options->trusted ? KEEP : KEEP | KEEP_TO_VERIFY);
}

static bool parse_attribute(Parser *p, AttributeKind kind, uint32_t length) {
    const Bytes body = {reader_take(&p->in, length), length};
    if (!parser_check_overrun(p)) return false;
    const Reader outer = p->in;
    p->in = reader_of(body);
    const bool parsed = parse_body(p, kind);
    const bool has_wrong_length = parsed ? !reader_is_done(&p->in) : p->in.overrun;
    p->in = outer;
    return has_wrong_length ? PARSER_REJECT(p, "Wrong %s attribute length %u", rules[kind].name, length) : parsed;
}

static const Attributes *copy_kept(const Parser *p, AttributePlace place, const uint8_t *table, size_t kept_size) {
    Attributes *kept = parser_allocate(p, 1, sizeof *kept + kept_size);
    const bool keeps_all = table + kept_size == p->in.at;
    for (size_t size; kept->length < kept_size; table += size) {
        size = keeps_all ? kept_size : HEADER_SIZE + read_be32(table + 2);
        if (!keeps_all && !is_kept(p, kind_of(p, pool_symbol(p->cls, read_be16(table)), place))) continue;
        memcpy(kept->data + kept->length, table, size);
        kept->length += (uint32_t)size;
    }
    return kept;
}

bool parse_attributes(Parser *p, AttributePlace place, AttributesLink *kept) {
    int count = reader_u2(&p->in);
    const uint8_t *table = p->in.at;
    size_t kept_size = 0;
    bool seen[ATTRIBUTE_UNKNOWN + 1] = {0};
    for (; count; count--) {
        const Symbol *name = parser_read_symbol(p, POOL_UTF8, "attribute name");
        if (!name) return false;
        const AttributeKind kind = kind_of(p, name, place);
        if (seen[kind] && rules[kind].flags & ONCE) return PARSER_REJECT(p, "Multiple '%s' attributes", name->text);
        seen[kind] = true;
        const uint32_t length = reader_u4(&p->in);
        if (!parse_attribute(p, kind, length)) return false;
        if (is_kept(p, kind)) kept_size += HEADER_SIZE + (size_t)length;
    }
    if (seen[ATTRIBUTE_NestHost] && seen[ATTRIBUTE_NestMembers])
        return PARSER_REJECT(p, "Conflicting NestMembers and NestHost attributes");
    if (kept && kept_size) SET(*kept, copy_kept(p, place, table, kept_size));
    return parser_check_overrun(p);
}
