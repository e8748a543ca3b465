/* Modified UTF-8 (JVMS 4.4.7), names (4.2) and descriptors (4.3). */
#include "base/text.h"
#include "vm/classfile/parser_internal.h"
#include "vm/options/release.h"

typedef enum { NAME_OF_CLASS, NAME_OF_FIELD, NAME_OF_METHOD } NameKind;

static bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* The length of the character of two or three bytes at `at`, or 0. Only zero may be longer than it needs to be. */
static size_t multibyte_length(const uint8_t *at, size_t left, bool allow_overlong) {
    if ((at[0] & 0xE0) == 0xC0 && left >= 2 && is_continuation(at[1]))
        return allow_overlong || at[0] >= 0xC2 || read_be16(at) == 0xC080 ? 2 : 0;
    if ((at[0] & 0xF0) == 0xE0 && left >= 3 && is_continuation(at[1]) && is_continuation(at[2]))
        return allow_overlong || read_be16(at) >= 0xE0A0 ? 3 : 0;
    return 0;
}

/* Whether eight bytes all lie in 1..127. */
static bool is_plain_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return !((word | (word - 0x0101010101010101)) & 0x8080808080808080);
}

/* The last word overlaps the one before, so that no bytes are left over. */
static bool is_plain_text(Bytes text) {
    if (text.length < sizeof(uint64_t)) return false;
    bool is_plain = is_plain_word(text.data + text.length - sizeof(uint64_t));
    for (size_t i = 0; i + sizeof(uint64_t) < text.length; i += sizeof(uint64_t))
        is_plain &= is_plain_word(text.data + i);
    return is_plain;
}

bool check_utf8(Parser *p, Bytes text) {
    if (p->options->trusted || is_plain_text(text)) return true;
    for (size_t i = 0, step; i < text.length; i += step) {
        const uint8_t *at = text.data + i;
        step = *at && *at < 0x80 ? 1 : multibyte_length(at, text.length - i, !parser_since(p, JAVA_4));
        if (!step) return PARSER_REJECT(p, "Illegal UTF8 string in constant pool");
    }
    return true;
}

/* Any character beyond ASCII counts as a letter. */
static bool is_java_identifier(const char *start, const char *end, NameKind kind) {
    for (const char *at = start; at < end; at++) {
        const uint8_t c = (uint8_t)*at, lower = c | 0x20;
        if ((lower >= 'a' && lower <= 'z') || c == '_' || c == '$' || c >= 0x80) continue;
        if (c >= '0' && c <= '9' && at > start) continue;
        if (c != '/' || kind != NAME_OF_CLASS || (at > start && at[-1] == '/')) return false;
    }
    return end[-1] != '/' || !vm_release->refuses_trailing_slash;
}

static bool needs_identifiers(const Parser *p) { return !parser_since(p, JAVA_5) && !p->options->boot_loader; }

static bool is_name(const Parser *p, const char *start, const char *end, NameKind kind) {
    if (start == end) return false;
    if (needs_identifiers(p)) return is_java_identifier(start, end, kind);
    /* Without a branch on the byte, as descriptors are most of a class file's text. */
    enum { NEVER = 1, SLASH = 2, ANGLE = 4, TWO_SLASHES = SLASH << 8 };
    static const uint8_t kinds[256] = {
        ['.'] = NEVER, [';'] = NEVER, ['['] = NEVER, ['/'] = SLASH, ['<'] = ANGLE, ['>'] = ANGLE};
    static const unsigned refused[] = {[NAME_OF_CLASS] = NEVER | TWO_SLASHES,
                                       [NAME_OF_FIELD] = NEVER | SLASH,
                                       [NAME_OF_METHOD] = NEVER | SLASH | ANGLE};
    unsigned seen = 0, repeated = 0, previous = SLASH;
    for (const char *at = start; at < end; at++) {
        const unsigned current = kinds[(uint8_t)*at];
        seen |= current;
        repeated |= current & previous;
        previous = current;
    }
    return !((seen | (repeated | previous) << 8) & refused[kind]);
}

static bool symbol_is_name(const Parser *p, const Symbol *name, NameKind kind) {
    return is_name(p, name->text, name->text + name->length, kind);
}

