/* The functions that describe a method. */
#include "hierarchy.h"
#include "vm/api/jvmti/classes.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/class_file.h"

JVMTI_CAPABILITY(can_get_line_numbers, ALWAYS);
JVMTI_CAPABILITY(can_get_bytecodes, ALWAYS);

enum { COUNT_SIZE = 2, LINE_SIZE = 4, VARIABLE_SIZE = 10 };

#define METHOD_OF(id)                              \
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);    \
    const Method *const method = jvmti_method(id); \
    JVMTI_REQUIRE(method, INVALID_METHODID)
/* `body` is NULL for an abstract method. */
#define BODY_OF(id)                                              \
    METHOD_OF(id);                                               \
    JVMTI_REQUIRE(method->kind != METHOD_NATIVE, NATIVE_METHOD); \
    __attribute__((unused)) const MethodBody *const body = GET(method->body)

JVMTI_FUNCTION(64, GetMethodName, jmethodID id, char **name, char **signature, char **generic) {
    METHOD_OF(id);
    if (name) *name = jvmti_copy_text(GET(method->name)->text);
    if (signature) *signature = jvmti_copy_text(GET(method->descriptor)->text);
    if (generic)
        *generic = jvmti_generic_signature(class_current(GET(method->owner)), method_current(method)->attributes);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(65, GetMethodDeclaringClass, jmethodID id, jclass *owner) {
    METHOD_OF(id);
    JVMTI_NOT_NULL(owner);
    *owner = jvmti_local(t, class_mirror(GET(method->owner)));
    return JVMTI_ERROR_NONE;
}

/* What the VM has added is synthetic, so that a debugger leaves it out of what it shows. */
static jint modifiers_of(const Method *method) {
    return method->access | (method->flags & METHOD_INJECTED ? ACC_SYNTHETIC : 0);
}

JVMTI_FUNCTION(66, GetMethodModifiers, jmethodID id, jint *modifiers) {
    METHOD_OF(id);
    JVMTI_NOT_NULL(modifiers);
    *modifiers = modifiers_of(method) | (method->kind == METHOD_NATIVE ? ACC_NATIVE : 0);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(76, IsMethodNative, jmethodID id, jboolean *is_native) {
    METHOD_OF(id);
    JVMTI_NOT_NULL(is_native);
    *is_native = method->kind == METHOD_NATIVE;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(77, IsMethodSynthetic, jmethodID id, jboolean *is_synthetic) {
    METHOD_OF(id);
    JVMTI_NEED(env, can_get_synthetic_attribute);
    JVMTI_NOT_NULL(is_synthetic);
    *is_synthetic = (modifiers_of(method) & ACC_SYNTHETIC) != 0;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(68, GetMaxLocals, jmethodID id, jint *count) {
    BODY_OF(id);
    JVMTI_NOT_NULL(count);
    *count = body ? body->max_locals : 0;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(69, GetArgumentsSize, jmethodID id, jint *size) {
    BODY_OF(id);
    JVMTI_NOT_NULL(size);
    *size = method->arg_slots;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(71, GetMethodLocation, jmethodID id, jlocation *start, jlocation *end) {
    BODY_OF(id);
    JVMTI_NOT_NULL(start && end);
    *start = body ? 0 : -1;
    *end = body ? body->code_length - 1 : -1;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(75, GetBytecodes, jmethodID id, jint *count, unsigned char **bytes) {
    JVMTI_CHECK(env, PHASE_START | PHASE_LIVE);
    JVMTI_NEED(env, can_get_bytecodes);
    BODY_OF(id);
    JVMTI_NOT_NULL(count && bytes);
    *count = body ? body->code_length : 0;
    *bytes = jvmti_allocate((size_t)*count);
    if (body) body_copy_code(body, *bytes);
    return JVMTI_ERROR_NONE;
}

/* Steps through the rows of all of a body's tables that have one name. */
typedef struct {
    const MethodBody *body;
    const Symbol *name;
    size_t row_size;
    Bytes attributes, rows;
} Rows;

static Rows rows_of(const MethodBody *body, const Symbol *name, size_t row_size) {
    return (Rows){body, name, row_size, .attributes = body ? attributes_all(body->attributes) : (Bytes){0}};
}

static const uint8_t *next_row(Rows *rows) {
    while (rows->rows.length < rows->row_size) {
        const Bytes table =
            rows->body ? attributes_next(body_pool(rows->body), &rows->attributes, rows->name) : (Bytes){0};
        if (!table.data) return NULL;
        rows->rows = (Bytes){table.data + COUNT_SIZE, table.length - COUNT_SIZE};
    }
    const uint8_t *row = rows->rows.data;
    rows->rows = (Bytes){row + rows->row_size, rows->rows.length - rows->row_size};
    return row;
}

JVMTI_FUNCTION(70, GetLineNumberTable, jmethodID id, jint *count, jvmtiLineNumberEntry **table) {
    JVMTI_CHECK(env, PHASE_START | PHASE_LIVE);
    JVMTI_NEED(env, can_get_line_numbers);
    BODY_OF(id);
    JVMTI_NOT_NULL(count && table);
    VEC(jvmtiLineNumberEntry) lines = {0};
    Rows rows = rows_of(body, SYMBOL("LineNumberTable"), LINE_SIZE);
    for (const uint8_t *row; (row = next_row(&rows));)
        VEC_PUSH(&lines, (jvmtiLineNumberEntry){read_be16(row), read_be16(row + 2)});
    JVMTI_REQUIRE(lines.count, ABSENT_INFORMATION);
    *count = (jint)lines.count;
    *table = JVMTI_HAND_OVER(lines);
    return JVMTI_ERROR_NONE;
}

/* JVMS 4.7.13 and 4.7.14 */
enum { VARIABLE_LENGTH = 2, VARIABLE_NAME = 4, VARIABLE_TYPE = 6, VARIABLE_SLOT = 8 };

static char *text_at(const MethodBody *body, const uint8_t *index) {
    return jvmti_copy_text(pool_symbol(body_pool(body), read_be16(index))->text);
}

static char *generic_type_of(const MethodBody *body, const uint8_t *variable) {
    Rows rows = rows_of(body, SYMBOL("LocalVariableTypeTable"), VARIABLE_SIZE);
    for (const uint8_t *row; (row = next_row(&rows));)
        if (!memcmp(row, variable, VARIABLE_TYPE) &&
            read_be16(row + VARIABLE_SLOT) == read_be16(variable + VARIABLE_SLOT))
            return text_at(body, row + VARIABLE_TYPE);
    return NULL;
}

const char *jvmti_variable_type(const MethodBody *body, uint32_t bci, uint16_t local) {
    Rows rows = rows_of(body, SYMBOL("LocalVariableTable"), VARIABLE_SIZE);
    for (const uint8_t *row; (row = next_row(&rows));)
        if (read_be16(row + VARIABLE_SLOT) == local && bci - read_be16(row) < read_be16(row + VARIABLE_LENGTH))
            return pool_symbol(body_pool(body), read_be16(row + VARIABLE_TYPE))->text;
    return NULL;
}

/* A compiler writes no table for a method that has no variables, so only the whole class tells if they are known. */
static bool names_variables(const Class *version) {
    for (int i = 0; i < version->method_count; i++) {
        const MethodBody *body = GET(class_own_methods(version)[i].body);
        if (body && attributes_find(body_pool(body), body->attributes, SYMBOL("LocalVariableTable")).data) return true;
    }
    return false;
}

JVMTI_FUNCTION(72, GetLocalVariableTable, jmethodID id, jint *count, jvmtiLocalVariableEntry **table) {
    JVMTI_CHECK(env, PHASE_LIVE);
    JVMTI_NEED(env, can_access_local_variables);
    BODY_OF(id);
    JVMTI_NOT_NULL(count && table);
    JVMTI_REQUIRE(names_variables(body ? body_pool(body) : class_current(GET(method->owner))), ABSENT_INFORMATION);
    VEC(jvmtiLocalVariableEntry) variables = {0};
    Rows rows = rows_of(body, SYMBOL("LocalVariableTable"), VARIABLE_SIZE);
    for (const uint8_t *row; (row = next_row(&rows));)
        VEC_PUSH(&variables, (jvmtiLocalVariableEntry){.start_location = read_be16(row),
                                                       .length = read_be16(row + VARIABLE_LENGTH),
                                                       .name = text_at(body, row + VARIABLE_NAME),
                                                       .signature = text_at(body, row + VARIABLE_TYPE),
                                                       .generic_signature = generic_type_of(body, row),
                                                       .slot = read_be16(row + VARIABLE_SLOT)});
    *count = (jint)variables.count;
    *table = JVMTI_HAND_OVER(variables);
    return JVMTI_ERROR_NONE;
}
