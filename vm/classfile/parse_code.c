/* The Code attribute and its debugging tables (JVMS 4.7.3, 4.7.12 to 4.7.14). */
#include "bytecode.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/parser_internal.h"

enum { HANDLER_SIZE = 8 };

/* Bad code is a VerifyError when the class is linked, not a ClassFormatError now. Until then it must decode. */
static bool blank_malformed_code(Parser *p, uint8_t *code, uint32_t bci) {
    if (p->options->trusted)
        return PARSER_REJECT(p, "Illegal instruction at offset %u of %s", bci, GET(p->method->name)->text);
    memset(code + bci, OP_nop, p->body->code_length - bci);
    p->method->flags |= METHOD_MALFORMED;
    return true;
}

static bool number_call_sites(Parser *p, uint8_t *code) {
    const uint32_t length = p->body->code_length;
    for (uint32_t bci = 0, end; bci < length; bci = end) {
        end = insn_checked_end(code, length, bci);
        if (!end) return blank_malformed_code(p, code, bci);
        if (code[bci] != OP_invokedynamic) continue;
        if (read_be16(code + end - 2)) return blank_malformed_code(p, code, bci);
        if (p->cls->call_site_count == UINT16_MAX) return PARSER_REJECT(p, "Too many invokedynamic instructions");
        const uint16_t site = p->cls->call_site_count++;
        code[end - 2] = (uint8_t)(site >> 8);
        code[end - 1] = (uint8_t)site;
    }
    return true;
}

static bool parse_instructions(Parser *p, uint16_t max_stack, uint16_t max_locals) {
    const uint32_t length = reader_u4(&p->in);
    if (!length || length > UINT16_MAX) return PARSER_REJECT(p, "Invalid method Code length %u", length);
    if (!parser_expect(p, length, 1)) return false;
    p->body = parser_allocate(p, sizeof *p->body + length, 1);
    *p->body = (MethodBody){.code_length = (uint16_t)length, .max_stack = max_stack, .max_locals = max_locals};
    SET(p->method->body, p->body);
    uint8_t *code = memcpy(p->body->code, reader_take(&p->in, length), length);
    return (p->options->trusted && !memchr(code, OP_invokedynamic, length)) || number_call_sites(p, code);
}

static bool parse_handlers(Parser *p) {
    MethodBody *body = p->body;
    body->handler_count = reader_u2(&p->in);
    if (!parser_expect(p, body->handler_count, HANDLER_SIZE)) return false;
    ExceptionHandler *handlers = parser_allocate(p, body->handler_count, sizeof *handlers);
    SET(body->handlers, handlers);
    for (int i = 0; i < body->handler_count; i++) {
        const uint8_t *at = reader_take(&p->in, HANDLER_SIZE);
        const ExceptionHandler entry = {read_be16(at), read_be16(at + 2), read_be16(at + 4), read_be16(at + 6)};
        if (entry.start >= entry.end || entry.end > body->code_length)
            return PARSER_REJECT(p, "Illegal exception table range");
        if (entry.handler >= body->code_length) return PARSER_REJECT(p, "Illegal exception table handler");
        if (entry.catch_type && !parser_has(p, entry.catch_type, POOL_CLASS))
            return PARSER_REJECT(p, "Catch type in exception table has bad constant type");
        handlers[i] = entry;
    }
    return true;
}

static const char *variable_name(const Parser *p, const UniqueKey *key) {
    return pool_symbol(p->cls, (uint16_t)key->low)->text;
}

static bool check_variables_agree(Parser *p) {
    if (!p->variables.count) return true;
    const UniqueKey *twice = unique_keys_duplicate(&p->variables);
    if (twice && parser_since(p, JAVA_5))
        return PARSER_REJECT(p, "Duplicated LocalVariableTable attribute entry for '%s'", variable_name(p, twice));
    for (size_t i = 0; i < p->generic_variables.count; i++) {
        const UniqueKey *key = &p->generic_variables.items[i];
        if (!unique_keys_contain(&p->variables, key))
            return parser_fail(p, "LVTT entry for '%s' in class file %s does not match any LVT entry",
                               variable_name(p, key), parser_class_name(p));
    }
    twice = unique_keys_duplicate(&p->generic_variables);
    return !twice ||
           PARSER_REJECT(p, "Duplicated LocalVariableTypeTable attribute entry for '%s'", variable_name(p, twice));
}

bool parse_code(Parser *p) {
    Method *method = p->method;
    if (method->kind != METHOD_BYTECODE) return PARSER_REJECT(p, "Code attribute in native or abstract methods");
    const uint16_t max_stack = reader_u2(&p->in), max_locals = reader_u2(&p->in);
    if (method->arg_slots > max_locals) return PARSER_REJECT(p, "Arguments can't fit into locals");
    p->variables.count = p->generic_variables.count = 0;
    return parse_instructions(p, max_stack, max_locals) && parse_handlers(p) &&
           parse_attributes(p, IN_CODE, &p->body->attributes) && check_variables_agree(p);
}

bool parse_line_numbers(Parser *p) {
    const uint16_t count = reader_u2(&p->in);
    if (!attribute_has_length(p, 2 + (size_t)count * LINE_ROW_SIZE)) return false;
    const uint8_t *lines = reader_take(&p->in, (size_t)count * LINE_ROW_SIZE);
    for (size_t i = 0; lines && !p->options->trusted && i < count; i++)
        if (read_be16(lines + i * LINE_ROW_SIZE) >= p->body->code_length)
            return PARSER_REJECT(p, "Invalid pc in LineNumberTable");
    return true;
}

static bool parse_variable(Parser *p, bool is_generic) {
    const char *table = is_generic ? "LocalVariableTypeTable" : "LocalVariableTable";
    const uint32_t start = reader_u2(&p->in), length = reader_u2(&p->in);
    if (start >= p->body->code_length) return PARSER_REJECT(p, "Invalid start_pc %u in %s", start, table);
    if (start + length > p->body->code_length) return PARSER_REJECT(p, "Invalid length %u in %s", length, table);
    const uint16_t name_index = PARSER_READ_INDEX(p, POOL_UTF8, "Name index %u in %s has bad constant type", table);
    if (!name_index) return false;
    const Symbol *type = PARSER_READ_SYMBOL(p, POOL_UTF8, "Signature index %u in %s has bad constant type", table);
    if (!type) return false;
    const Symbol *name = pool_symbol(p->cls, name_index);
    if (!(is_generic ? check_field_name(p, name) : check_field_name_and_type(p, name, type))) return false;
    const uint32_t slot = reader_u2(&p->in);
    if (slot + (!is_generic && type_is_wide(type_of_letter(type->text[0]))) >= p->body->max_locals)
        return PARSER_REJECT(p, "Invalid index %u in %s", slot, table);
    UniqueKeys *keys = is_generic ? &p->generic_variables : &p->variables;
    VEC_PUSH(keys, (UniqueKey){start << 16 | length, slot << 16 | name_index});
    return true;
}

static bool parse_variables(Parser *p, bool is_generic) {
    const uint16_t count = reader_u2(&p->in);
    if (!attribute_has_length(p, 2 + (size_t)count * VARIABLE_ROW_SIZE)) return false;
    if (p->options->trusted) reader_take(&p->in, (size_t)count * VARIABLE_ROW_SIZE);
    for (int i = 0; !p->options->trusted && i < count; i++)
        if (!parse_variable(p, is_generic)) return false;
    return true;
}

bool parse_local_variables(Parser *p) { return parse_variables(p, false); }
bool parse_local_variable_types(Parser *p) { return parse_variables(p, true); }
