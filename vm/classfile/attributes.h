/* Reading the attributes that a RAM class keeps in class-file form. The parser has checked the structure and the pool
 * indexes of those that the JVMS requires a VM to read; annotations are unchecked. */
#pragma once
#include "base/memory.h"
#include "ram_class.h"

enum { ATTRIBUTE_HEADER_SIZE = 6, LINE_ROW_SIZE = 4, VARIABLE_ROW_SIZE = 10 };

/* The body of the first attribute called `name` in a table of `cls` or of a member. Its data is NULL if absent. */
Bytes attributes_find(const Class *cls, AttributesLink attributes, const Symbol *name);
/* The same for a run of attributes inside another, such as a record component's. */
Bytes attributes_find_in(const Class *cls, Bytes attributes, const Symbol *name);
/* For a table that may have several of one name: `rest` starts as attributes_all, and is advanced past the one that is
 * given. A NULL `name` stands for any. */
Bytes attributes_all(AttributesLink attributes);
Bytes attributes_next(const Class *cls, Bytes *rest, const Symbol *name);

/* One record_component_info (JVMS 4.7.30). `cursor` starts after the count in the Record attribute. */
typedef struct {
    const Symbol *name, *descriptor;
    Bytes attributes;
} RecordComponent;
RecordComponent attributes_next_component(const Class *cls, const uint8_t **cursor);

/* NULL if the class does not name it. */
const Symbol *attributes_source_file(const Class *cls);
/* The source line of a bytecode index, or -1. */
int attributes_line_number(const MethodBody *body, uint32_t bci);

/* Steps through the rows of all of a body's LocalVariableTables, or of all its LocalVariableTypeTables: it may have
 * several of each (JVMS 4.7.13, 4.7.14). */
typedef struct {
    const Class *pool;
    const Symbol *table_name;
    Bytes attributes, rows;
    uint16_t start, length, slot; /* These and the next two describe the current row. */
    const Symbol *name, *type;
} VariableIter;
VariableIter variable_iter(const Class *pool, const MethodBody *body, const Symbol *table_name);
bool variable_next(VariableIter *iter);

typedef struct {
    uint16_t handle_index, argument_count;
    const uint8_t *arguments; /* Big-endian pool indexes. */
} BootstrapMethod;
BootstrapMethod attributes_bootstrap_method(const Class *cls, uint16_t index);
static inline uint16_t bootstrap_argument(BootstrapMethod bootstrap, int position) {
    return read_be16(bootstrap.arguments + 2 * (size_t)position);
}
