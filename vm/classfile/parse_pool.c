/* The constant pool (JVMS 4.4): read the entries, join them, then check the names and descriptors in them. */
#include "vm/classfile/parser_internal.h"

enum { SMALLEST_ENTRY = 3 };

static int first_version_with(uint8_t tag) {
    if (tag == POOL_DYNAMIC) return JAVA_11;
    return tag >= POOL_METHOD_HANDLE && tag <= POOL_INVOKE_DYNAMIC ? JAVA_7 : JAVA_1;
}

static bool read_utf8(Parser *p, PoolEntry *entry, SymbolBatch *texts) {
    const uint16_t length = reader_u2(&p->in);
    const Bytes text = {reader_take(&p->in, length), length};
    if (!parser_check_overrun(p) || !check_utf8(p, text)) return false;
    symbol_batch_add(texts, text, &entry->symbol);
    return true;
}

static bool read_entry(Parser *p, uint8_t tag, PoolEntry *entry, SymbolBatch *texts) {
    Reader *in = &p->in;
    if (!parser_since(p, first_version_with(tag)))
        return PARSER_REJECT(p, "Class file version does not support constant tag %u", tag);
    switch (tag) {
    case POOL_UTF8: return read_utf8(p, entry, texts);
    case POOL_INTEGER:
    case POOL_FLOAT: entry->bits = reader_u4(in); return true;
    case POOL_LONG:
    case POOL_DOUBLE:
        entry->bits = reader_u4(in);
        entry->low_bits = reader_u4(in);
        return true;
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE: entry->first = reader_u2(in); return true;
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD:
    case POOL_NAME_AND_TYPE:
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
    case POOL_METHOD_HANDLE:
        entry->first = tag == POOL_METHOD_HANDLE ? reader_u1(in) : reader_u2(in);
        entry->second = reader_u2(in);
        return true;
    default:
        if ((tag != TAG_MODULE && tag != TAG_PACKAGE) || !parser_since(p, JAVA_9))
            return PARSER_REJECT(p, "Unknown constant tag %u", tag);
        p->module_tag = tag; /* Which error this is depends on the access flags, which come later. */
        reader_u2(in);
        return true;
    }
}

static bool read_entries(Parser *p) {
    const uint16_t count = p->cls->pool_count = reader_u2(&p->in);
    if (!count) return PARSER_REJECT(p, "Illegal constant pool size %u", count);
    if (!parser_expect(p, count - 1u, SMALLEST_ENTRY)) return false;
    PoolTag *tags = parser_allocate(p, count, sizeof *tags);
    PoolEntry *entries = parser_allocate(p, count, sizeof *entries);
    SET(p->cls->pool_tags, tags);
    SET(p->cls->pool, entries);
    SymbolBatch texts = {.holder = p->options->symbols};
    for (unsigned i = 1; i < count; i++) {
        const uint8_t tag = reader_u1(&p->in);
        tags[i] = tag;
        if (!read_entry(p, tag, &entries[i], &texts)) return false;
        if ((tag == POOL_LONG || tag == POOL_DOUBLE) && ++i == count)
            return PARSER_REJECT(p, "Invalid constant pool entry %u", i - 1);
    }
    symbol_batch_flush(&texts);
    return parser_check_overrun(p);
}

static bool expect_tag(Parser *p, uint16_t index, PoolTag tag) {
    return parser_has(p, index, tag) || PARSER_REJECT(p, "Invalid constant pool index %u", index);
}

static bool join_method_handle(Parser *p, uint16_t index) {
    const uint16_t kind = pool_entry(p->cls, index)->first, member = pool_entry(p->cls, index)->second;
    if (kind < REF_GET_FIELD || kind > REF_INVOKE_INTERFACE)
        return PARSER_REJECT(p, "Bad method handle kind at constant pool index %u", index);
    if (!member || member >= p->cls->pool_count) return expect_tag(p, member, POOL_METHOD);
    const PoolTag tag = pool_tag(p->cls, member);
    const bool may_be_interface = (kind == REF_INVOKE_STATIC || kind == REF_INVOKE_SPECIAL) && parser_since(p, JAVA_8);
    const char *wanted = kind <= REF_PUT_STATIC         ? (tag == POOL_FIELD ? NULL : "a field")
                         : kind == REF_INVOKE_INTERFACE ? (tag == POOL_INTERFACE_METHOD ? NULL : "an interface method")
                         : tag == POOL_METHOD || (may_be_interface && tag == POOL_INTERFACE_METHOD) ? NULL
                                                                                                    : "a method";
    return !wanted || parser_fail(p, "Invalid constant pool index %u in class file %s (not %s)", member,
                                  parser_class_name(p), wanted);
}