/* The end of the field descriptor at `type`, or NULL if there is none. */
static const char *skip_type(const Parser *p, const char *type) {
    for (int dimensions = 0; *type == '['; type++)
        if (++dimensions > MAX_ARRAY_DIMENSIONS) return NULL;
    if (*type != TYPE_REF) return letter_is_primitive(*type) ? type + 1 : NULL;
    const char *end = strchr(type, ';');
    return end && is_name(p, type + 1, end, NAME_OF_CLASS) ? end + 1 : NULL;
}

static bool is_one_type(const Parser *p, const char *type) {
    const char *end = skip_type(p, type);
    return end && !*end;
}

static bool is_method_descriptor(const Parser *p, const Symbol *descriptor) {
    const char *type = descriptor->text;
    if (*type++ != '(') return false;
    while (type && *type != ')') type = skip_type(p, type);
    return type && (!strcmp(type, ")V") || is_one_type(p, type + 1));
}

/* The first fault that has a message of its own, or NULL. */
static const char *fault_in_types(const Parser *p, const char *descriptor) {
    const char *type = descriptor + (*descriptor == '(');
    for (const char *end; (end = skip_type(p, type));) type = end + (*end == ')');
    const size_t dimensions = strspn(type, "[");
    if (dimensions > MAX_ARRAY_DIMENSIONS) return "Array type descriptor has more than 255 dimensions";
    const bool has_bad_name = type[dimensions] == 'L' && strchr(type, ';') && !needs_identifiers(p);
    return has_bad_name ? "Class name is empty or contains illegal character in descriptor" : NULL;
}

static bool fail_descriptor(Parser *p, bool is_method, const Symbol *name, const Symbol *descriptor) {
    const char *fault = is_method == (descriptor->text[0] == '(') ? fault_in_types(p, descriptor->text) : NULL;
    if (fault) return PARSER_REJECT(p, "%s", fault);
    return parser_fail(p, "%s \"%s\" in class %s has illegal signature \"%s\"", is_method ? "Method" : "Field",
                       name->text, parser_class_name(p), descriptor->text);
}

/* HotSpot does not check the members' names in a class of the boot loader. */
static bool check_member_name(Parser *p, const Symbol *name, NameKind kind) {
    if (p->options->trusted || p->options->boot_loader || symbol_is_name(p, name, kind)) return true;
    return parser_fail(p, "Illegal %s name \"%s\" in class %s", kind == NAME_OF_FIELD ? "field" : "method", name->text,
                       parser_class_name(p));
}

bool check_class_name(Parser *p, const Symbol *name) {
    if (p->options->trusted) return true;
    const bool is_array = name->text[0] == '[';
    if (is_array ? is_one_type(p, name->text) : symbol_is_name(p, name, NAME_OF_CLASS)) return true;
    const char *fault = is_array ? fault_in_types(p, name->text) : NULL;
    return fault ? PARSER_REJECT(p, "%s", fault) : PARSER_REJECT(p, "Illegal class name \"%s\"", name->text);
}

bool check_field_name(Parser *p, const Symbol *name) { return check_member_name(p, name, NAME_OF_FIELD); }

bool check_field_name_and_type(Parser *p, const Symbol *name, const Symbol *descriptor) {
    if (p->options->trusted) return true;
    return check_field_name(p, name) &&
           (is_one_type(p, descriptor->text) || fail_descriptor(p, false, name, descriptor));
}

bool check_method_descriptor(Parser *p, const Symbol *name, const Symbol *descriptor) {
    return p->options->trusted || is_method_descriptor(p, descriptor) || fail_descriptor(p, true, name, descriptor);
}

bool check_initializer_type(Parser *p, const Symbol *name, const Symbol *descriptor) {
    if (p->options->trusted || name->text[0] != '<') return true;
    const bool takes_nothing = name == SYMBOL("<clinit>") && parser_since(p, JAVA_7);
    return (takes_nothing ? descriptor == SYMBOL("()V") : text_ends_with(descriptor->text, ")V")) ||
           fail_descriptor(p, true, name, descriptor);
}

bool check_method_name(Parser *p, const Symbol *name) {
    return name == SYMBOL("<init>") || name == SYMBOL("<clinit>") || check_member_name(p, name, NAME_OF_METHOD);
}
