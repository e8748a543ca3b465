#include "vm/classfile/attributes.h"

Bytes attributes_all(AttributesLink attributes) {
    const Attributes *table = GET(attributes);
    return table ? (Bytes){table->data, table->length} : (Bytes){0};
}

Bytes attributes_next(const Class *cls, Bytes *rest, const Symbol *name) {
    while (rest->length >= ATTRIBUTE_HEADER_SIZE) {
        const uint16_t name_index = read_be16(rest->data);
        const Bytes body = {rest->data + ATTRIBUTE_HEADER_SIZE, read_be32(rest->data + 2)};
        *rest = (Bytes){body.data + body.length, rest->length - ATTRIBUTE_HEADER_SIZE - body.length};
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
        for (size_t at = 2; at + LINE_ROW_SIZE <= table.length; at += LINE_ROW_SIZE) {
            const uint32_t start = read_be16(table.data + at);
            if (start > bci || start < best_start) continue;
            line = read_be16(table.data + at + 2);
            if (start == bci) return line;
            best_start = start;
        }
    }
    return line;
}

VariableIter variable_iter(const Class *pool, const MethodBody *body, const Symbol *table_name) {
    return (VariableIter){.pool = pool, .table_name = table_name, .attributes = attributes_all(body->attributes)};
}

bool variable_next(VariableIter *iter) {
    while (!iter->rows.length) {
        const Bytes table = attributes_next(iter->pool, &iter->attributes, iter->table_name);
        if (!table.data) return false;
        iter->rows = (Bytes){table.data + 2, table.length - 2};
    }
    const uint8_t *row = iter->rows.data;
    iter->rows = (Bytes){row + VARIABLE_ROW_SIZE, iter->rows.length - VARIABLE_ROW_SIZE};
    iter->start = read_be16(row);
    iter->length = read_be16(row + 2);
    iter->name = pool_symbol(iter->pool, read_be16(row + 4));
    iter->type = pool_symbol(iter->pool, read_be16(row + 6));
    iter->slot = read_be16(row + 8);
    return true;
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
    for (int count = read_be16(header + 4); count > 0; count--)
        end += ATTRIBUTE_HEADER_SIZE + (size_t)read_be32(end + 2);
    *cursor = end;
    return (RecordComponent){
        pool_symbol(cls, read_be16(header)), pool_symbol(cls, read_be16(header + 2)), {attributes, end - attributes}};
}
