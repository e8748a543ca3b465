/* ObjectMethods' call sites: a record's toString, hashCode and equals. */
#include "base/text.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/box.h"
#include "vm/jdk/invoke/concat.h"
#include "vm/jdk/invoke/site.h"

enum { ARGUMENT_CLASS, ARGUMENT_NAMES, ARGUMENT_FIRST_GETTER, MAX_COMPONENTS = 255 };

typedef struct {
    const char *names; /* Separated by semicolons. */
    int count;
    const Field *fields[MAX_COMPONENTS];
} Components;

static void emit_read(Assembler *a, uint16_t local, const Field *field) {
    asm_load(a, TYPE_REF, local);
    asm_pool_op(a, OP_getfield, asm_linked_field(a, field));
}

static void emit_to_string(Assembler *a, const Components *components) {
    ConcatParts parts = {0};
    asm_pool_op(a, OP_ldc_w, asm_linked_class(a, class_identity(a->host)));
    asm_call(a, OP_invokevirtual, "java/lang/Class", "getSimpleName", "()" STRING_TYPE);
    concat_add_value(a, &parts, STRING_TYPE);
    if (components->count == 0) concat_add_text(&parts, "[", 1);
    const char *name = components->names;
    for (int i = 0; i < components->count; i++) {
        const int length = (int)strcspn(name, ";");
        char *text = memory_format("%s%.*s=", i == 0 ? "[" : ", ", length, name);
        const Symbol *label = symbol_of_for(&a->symbols, text);
        free(text);
        name += length + 1;
        concat_add_text(&parts, label->text, label->length);
        emit_read(a, 0, components->fields[i]);
        concat_add_value(a, &parts, GET(components->fields[i]->descriptor)->text);
    }
    concat_add_text(&parts, "]", 1);
    concat_finish(a, &parts);
}

/* References are asked here, not through java.util.Objects, so that each component has a receiver profile. */
static void emit_component_hash(Assembler *a, const Field *field) {
    const JavaType type = field->type;
    emit_read(a, 0, field);
    if (type == TYPE_REF) {
        asm_op(a, OP_dup);
        const AsmBranch present = asm_branch(a, OP_ifnonnull);
        asm_op(a, OP_pop);
        asm_op(a, OP_iconst_0);
        const AsmBranch done = asm_branch(a, OP_goto);
        asm_land(a, present);
        asm_call(a, OP_invokevirtual, "java/lang/Object", "hashCode", "()I");
        asm_land(a, done);
    } else if (type == TYPE_BOOLEAN || type == TYPE_FLOAT || type_is_wide(type)) {
        asm_call(a, OP_invokestatic, box_class_name(type), "hashCode", (char[]){'(', type, ')', 'I', 0});
    }
}

static void emit_hash_code(Assembler *a, const Components *components) {
    asm_op(a, OP_iconst_0);
    for (int i = 0; i < components->count; i++) {
        asm_push_int(a, 31);
        asm_op(a, OP_imul);
        emit_component_hash(a, components->fields[i]);
        asm_op(a, OP_iadd);
    }
    asm_return(a, TYPE_INT);
}

static void emit_return_unless(Assembler *a, Opcode condition, bool result) {
    const AsmBranch onward = asm_branch(a, condition);
    asm_op(a, result ? OP_iconst_1 : OP_iconst_0);
    asm_return(a, TYPE_BOOLEAN);
    asm_land(a, onward);
}

/* Returns false unless the component is equal in the records in local 0 and `other`. */
static void emit_comparison(Assembler *a, const Field *field, uint16_t other) {
    const JavaType type = field->type;
    emit_read(a, 0, field);
    emit_read(a, other, field);
    if (type == TYPE_REF) {
        const AsmBranch same = asm_branch(a, OP_if_acmpeq);
        emit_read(a, 0, field);
        emit_return_unless(a, OP_ifnonnull, false);
        emit_read(a, 0, field);
        emit_read(a, other, field);
        asm_call(a, OP_invokevirtual, "java/lang/Object", "equals", "(" OBJECT_TYPE ")Z");
        emit_return_unless(a, OP_ifne, false);
        asm_land(a, same);
    } else if (type == TYPE_LONG) {
        asm_op(a, OP_lcmp);
        emit_return_unless(a, OP_ifeq, false);
    } else if (type == TYPE_FLOAT || type == TYPE_DOUBLE) {
        asm_call(a, OP_invokestatic, box_class_name(type), "compare", (char[]){'(', type, type, ')', 'I', 0});
        emit_return_unless(a, OP_ifeq, false);
    } else {
        emit_return_unless(a, OP_if_icmpeq, false);
    }
}

