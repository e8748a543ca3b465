/* The larger attributes of a class itself (JVMS 4.7.6, 4.7.7, 4.7.23, 4.7.30). */
#include "vm/classfile/parser_internal.h"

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

bool parse_inner_classes(Parser *p) {
    p->keys.count = 0;
    bool has_own_row = false;
    if (!parser_expect(p, p->attribute.length, 1)) return false;
    const uint8_t *end = p->in.at + p->attribute.length;
    for (int count = reader_u2(&p->in); count; count--)
        if (!parse_inner_class(p, &has_own_row)) return false;
    if (!parser_since(p, JAVA_5) && p->in.at < end) p->in.at = end; /* Early compilers got the length wrong. */
    return !unique_keys_duplicate(&p->keys) || PARSER_REJECT(p, "Duplicate entry in InnerClasses attribute");
}

bool parse_enclosing_method(Parser *p) {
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

bool parse_bootstrap_methods(Parser *p) {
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

bool parse_record(Parser *p) {
    p->cls->flags |= CLASS_RECORD;
    if (!parser_expect(p, p->attribute.length, 1)) return false;
    for (int count = reader_u2(&p->in); count; count--)
        if (!parse_component(p)) return false;
    return true;
}