/* Checks the indexes in an entry, and replaces one that names a text with its symbol. */
static bool join_entry(Parser *p, uint16_t index) {
    PoolEntry *entry = pool_entry(p->cls, index);
    switch (pool_tag(p->cls, index)) {
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
        if (!expect_tag(p, entry->first, POOL_UTF8)) return false;
        entry->symbol = pool_entry(p->cls, entry->first)->symbol;
        return true;
    case POOL_FIELD:
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD:
        return expect_tag(p, entry->first, POOL_CLASS) && expect_tag(p, entry->second, POOL_NAME_AND_TYPE);
    case POOL_NAME_AND_TYPE: return expect_tag(p, entry->first, POOL_UTF8) && expect_tag(p, entry->second, POOL_UTF8);
    case POOL_METHOD_HANDLE: return join_method_handle(p, index);
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
        if (entry->first >= p->bootstraps_needed) p->bootstraps_needed = entry->first + 1u;
        return expect_tag(p, entry->second, POOL_NAME_AND_TYPE);
    default: return true;
    }
}

static bool check_name_and_type(Parser *p, const PoolEntry *entry) {
    const Symbol *name = pool_symbol(p->cls, entry->first), *descriptor = pool_symbol(p->cls, entry->second);
    if (!name->length || !descriptor->length)
        return parser_fail(p, "Illegal zero length constant pool entry at %u in class %s",
                           descriptor->length ? entry->first : entry->second, parser_class_name(p));
    return descriptor->text[0] == '(' ? check_method_name(p, name) && check_method_descriptor(p, name, descriptor)
                                      : check_field_name_and_type(p, name, descriptor);
}

/* Its NameAndType is checked by itself; what is left is whether that is of the right sort. */
static bool check_member(Parser *p, uint16_t index, bool is_method) {
    const Symbol *name = pool_member_name(p->cls, index), *descriptor = pool_member_descriptor(p->cls, index);
    if (is_method != (descriptor->text[0] == '('))
        return is_method ? check_method_descriptor(p, name, descriptor)
                         : check_field_name_and_type(p, name, descriptor);
    if (is_method && !check_initializer_type(p, name, descriptor)) return false;
    return pool_tag(p->cls, index) != POOL_METHOD || name->text[0] != '<' || name == SYMBOL("<init>") ||
           PARSER_REJECT(p, "Bad method name at constant pool index %u",
                         pool_entry(p->cls, pool_entry(p->cls, index)->second)->first);
}

static bool check_method_handle(Parser *p, const PoolEntry *entry) {
    if (entry->first <= REF_PUT_STATIC || entry->first == REF_INVOKE_INTERFACE) return true;
    const bool constructs = entry->first == REF_NEW_INVOKE_SPECIAL;
    return constructs == (pool_member_name(p->cls, entry->second) == SYMBOL("<init>")) ||
           PARSER_REJECT(p, "Bad %s name at constant pool index %u", constructs ? "constructor" : "method",
                         entry->second);
}

static bool check_entry(Parser *p, uint16_t index) {
    const PoolEntry *entry = pool_entry(p->cls, index);
    switch (pool_tag(p->cls, index)) {
    case POOL_CLASS: return check_class_name(p, GET(entry->symbol));
    case POOL_NAME_AND_TYPE: return check_name_and_type(p, entry);
    case POOL_FIELD:
    case POOL_DYNAMIC: return check_member(p, index, false);
    case POOL_METHOD:
    case POOL_INTERFACE_METHOD:
    case POOL_INVOKE_DYNAMIC: return check_member(p, index, true);
    case POOL_METHOD_HANDLE: return check_method_handle(p, entry);
    case POOL_METHOD_TYPE: return check_method_descriptor(p, SYMBOL(""), GET(entry->symbol));
    default: return true;
    }
}

bool parse_pool(Parser *p) {
    if (!read_entries(p)) return false;
    if (p->module_tag) return true;
    for (uint16_t i = 1; i < p->cls->pool_count; i++)
        if (!join_entry(p, i)) return false;
    for (uint16_t i = 1; i < p->cls->pool_count && !p->options->trusted; i++)
        if (!check_entry(p, i)) return false;
    return true;
}
