/* The outline of a class file (JVMS 4.1), and the parser's common tools. */
#include "vm/classfile/parser_internal.h"
#include "vm/options/release.h"
#include <stdarg.h>
#include <stdio.h>

enum { PREVIEW_MINOR_VERSION = UINT16_MAX };

const char *parser_class_name(const Parser *p) {
    const Symbol *name = p->cls->name.offset ? GET(p->cls->name) : p->options->name;
    return name ? name->text : "<Unknown>";
}

bool parser_fail(Parser *p, const char *format, ...) {
    if (p->in.overrun) return error_set(p->error, ERR_CLASS_FORMAT, "Truncated class file");
    va_list arguments;
    va_start(arguments, format);
    p->error->kind = ERR_CLASS_FORMAT;
    vsnprintf(p->error->message, sizeof p->error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_expect(Parser *p, size_t count, size_t size) {
    if (count * size > reader_left(&p->in)) p->in.overrun = true;
    return parser_check_overrun(p);
}

static int compare_keys(const void *left, const void *right) {
    const UniqueKey *a = left, *b = right;
    if (a->high != b->high) return a->high < b->high ? -1 : 1;
    return (a->low > b->low) - (a->low < b->low);
}

const UniqueKey *unique_keys_duplicate(UniqueKeys *keys) {
    if (keys->count < 2) return NULL;
    qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    for (size_t i = 1; i < keys->count; i++)
        if (!compare_keys(&keys->items[i - 1], &keys->items[i])) return &keys->items[i];
    return NULL;
}

bool unique_keys_contain(const UniqueKeys *sorted, const UniqueKey *key) {
    return bsearch(key, sorted->items, sorted->count, sizeof *key, compare_keys);
}

static bool check_version(Parser *p, unsigned major, unsigned minor) {
    const char *name = parser_class_name(p), *problem = NULL;
    const unsigned newest = vm_release->class_version;
    if (major > newest)
        return error_set(
            p->error, ERR_CLASS_VERSION,
            "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), "
            "this version of the Java Runtime only recognizes class file versions up to %u.0",
            name, major, minor, newest);
    if (major < JAVA_1)
        problem = "an invalid major version";
    else if (major < JAVA_12 || !minor)
        return true;
    else if (minor != PREVIEW_MINOR_VERSION)
        problem = "an invalid non-zero minor version";
    else if (major != newest)
        return error_set(p->error, ERR_CLASS_VERSION,
                         "%s (class file version %u.%u) was compiled with preview features that are unsupported. This "
                         "version of the Java Runtime only recognizes preview features for class file version %u.%u",
                         name, major, minor, newest, minor);
    if (problem)
        return error_set(p->error, ERR_CLASS_VERSION, "%s (class file version %u.%u) was compiled with %s", name, major,
                         minor, problem);
    return p->options->preview ||
           error_set(p->error, ERR_CLASS_VERSION,
                     "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                     "'--enable-preview'",
                     name, major, minor);
}

static bool parse_header(Parser *p) {
    const uint32_t magic = reader_u4(&p->in);
    const uint16_t minor = reader_u2(&p->in), major = reader_u2(&p->in);
    if (magic != CLASS_FILE_MAGIC) return PARSER_REJECT(p, "Incompatible magic value %u", magic);
    p->cls->major_version = (uint8_t)major;
    p->cls->minor_version = minor;
    return parser_check_overrun(p) && check_version(p, major, minor);
}

static bool parse_this_class(Parser *p) {
    Class *cls = p->cls;
    cls->access = reader_u2(&p->in);
    if (!check_class_modifiers(p, &cls->access, 0)) return false;
    cls->modifiers = cls->access & ACC_OF_CLASSES;
    if (p->module_tag) return PARSER_REJECT(p, "Unknown constant tag %u", p->module_tag);
    cls->this_index = reader_u2(&p->in);
    if (!parser_has(p, cls->this_index, POOL_CLASS))
        return PARSER_REJECT(p, "Invalid this class index %u in constant pool", cls->this_index);
    if (pool_symbol(cls, cls->this_index)->text[0] == '[') return PARSER_REJECT(p, "Bad class name");
    SET(cls->name, pool_symbol(cls, cls->this_index));
    return true;
}

static bool parse_superclass(Parser *p) {
    Class *cls = p->cls;
    const Symbol *object = SYMBOL("java/lang/Object");
    cls->super_index = reader_u2(&p->in);
    if (!cls->super_index && GET(cls->name) == object) return true;
    if (!parser_has(p, cls->super_index, POOL_CLASS))
        return PARSER_REJECT(p, "Invalid superclass index %u", cls->super_index);
    const Symbol *name = pool_symbol(cls, cls->super_index);
    if (name->text[0] == '[') return PARSER_REJECT(p, "Bad superclass name");
    return !class_is_interface(cls) || name == object ||
           PARSER_REJECT(p, "Interfaces must have java.lang.Object as superclass");
}

static bool parse_interfaces(Parser *p) {
    Class *cls = p->cls;
    cls->interface_count = reader_u2(&p->in);
    if (!parser_expect(p, cls->interface_count, 2)) return false;
    uint16_t *indexes = parser_allocate(p, cls->interface_count, sizeof *indexes);
    SET(cls->interfaces, indexes);
    for (int i = 0; i < cls->interface_count; i++) {
        indexes[i] = reader_u2(&p->in);
        if (!parser_has(p, indexes[i], POOL_CLASS))
            return PARSER_REJECT(p, "Interface name has bad constant pool index %u", indexes[i]);
        const Symbol *name = pool_symbol(cls, indexes[i]);
        if (name->text[0] == '[') return PARSER_REJECT(p, "Bad interface name");
        if (!p->options->trusted) VEC_PUSH(&p->keys, (UniqueKey){.high = space_offset(name)});
    }
    const UniqueKey *twice = unique_keys_duplicate(&p->keys);
    if (!twice) return true;
    const Symbol *name = space_at((uint32_t)twice->high);
    return PARSER_REJECT(p, "Duplicate interface name \"%s\"", name->text);
}

static bool finish(Parser *p) {
    if (p->bootstraps_needed) return PARSER_REJECT(p, "Missing BootstrapMethods attribute");
    if (!reader_is_done(&p->in)) return parser_fail(p, "Extra bytes at the end of class file %s", parser_class_name(p));
    SET(p->cls->call_sites, parser_allocate(p, p->cls->call_site_count, sizeof(MethodLink)));
    return true;
}

bool classfile_parse(Bytes bytes, const ParseOptions *options, Class *draft, Error *error) {
    Parser parser = {.in = reader_of(bytes), .options = options, .cls = draft, .error = error}, *p = &parser;
    const bool ok = parse_header(p) && parse_pool(p) && parse_this_class(p) && parse_superclass(p) &&
                    parse_interfaces(p) && parse_fields(p) && parse_methods(p) &&
                    parse_attributes(p, IN_CLASS, &draft->attributes) && finish(p);
    free(p->keys.items);
    free(p->variables.items);
    free(p->generic_variables.items);
    return ok;
}
