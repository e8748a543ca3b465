#include "vm/classfile/attributes.h"

enum { HEADER_SIZE = 6 };

Bytes attributes_all(AttributesLink attributes) {
    const Attributes *table = GET(attributes);
    return table ? (Bytes){table->data, table->length} : (Bytes){0};
}

Bytes attributes_next(const Class *cls, Bytes *rest, const Symbol *name) {
    while (rest->length >= HEADER_SIZE) {
        const uint16_t name_index = read_be16(rest->data);
        const Bytes body = {rest->data + HEADER_SIZE, read_be32(rest->data + 2)};
        *rest = (Bytes){body.data + body.length, rest->length - HEADER_SIZE - body.length};
        if (!name || pool_symbol(cls, name_index) == name) return body;
    }
    return (Bytes){0};
}

Bytes attributes_find_in(const Class *cls, Bytes attributes, const Symbol *name) {
    return attributes_next(cls, &attributes, name);
}

Bytes attributes_find(const Class *cls, AttributesLink attributes, const Symbol *name) {
    return attributes_find_in(cls, attributes_all(attributes), name);
}

/* A method may have several tables, in any order (JVMS 4.7.12). */
int attributes_line_number(const MethodBody *body, uint32_t bci) {
    int line = -1;
    uint32_t best_start = 0;
    Bytes rest = attributes_all(body->attributes), table;
    while ((table = attributes_next(body_pool(body), &rest, SYMBOL("LineNumberTable"))).data) {
        for (size_t at = 2; at + 4 <= table.length; at += 4) {
            const uint32_t start = read_be16(table.data + at);
            if (start > bci || start < best_start) continue;
            line = read_be16(table.data + at + 2);
            if (start == bci) return line;
            best_start = start;
        }
    }
    return line;
}

const Symbol *attributes_source_file(const Class *cls) {
    const Bytes body = attributes_find(cls, cls->attributes, SYMBOL("SourceFile"));
    return body.data ? pool_symbol(cls, read_be16(body.data)) : NULL;
}

BootstrapMethod attributes_bootstrap_method(const Class *cls, uint16_t index) {
    const Bytes table = attributes_find(cls, cls->attributes, SYMBOL("BootstrapMethods"));
    ASSERT(table.data, "%s has no bootstrap methods", class_name(cls));
    const uint8_t *entry = table.data + 2;
    for (; index; index--) entry += 4 + 2 * read_be16(entry + 2);
    return (BootstrapMethod){read_be16(entry), read_be16(entry + 2), entry + 4};
}

RecordComponent attributes_next_component(const Class *cls, const uint8_t **cursor) {
    const uint8_t *header = *cursor, *attributes = header + 6, *end = attributes;
    for (int count = read_be16(header + 4); count > 0; count--) end += HEADER_SIZE + (size_t)read_be32(end + 2);
    *cursor = end;
    return (RecordComponent){
        pool_symbol(cls, read_be16(header)), pool_symbol(cls, read_be16(header + 2)), {attributes, end - attributes}};
}
