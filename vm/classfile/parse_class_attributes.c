/* The larger attributes of a class itself (JVMS 4.7.6, 4.7.7, 4.7.23, 4.7.30). */
#include "vm/classfile/parser_internal.h"

static bool read_optional_index(Parser *p, PoolTag tag, const char *what, uint16_t *index) {
    *index = reader_u2(&p->in);
    return !*index || parser_has(p, *index, tag) || PARSER_REJECT(p, "%s %u has bad constant type", what, *index);
}

/* The first row that describes the class itself has its modifiers. */
static bool parse_inner_class(Parser *p, bool *has_own_row) {
    const uint16_t inner = parser_read_index(p, POOL_CLASS, "inner class");
    uint16_t outer, name;
    if (!inner || !read_optional_index(p, POOL_CLASS, "outer_class_info_index", &outer) ||
        !read_optional_index(p, POOL_UTF8, "inner_name_index", &name))
        return false;
    if (outer && pool_symbol(p->cls, outer)->text[0] == '[')
        return PARSER_REJECT(p, "Outer class is an array class in InnerClasses attribute");
    if (inner == outer) return PARSER_REJECT(p, "Class is both outer and inner class");
    uint16_t access = reader_u2(&p->in);
    const uint32_t member_access = access & (ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC);
    if (!check_class_modifiers(p, &access)) return false;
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
    for (int count = reader_u2(&p->in); count; count--)
        if (!parse_inner_class(p, &has_own_row)) return false;
    if (!parser_since(p, JAVA_5)) p->in.at = p->in.end; /* Early compilers got the length wrong. */
    return !unique_keys_duplicate(&p->keys) || PARSER_REJECT(p, "Duplicate entry in InnerClasses attribute");
}

bool parse_enclosing_method(Parser *p) {
    uint16_t method;
    return parser_read_index(p, POOL_CLASS, "enclosing class") &&
           read_optional_index(p, POOL_NAME_AND_TYPE, "EnclosingMethod method_index", &method);
}

static bool is_loadable(const Parser *p, uint16_t index) {
    if (index >= p->cls->pool_count) return false;
    const PoolTag tag = pool_tag(p->cls, index);
    return (tag >= POOL_INTEGER && tag <= POOL_STRING) || (tag >= POOL_METHOD_HANDLE && tag <= POOL_DYNAMIC);
}

bool parse_bootstrap_methods(Parser *p) {
    const uint16_t count = reader_u2(&p->in);
    if (count < p->bootstraps_needed) return PARSER_REJECT(p, "Short length on BootstrapMethods");
    p->bootstraps_needed = 0;
    for (int i = 0; i < count; i++) {
        if (!parser_read_index(p, POOL_METHOD_HANDLE, "bootstrap method")) return false;
        for (int arguments = reader_u2(&p->in); arguments; arguments--) {
            const uint16_t index = reader_u2(&p->in);
            if (!is_loadable(p, index)) return PARSER_REJECT(p, "argument_index %u has bad constant type", index);
        }
    }
    return true;
}

bool parse_record(Parser *p) {
    p->cls->flags |= CLASS_RECORD;
    for (int count = reader_u2(&p->in); count; count--) {
        const Symbol *name = parser_read_symbol(p, POOL_UTF8, "name in Record attribute");
        const Symbol *descriptor = name ? parser_read_symbol(p, POOL_UTF8, "descriptor in Record attribute") : NULL;
        if (!descriptor || !check_field_name_and_type(p, name, descriptor) || !parse_attributes(p, IN_COMPONENT, NULL))
            return false;
    }
    return true;
}
