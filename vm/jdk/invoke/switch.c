/* SwitchBootstraps' call sites. Each takes a value and a label's index to start from, and gives the index of the first
 * label that matches: -1 for null, and the number of labels for none. */
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/jdk/invoke/site.h"

enum { SELECTOR, RESTART }; /* Locals. */
enum { MAX_LABELS = 256 };

/* A type, a constant of an enum (both members), a string or an int (neither). */
typedef struct {
    const Class *type;
    const Symbol *text;
    int32_t number;
} Label;

typedef bool LabelReader(const Site *site, int position, Label *label);

static bool is_enum(const Class *cls) {
    return cls && cls->access & ACC_ENUM && cls->super.offset && GET(GET(cls->super)->name) == SYMBOL("java/lang/Enum");
}

/* Whether the argument is a dynamic constant that calls `owner`.of with `count` arguments, as javac describes an enum
 * constant. Those arguments follow the handle in `constant`. */
static bool is_made_by(const Site *site, int position, const char *owner, int count, Site *constant) {
    const uint16_t index = site_argument(site, position, POOL_DYNAMIC);
    if (!index) return false;
    *constant = site_at(site->t, site->host, index);
    const uint16_t factory = site_argument(constant, 0, POOL_METHOD_HANDLE);
    return factory && constant->bootstrap.argument_count == 1 + count &&
           handle_names_static(site->host, constant->bootstrap.handle_index, "java/lang/invoke/ConstantBootstraps",
                               "invoke") &&
           handle_names_static(site->host, factory, owner, "of");
}

static const Class *load_by_binary_name(const Site *site, const Symbol *dotted) {
    if (strpbrk(dotted->text, "/[;")) return NULL;
    char *name = memory_format("%s", dotted->text);
    for (char *dot = name; (dot = strchr(dot, '.'));) *dot = '/';
    LOCAL_SYMBOLS(held);
    Class *cls = class_load(site->t, GET(site->host->loader), symbol_of_for(&held, name));
    free(name);
    return site_check_class(site->t, site->host, cls);
}

static bool read_enum_description(const Site *site, int position, Label *label) {
    Site constant, type;
    if (!is_made_by(site, position, "java/lang/Enum$EnumDesc", 2, &constant) ||
        !is_made_by(&constant, 1, "java/lang/constant/ClassDesc", 1, &type))
        return false;
    const Symbol *type_name = site_text_argument(&type, 1, POOL_STRING);
    label->text = site_text_argument(&constant, 2, POOL_STRING);
    label->type = type_name && label->text ? load_by_binary_name(site, type_name) : NULL;
    return is_enum(label->type);
}

static const Class *read_class(const Site *site, int position) {
    const uint16_t index = site_argument(site, position, POOL_CLASS);
    return index ? resolve_class(site->t, site->host, index) : NULL;
}

static bool read_type_label(const Site *site, int position, Label *label) {
    const uint16_t number = site_argument(site, position, POOL_INTEGER);
    *label = (Label){read_class(site, position), site_text_argument(site, position, POOL_STRING),
                     number ? (int32_t)pool_entry(site->host, number)->bits : 0};
    return label->type || label->text || number || read_enum_description(site, position, label);
}

static bool read_enum_label(const Site *site, int position, Label *label) {
    *label = (Label){.type = class_load_descriptor(site->t, GET(site->host->loader), site->descriptor->text + 1),
                     .text = site_text_argument(site, position, POOL_STRING)};
    return is_enum(label->type) && (label->text || read_class(site, position) == label->type);
}

/* Branches if the value is no instance. */
static AsmBranch emit_type_test(Assembler *a, uint16_t type) {
    asm_load(a, TYPE_REF, SELECTOR);
    asm_pool_op(a, OP_instanceof, type);
    return asm_branch(a, OP_ifeq);
}

static void emit_selector_as(Assembler *a, uint16_t type, const char *getter, const char *descriptor) {
    asm_load(a, TYPE_REF, SELECTOR);
    asm_pool_op(a, OP_checkcast, type);
    asm_invoke(a, OP_invokevirtual, asm_method(a, type, getter, descriptor));
}

