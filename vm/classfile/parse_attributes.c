/* Attributes (JVMS 4.7): a reader for each but Code, and then the table of which ones mean something where. */
#include "vm/classfile/attributes.h"
#include "vm/classfile/parser_internal.h"

/* The JDK's annotations that speak to the VM. A malformed annotation is no format error (JVMS 4.8). */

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

static bool parse_vm_annotations(Parser *p) {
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

/* The larger attributes of a class itself (JVMS 4.7.6, 4.7.7, 4.7.23, 4.7.30). */

static bool read_optional_index(Parser *p, PoolTag tag, const char *what, uint16_t *index) {
    *index = reader_u2(&p->in);
    return !*index || parser_has(p, *index, tag) || PARSER_REJECT(p, "%s %u has bad constant type", what, *index);
}

/* The first row that describes the class itself has its modifiers. */
static bool parse_inner_class(Parser *p, bool *has_own_row) {
    const uint16_t inner = PARSER_READ_INDEX(p, POOL_CLASS, "inner_class_info_index %u has bad constant type");
    uint16_t outer, name;
    if (!inner || !read_optional_index(p, POOL_CLASS, "outer_class_info_index", &outer) ||
        !read_optional_index(p, POOL_UTF8, "inner_name_index", &name))
        return false;
    if (outer && pool_symbol(p->cls, outer)->text[0] == '[')
        return PARSER_REJECT(p, "Outer class is an array class in InnerClasses attribute");
    if (inner == outer) return PARSER_REJECT(p, "Class is both outer and inner class");
    uint16_t access = reader_u2(&p->in);
    const uint32_t member_access = access & (ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC);
    if (!check_class_modifiers(p, &access, member_access)) return false;
    if (!*has_own_row && pool_symbol(p->cls, inner) == GET(p->cls->name)) {
        *has_own_row = true;
        p->cls->modifiers = (access & ACC_OF_CLASSES) | member_access;
    }
    if (!p->options->trusted && parser_since(p, JAVA_5))
        VEC_PUSH(&p->keys, (UniqueKey){(uint32_t)inner << 16 | outer, (uint32_t)name << 16 | access | member_access});
    return true;
}

static bool parse_inner_classes(Parser *p) {
    p->keys.count = 0;
    bool has_own_row = false;
    if (!parser_expect(p, p->attribute.length, 1)) return false;
    const uint8_t *end = p->in.at + p->attribute.length;
    for (int count = reader_u2(&p->in); count; count--)
        if (!parse_inner_class(p, &has_own_row)) return false;
    if (!parser_since(p, JAVA_5) && p->in.at < end) p->in.at = end; /* Early compilers got the length wrong. */
    return !unique_keys_duplicate(&p->keys) || PARSER_REJECT(p, "Duplicate entry in InnerClasses attribute");
}

static bool parse_enclosing_method(Parser *p) {
    if (!attribute_has_length(p, 4)) return false;
    const uint16_t cls = reader_u2(&p->in), method = reader_u2(&p->in);
    if (!parser_has(p, cls, POOL_CLASS))
        return PARSER_REJECT(p, "Invalid %sclass index in EnclosingMethod attribute", cls ? "or out-of-bounds " : "");
    return !method || parser_has(p, method, POOL_NAME_AND_TYPE) ||
           PARSER_REJECT(p, "Invalid or out-of-bounds method index in EnclosingMethod attribute");
}

static bool is_loadable(const Parser *p, uint16_t index) {
    if (index >= p->cls->pool_count) return false;
    const PoolTag tag = pool_tag(p->cls, index);
    return (tag >= POOL_INTEGER && tag <= POOL_STRING) || (tag >= POOL_METHOD_HANDLE && tag <= POOL_DYNAMIC);
}

static bool parse_bootstrap_method(Parser *p, const uint8_t *end) {
    if (!PARSER_READ_INDEX(p, POOL_METHOD_HANDLE, "bootstrap_method_index %u has bad constant type")) return false;
    const uint16_t count = reader_u2(&p->in);
    if (end - p->in.at < 2 * count)
        return PARSER_REJECT(p, "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
    for (int i = 0; i < count; i++) {
        const uint16_t index = reader_u2(&p->in);
        if (!is_loadable(p, index)) return PARSER_REJECT(p, "argument_index %u has bad constant type", index);
    }
    return true;
}

static bool parse_bootstrap_methods(Parser *p) {
    const uint32_t length = p->attribute.length;
    if (!parser_expect(p, length, 1)) return false;
    if (length < 2) return PARSER_REJECT(p, "Invalid BootstrapMethods attribute length %u", length);
    const uint8_t *end = p->in.at + length;
    const uint16_t count = reader_u2(&p->in);
    if (count < p->bootstraps_needed) return PARSER_REJECT(p, "Short length on BootstrapMethods");
    p->bootstraps_needed = 0;
    for (int i = 0; i < count; i++)
        if (!parse_bootstrap_method(p, end)) return false;
    return true;
}

static bool parse_component(Parser *p) {
    const Symbol *name =
        PARSER_READ_SYMBOL(p, POOL_UTF8, "Invalid constant pool index %u for name in Record attribute");
    if (!name) return false;
    const Symbol *descriptor =
        PARSER_READ_SYMBOL(p, POOL_UTF8, "Invalid constant pool index %u for descriptor in Record attribute");
    return descriptor && check_field_name_and_type(p, name, descriptor) && parse_attributes(p, IN_COMPONENT, NULL);
}

static bool parse_record(Parser *p) {
    p->cls->flags |= CLASS_RECORD;
    if (!parser_expect(p, p->attribute.length, 1)) return false;
    for (int count = reader_u2(&p->in); count; count--)
        if (!parse_component(p)) return false;
    return true;
}

enum { PARAMETER_SIZE = 4 };
enum {
    IN_ANY_FIELD = IN_FIELD | IN_STATIC_FIELD,
    IN_CLASS_OR_MEMBER = IN_CLASS | IN_ANY_FIELD | IN_METHOD,
    IN_DECLARATION = IN_CLASS_OR_MEMBER | IN_COMPONENT,
};
enum { ONCE = 1, KEEP = 2, KEEP_TO_VERIFY = 4 };

static bool skip_body(Parser *p) {
    reader_take(&p->in, p->attribute.length);
    return parser_check_overrun(p);
}

static bool parse_nothing(Parser *p) { return attribute_has_length(p, 0); }

static bool parse_source_file(Parser *p) {
    return attribute_has_length(p, 2) &&
           PARSER_READ_INDEX(p, POOL_UTF8, "Invalid SourceFile attribute at constant pool index %u");
}

static bool parse_signature(Parser *p) {
    return attribute_has_length(p, 2) &&
           (p->attribute.place == IN_CLASS
                ? PARSER_READ_INDEX(p, POOL_UTF8, "Invalid constant pool index %u in Signature attribute")
                : PARSER_READ_INDEX(p, POOL_UTF8, "Invalid Signature attribute at constant pool index %u"));
}

static bool parse_exceptions(Parser *p) {
    for (int count = reader_u2(&p->in); count; count--)
        if (!PARSER_READ_INDEX(p, POOL_CLASS, "Exception name has bad type at constant pool %u")) return false;
    return true;
}

static bool parse_class_index(Parser *p, const char *role) {
    const uint16_t index = reader_u2(&p->in);
    return parser_has(p, index, POOL_CLASS) ||
           PARSER_REJECT(p, "%s class_info_index %u has bad constant type", role, index);
}

static bool parse_class_list(Parser *p, const char *role) {
    if (!parser_expect(p, p->attribute.length, 1)) return false;
    for (int count = reader_u2(&p->in); count; count--)
        if (!parse_class_index(p, role)) return false;
    return true;
}

static bool parse_nest_host(Parser *p) { return attribute_has_length(p, 2) && parse_class_index(p, "Nest-host"); }
static bool parse_nest_members(Parser *p) { return parse_class_list(p, "Nest member"); }

static bool parse_permitted_subclasses(Parser *p) {
    return p->cls->access & ACC_FINAL ? PARSER_REJECT(p, "PermittedSubclasses attribute in final class")
                                      : parse_class_list(p, "Permitted subclass");
}

/* Reflection checks the names when it is asked for them. */
static bool parse_method_parameters(Parser *p) {
    const size_t size = (size_t)reader_u1(&p->in) * PARAMETER_SIZE;
    return attribute_has_length(p, 1 + size) && (reader_take(&p->in, size) || parser_check_overrun(p));
}

static bool parse_synthetic(Parser *p) {
    *(p->method ? &p->method->access : p->field ? &p->field->access : &p->cls->access) |= ACC_SYNTHETIC;
    return parse_nothing(p);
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
    if (!attribute_has_length(p, 2)) return false;
    const uint16_t index = field->constant_value = reader_u2(&p->in);
    p->cls->flags |= CLASS_HAS_CONSTANT_VALUES;
    if (!index || index >= p->cls->pool_count)
        return PARSER_REJECT(p, "Bad initial value index %u in ConstantValue attribute", index);
    const bool fits = pool_tag(p->cls, index) == constant_tag_for(field);
    if (field->type != TYPE_REF) return fits || PARSER_REJECT(p, "Inconsistent constant value type");
    if (GET(field->descriptor)->text[0] == '[') return PARSER_REJECT(p, "Unable to set initial value %u", index);
    return (fits && GET(field->descriptor) == SYMBOL("Ljava/lang/String;")) ||
           PARSER_REJECT(p, "Bad string initial value");
}

/* The commonest come first. A reader must use up the body. */
#define ATTRIBUTES(X) /* name, places, since, flags, reader */                              \
    X(Code, IN_METHOD, JAVA_1, ONCE, parse_code)                                            \
    X(LineNumberTable, IN_CODE, JAVA_1, KEEP, parse_line_numbers)                           \
    X(LocalVariableTable, IN_CODE, JAVA_1, KEEP, parse_local_variables)                     \
    X(StackMapTable, IN_CODE, JAVA_6, ONCE | KEEP_TO_VERIFY, skip_body)                     \
    X(LocalVariableTypeTable, IN_CODE, JAVA_5, KEEP, parse_local_variable_types)            \
    X(Signature, IN_DECLARATION, JAVA_5, ONCE | KEEP, parse_signature)                      \
    X(Exceptions, IN_METHOD, JAVA_1, ONCE | KEEP, parse_exceptions)                         \
    X(RuntimeVisibleAnnotations, IN_DECLARATION, JAVA_5, ONCE | KEEP, parse_vm_annotations) \
    X(ConstantValue, IN_STATIC_FIELD, JAVA_1, ONCE, parse_constant_value)                   \
    X(SourceFile, IN_CLASS, JAVA_1, ONCE | KEEP, parse_source_file)                         \
    X(InnerClasses, IN_CLASS, JAVA_1, ONCE | KEEP, parse_inner_classes)                     \
    X(NestHost, IN_CLASS, JAVA_11, ONCE | KEEP, parse_nest_host)                            \
    X(NestMembers, IN_CLASS, JAVA_11, ONCE | KEEP, parse_nest_members)                      \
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
    X(SourceDebugExtension, IN_CLASS, JAVA_1, ONCE | KEEP, skip_body)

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

/* Each attribute has its own words for one fault, as it does in HotSpot. */
__attribute__((cold)) static bool refuse_length(Parser *p) {
    const AttributePlace place = p->attribute.place;
    const char *name = rules[p->attribute.kind].name;
    const uint32_t length = p->attribute.length;
    switch (p->attribute.kind) {
    case ATTRIBUTE_Code: return PARSER_REJECT(p, "Code segment has wrong length");
    case ATTRIBUTE_BootstrapMethods: return PARSER_REJECT(p, "Bad length on BootstrapMethods");
    case ATTRIBUTE_LocalVariableTable:
    case ATTRIBUTE_LocalVariableTypeTable: return PARSER_REJECT(p, "%s has wrong length", name);
    case ATTRIBUTE_LineNumberTable:
    case ATTRIBUTE_Exceptions:
    case ATTRIBUTE_Record: return PARSER_REJECT(p, "%s attribute has wrong length", name);
    case ATTRIBUTE_MethodParameters:
        return parser_fail(p, "Invalid MethodParameters method attribute length %u in class file", length);
    case ATTRIBUTE_ConstantValue:
    case ATTRIBUTE_Deprecated:
    case ATTRIBUTE_Synthetic:
        return PARSER_REJECT(p, "Invalid %s %s attribute length %u", name,
                             place == IN_CLASS    ? "classfile"
                             : place == IN_METHOD ? "method"
                                                  : "field",
                             length);
    case ATTRIBUTE_Signature:
        if (place & IN_ANY_FIELD) return PARSER_REJECT(p, "Wrong size %u for field's Signature attribute", length);
        if (place != IN_CLASS)
            return PARSER_REJECT(p, "Invalid Signature attribute length %u%s", length,
                                 place == IN_COMPONENT ? " in Record component" : "");
        __attribute__((fallthrough));
    case ATTRIBUTE_EnclosingMethod: return PARSER_REJECT(p, "Wrong %s attribute length %u", name, length);
    default: return PARSER_REJECT(p, "Wrong %s attribute length", name);
    }
}

__attribute__((cold)) static bool refuse_second(Parser *p, AttributeKind kind, AttributePlace place) {
    if (kind == ATTRIBUTE_ConstantValue) return PARSER_REJECT(p, "Duplicate ConstantValue attribute");
    const bool names_place =
        kind != ATTRIBUTE_Code && kind != ATTRIBUTE_Exceptions && kind != ATTRIBUTE_MethodParameters;
    return PARSER_REJECT(p, "Multiple %s attributes%s", rules[kind].name,
                         place & IN_ANY_FIELD                ? " for field"
                         : place == IN_METHOD && names_place ? " for method"
                         : place == IN_COMPONENT             ? " for Record component"
                                                             : "");
}

__attribute__((cold)) static bool refuse_name(Parser *p, AttributePlace place, uint16_t index) {
    if (place == IN_CLASS) return PARSER_REJECT(p, "Attribute name has bad constant pool index %u", index);
    if (place & IN_ANY_FIELD) return PARSER_REJECT(p, "Invalid field attribute index %u", index);
    return PARSER_REJECT(p, "Invalid %s attribute name index %u",
                         place == IN_METHOD ? "method"
                         : place == IN_CODE ? "code"
                                            : "Record",
                         index);
}

bool attribute_has_length(Parser *p, size_t length) { return p->attribute.length == length || refuse_length(p); }

/* The body is read for what it holds, and only then compared with its length. */
static bool parse_attribute(Parser *p, AttributeHeader header) {
    const AttributeHeader outer = p->attribute;
    const uint8_t *body = p->in.at;
    p->attribute = header;
    const bool parsed = parse_body(p, (AttributeKind)header.kind) && parser_check_overrun(p) &&
                        attribute_has_length(p, (size_t)(p->in.at - body));
    p->attribute = outer;
    return parsed;
}

static const Attributes *copy_kept(const Parser *p, AttributePlace place, const uint8_t *table, size_t kept_size) {
    Attributes *kept = parser_allocate(p, 1, sizeof *kept + kept_size);
    const bool keeps_all = table + kept_size == p->in.at;
    for (size_t size; kept->length < kept_size; table += size) {
        size = keeps_all ? kept_size : ATTRIBUTE_HEADER_SIZE + read_be32(table + 2);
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
        const uint16_t name = reader_u2(&p->in);
        const uint32_t length = reader_u4(&p->in);
        if (p->in.overrun || !parser_has(p, name, POOL_UTF8)) return refuse_name(p, place, name);
        const AttributeKind kind = kind_of(p, pool_symbol(p->cls, name), place);
        if (seen[kind] && rules[kind].flags & ONCE) return refuse_second(p, kind, place);
        if (kind == ATTRIBUTE_NestHost && seen[ATTRIBUTE_NestMembers])
            return PARSER_REJECT(p, "Conflicting NestMembers and NestHost attributes");
        if (kind == ATTRIBUTE_NestMembers && seen[ATTRIBUTE_NestHost])
            return PARSER_REJECT(p, "Conflicting NestHost and NestMembers attributes");
        seen[kind] = true;
        if (!parse_attribute(p, (AttributeHeader){(int)kind, place, length})) return false;
        if (is_kept(p, kind)) kept_size += ATTRIBUTE_HEADER_SIZE + (size_t)length;
    }
    if (kept && kept_size) SET(*kept, copy_kept(p, place, table, kept_size));
    return parser_check_overrun(p);
}