static void emit_equals(Assembler *a, const Components *components) {
    const uint16_t record_class = asm_linked_class(a, class_identity(a->host));
    asm_load(a, TYPE_REF, 0);
    asm_load(a, TYPE_REF, 1);
    emit_return_unless(a, OP_if_acmpne, true);
    asm_load(a, TYPE_REF, 1);
    asm_pool_op(a, OP_instanceof, record_class);
    emit_return_unless(a, OP_ifne, false);
    asm_load(a, TYPE_REF, 1);
    asm_pool_op(a, OP_checkcast, record_class);
    const uint16_t other = asm_store_new(a, TYPE_REF);
    /* The library compares the last component first. */
    for (int i = components->count; i-- > 0;) emit_comparison(a, components->fields[i], other);
    asm_op(a, OP_iconst_1);
    asm_return(a, TYPE_BOOLEAN);
}

static const Field *component_field(const Site *site, int component) {
    const uint16_t index = site_argument(site, ARGUMENT_FIRST_GETTER + component, POOL_METHOD_HANDLE);
    if (!index || pool_entry(site->host, index)->first != REF_GET_FIELD) return NULL;
    const Field *field = resolve_field(site->t, site->host, pool_entry(site->host, index)->second);
    return field && GET(field->owner) == class_identity(site->host) && !(field->access & ACC_STATIC) ? field : NULL;
}

/* The library splits the names, and puts them and the class's into a format or a recipe unescaped. */
static bool names_are_plain(const Site *site, const Symbol *names) {
    const char *const special = "%\1\2";
    return !strpbrk(names->text, special) && !strpbrk(class_name(site->host), special) &&
           !text_ends_with(names->text, ";");
}

static bool read_components(const Site *site, Components *components) {
    enum { MAX_NAMES_LENGTH = SYMBOL_MAX_LENGTH - sizeof ", =" };
    const uint16_t class_index = site_argument(site, ARGUMENT_CLASS, POOL_CLASS);
    const Symbol *names = site_text_argument(site, ARGUMENT_NAMES, POOL_STRING);
    if (!class_index || !names || resolve_class(site->t, site->host, class_index) != class_identity(site->host))
        return false;
    if (!names_are_plain(site, names)) return false;
    int name_count = names->length > 0;
    for (const char *at = names->text; *at; at++) name_count += *at == ';';
    components->names = names->text;
    components->count = site->bootstrap.argument_count - ARGUMENT_FIRST_GETTER;
    if (components->count != name_count || name_count > MAX_COMPONENTS || names->length > MAX_NAMES_LENGTH)
        return false;
    for (int i = 0; i < components->count; i++) {
        components->fields[i] = component_field(site, i);
        if (!components->fields[i]) return false;
    }
    return true;
}

static bool takes_record_then(const Site *site, const char *rest) {
    char *expected = memory_format("(L%s;%s", class_name(site->host), rest);
    const bool matches = strcmp(site->descriptor->text, expected) == 0;
    free(expected);
    return matches;
}

Method *record_spin(const Site *site) {
    void (*emit)(Assembler *, const Components *) = NULL;
    if (site->name == SYMBOL("toString") && takes_record_then(site, ")" STRING_TYPE)) emit = emit_to_string;
    if (site->name == SYMBOL("hashCode") && takes_record_then(site, ")I")) emit = emit_hash_code;
    if (site->name == SYMBOL("equals") && takes_record_then(site, OBJECT_TYPE ")Z")) emit = emit_equals;
    Components components;
    if (!emit || !read_components(site, &components)) return NULL;
    Assembler a = asm_start(site->t, site->host, "Record", site->index, &site->classes);
    asm_open_method(&a, ACC_STATIC, site->name->text, site->descriptor->text);
    emit(&a, &components);
    asm_close_method(&a);
    return asm_define(&a, NULL, 0);
}