static void emit_return(Assembler *a, int index) {
    asm_push_int(a, (int16_t)index);
    asm_return(a, TYPE_INT);
}

static void emit_number_case(Assembler *a, const char *box, const char *getter, const char *descriptor, int32_t number,
                             int index) {
    const AsmBranch other_type = emit_type_test(a, asm_class(a, box));
    emit_selector_as(a, asm_class(a, box), getter, descriptor);
    asm_op(a, OP_i2l);
    asm_push_long(a, number);
    asm_op(a, OP_lcmp);
    const AsmBranch other_number = asm_branch(a, OP_ifne);
    emit_return(a, index);
    asm_land(a, other_type);
    asm_land(a, other_number);
}

static void emit_text_case(Assembler *a, const Label *label, int index) {
    asm_push_string(a, label->text->text, label->text->length);
    if (label->type)
        emit_selector_as(a, asm_class(a, "java/lang/Enum"), "name", "()" STRING_TYPE);
    else
        asm_load(a, TYPE_REF, SELECTOR);
    asm_call(a, OP_invokevirtual, "java/lang/String", "equals", "(" OBJECT_TYPE ")Z");
    const AsmBranch other_text = asm_branch(a, OP_ifeq);
    emit_return(a, index);
    asm_land(a, other_text);
}

static void emit_case(Assembler *a, const Label *label, int index) {
    asm_load(a, TYPE_INT, RESTART);
    asm_push_int(a, (int16_t)index);
    const AsmBranch passed = asm_branch(a, OP_if_icmpgt);
    const AsmBranch other_type = label->type ? emit_type_test(a, asm_linked_class(a, label->type)) : passed;
    if (label->text) {
        emit_text_case(a, label, index);
    } else if (label->type) {
        emit_return(a, index);
    } else {
        emit_number_case(a, "java/lang/Number", "intValue", "()I", label->number, index);
        emit_number_case(a, "java/lang/Character", "charValue", "()C", label->number, index);
    }
    asm_land(a, other_type);
    asm_land(a, passed);
}

static void emit_preconditions(Assembler *a, int count) {
    asm_load(a, TYPE_INT, RESTART);
    const AsmBranch from_start = asm_branch(a, OP_ifeq);
    asm_load(a, TYPE_INT, RESTART);
    asm_push_int(a, (int16_t)(count + 1));
    const uint16_t objects = asm_linked_class(a, loader_find(loader_boot(), SYMBOL("java/util/Objects")));
    asm_invoke(a, OP_invokestatic, asm_method(a, objects, "checkIndex", "(II)I"));
    asm_discard(a, TYPE_INT);
    asm_land(a, from_start);
    asm_load(a, TYPE_REF, SELECTOR);
    const AsmBranch present = asm_branch(a, OP_ifnonnull);
    emit_return(a, -1);
    asm_land(a, present);
}

static Method *spin(const Site *site, LabelReader *read_label) {
    const char *selector = site->descriptor->text + 1;
    const int count = site->bootstrap.argument_count;
    if (type_of_letter(*selector) != TYPE_REF || strcmp(descriptor_skip(selector), "I)I") != 0 || count == 0 ||
        count > MAX_LABELS)
        return NULL;
    Label labels[count];
    for (int i = 0; i < count; i++)
        if (!read_label(site, i, &labels[i])) return NULL;
    Assembler a = asm_start(site->t, site->host, "TypeSwitch", site->index, &site->classes);
    asm_open_method(&a, ACC_STATIC, "typeSwitch", site->descriptor->text);
    emit_preconditions(&a, count);
    for (int i = 0; i < count; i++) emit_case(&a, &labels[i], i);
    emit_return(&a, count);
    asm_close_method(&a);
    return asm_define(&a, NULL, 0);
}

Method *switch_spin_on_types(const Site *site) { return spin(site, read_type_label); }

/* As a preview in JDK 17, the bootstrap initializes the enum. */
Method *switch_spin_on_enum(const Site *site) {
    return site->host->major_version > JAVA_17 ? spin(site, read_enum_label) : NULL;
}
