/* LambdaMetafactory's call sites. The class has the members that the library would give it, and a hidden factory
 * method for the site to call. */
#include "hierarchy.h"
#include "options.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/invoke/adapt.h"
#include "vm/jdk/invoke/invoke.h"
#include "vm/jdk/invoke/member_name.h"
#include "vm/options/release.h"
#include <stdio.h>

enum { ARGUMENT_ERASED_TYPE, ARGUMENT_IMPLEMENTATION, ARGUMENT_DYNAMIC_TYPE, PLAIN_ARGUMENT_COUNT };
enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4 };
enum { MAX_EXTRAS = 16, MAX_SLOTS = 250 };

typedef struct {
    const Site *site;
    const Symbol *dynamic_type;
    const Symbol *erased_types[1 + MAX_EXTRAS]; /* Of the interface method, then of its bridges. */
    Class *interfaces[2 + MAX_EXTRAS];          /* The functional one, the markers, and Serializable. */
    int erased_count, interface_count;
    bool serializable;
    HandleKind kind;
    Class *named; /* The class through which the handle names the implementation. */
    Method *implementation;
    char *handle_type; /* The implementation's descriptor, with its receiver and what a constructor makes. */
} Lambda;

static bool has_receiver(const Lambda *lambda) {
    return lambda->kind != REF_INVOKE_STATIC && lambda->kind != REF_NEW_INVOKE_SPECIAL;
}

static bool add_interface(Lambda *lambda, Class *interface) {
    if (!interface || !class_is_interface(interface)) return false;
    if (attributes_find(interface, interface->attributes, SYMBOL("PermittedSubclasses")).data) return false;
    for (int i = 0; i < lambda->interface_count; i++)
        if (lambda->interfaces[i] == interface) return true;
    lambda->interfaces[lambda->interface_count++] = interface;
    return true;
}

static bool add_erased_type(Lambda *lambda, int position) {
    const Symbol *type = site_text_argument(lambda->site, position, POOL_METHOD_TYPE);
    for (int i = 0; i < lambda->erased_count; i++)
        if (lambda->erased_types[i] == type) return false;
    lambda->erased_types[lambda->erased_count++] = type;
    /* A method of Object's may be final, or a finalizer. */
    const Class *object = loader_find(loader_boot(), SYMBOL("java/lang/Object"));
    return type && parameter_slots(type->text) <= MAX_SLOTS && !class_declared_method(object, lambda->site->name, type);
}

static bool add_marker(Lambda *lambda, int position) {
    const Site *site = lambda->site;
    const uint16_t index = site_argument(site, position, POOL_CLASS);
    return index && add_interface(lambda, resolve_class(site->t, site->host, index));
}

/* Reads a count at `*position`, and adds that many arguments after it. */
static bool read_extras(Lambda *lambda, int *position, bool (*add)(Lambda *, int)) {
    const uint16_t index = site_argument(lambda->site, (*position)++, POOL_INTEGER);
    if (!index) return false;
    const uint32_t count = pool_entry(lambda->site->host, index)->bits;
    if (count > MAX_EXTRAS) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!add(lambda, (*position)++)) return false;
    return true;
}

static bool extends_serializable(const Lambda *lambda) {
    const Class *serializable = class_load(NULL, loader_boot(), SYMBOL("java/io/Serializable"));
    for (int i = 0; i < lambda->interface_count; i++)
        if (class_is_subtype(lambda->interfaces[i], serializable)) return true;
    return false;
}

static bool read_flags(Lambda *lambda) {
    const Site *site = lambda->site;
    int position = PLAIN_ARGUMENT_COUNT;
    const uint16_t index = site_argument(site, position++, POOL_INTEGER);
    if (!index) return false;
    const uint32_t flags = pool_entry(site->host, index)->bits;
    if (flags & FLAG_MARKERS && !read_extras(lambda, &position, add_marker)) return false;
    if (flags & FLAG_BRIDGES && !read_extras(lambda, &position, add_erased_type)) return false;
    lambda->serializable = flags & FLAG_SERIALIZABLE;
    if (lambda->serializable && !extends_serializable(lambda))
        add_interface(lambda, class_load(NULL, loader_boot(), SYMBOL("java/io/Serializable")));
    return position == site->bootstrap.argument_count;
}

/* Whether a plain invoke instruction in another class does what the handle would. */
static bool can_call_directly(const Lambda *lambda) {
    const Method *method = lambda->implementation;
    const Class *owner = GET(method->owner), *host = class_identity(lambda->site->host);
    if (method_is_linker(method) || owner->flags & CLASS_VM_MADE || class_is_array(lambda->named)) return false;
    if (method->access & ACC_PROTECTED && !class_same_package(host, owner)) return false;
    if (lambda->kind == REF_INVOKE_SPECIAL && !(owner == host && method->access & ACC_PRIVATE)) return false;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL && owner != lambda->named) return false;
    return (lambda->kind == REF_INVOKE_STATIC) == !!(method->access & ACC_STATIC);
}

static bool read_implementation(Lambda *lambda) {
    const Site *site = lambda->site;
    const uint16_t index = site_argument(site, ARGUMENT_IMPLEMENTATION, POOL_METHOD_HANDLE);
    if (!index) return false;
    const uint16_t member = pool_entry(site->host, index)->second;
    lambda->kind = pool_entry(site->host, index)->first;
    if (lambda->kind < REF_INVOKE_VIRTUAL) return false;
    lambda->named = resolve_class(site->t, site->host, pool_entry(site->host, member)->first);
    lambda->implementation = lambda->named ? resolve_method(site->t, site->host, member) : NULL;
    if (!lambda->implementation || !can_call_directly(lambda)) return false;

    const Symbol *descriptor = GET(lambda->implementation->descriptor);
    const char *owner = class_name(lambda->named);
    if (has_receiver(lambda))
        lambda->handle_type = memory_format("(L%s;%s", owner, descriptor->text + 1);
    else if (lambda->kind == REF_NEW_INVOKE_SPECIAL)
        lambda->handle_type = memory_format("%.*sL%s;", descriptor->length - 1, descriptor->text, owner);
    else
        lambda->handle_type = memory_format("%s", descriptor->text);
    return parameter_slots(lambda->handle_type) <= MAX_SLOTS;
}

/* Whether the interface's method could clash with one that the class has for itself. */
static bool is_reserved(const Symbol *name) {
    return name->text[0] == '<' || name == SYMBOL("get$Lambda") || name == SYMBOL("writeReplace") ||
           name == SYMBOL("writeObject") || name == SYMBOL("readObject");
}

static bool read_plain_arguments(Lambda *lambda) {
    const Site *site = lambda->site;
    lambda->dynamic_type = site_text_argument(site, ARGUMENT_DYNAMIC_TYPE, POOL_METHOD_TYPE);
    if (!lambda->dynamic_type || !add_erased_type(lambda, ARGUMENT_ERASED_TYPE)) return false;
    if (is_reserved(site->name) || parameter_slots(site->descriptor->text) > MAX_SLOTS) return false;
    return add_interface(lambda, site_resolve_type(site->t, site->host, descriptor_return_type(site->descriptor))) &&
           read_implementation(lambda);
}

/* Whether the captured values, then the dynamic type, suit the implementation. */
static bool implementation_fits(const Lambda *lambda) {
    const Site *site = lambda->site;
    const char *receiver = has_receiver(lambda) ? lambda->handle_type + 1 : NULL;
    const char *wanted = lambda->handle_type + 1;
    for (const char *type = site->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        if (!(wanted == receiver ? adapt_is_subtype(site, type, wanted) : type_equals(type, wanted))) return false;
        wanted = descriptor_skip(wanted);
    }
    for (const char *type = lambda->dynamic_type->text + 1; *type != ')'; type = descriptor_skip(type)) {
        if (*wanted == ')' || !(wanted == receiver ? adapt_is_subtype : adapt_allows)(site, type, wanted)) return false;
        wanted = descriptor_skip(wanted);
    }
    return *wanted == ')' && adapt_allows_result(site, wanted + 1, descriptor_return_type(lambda->dynamic_type));
}

static bool erased_type_fits(const Lambda *lambda, const Symbol *erased_type) {
    const char *dynamic = lambda->dynamic_type->text + 1, *erased = erased_type->text + 1;
    for (; *dynamic != ')' && *erased != ')'; dynamic = descriptor_skip(dynamic), erased = descriptor_skip(erased))
        if (!adapt_is_subtype(lambda->site, dynamic, erased)) return false;
    if (*dynamic != *erased) return false;
    /* A result is converted straight to the erased type, so that must be what the dynamic type widens to unboxed. */
    return adapt_is_subtype(lambda->site, dynamic + 1, erased + 1);
}

static bool types_fit(const Lambda *lambda) {
    for (int i = 0; i < lambda->erased_count; i++)
        if (!erased_type_fits(lambda, lambda->erased_types[i])) return false;
    return implementation_fits(lambda);
}

/* The fields that hold the captured values. */
typedef struct {
    int count;
    struct {
        uint16_t index;
        JavaType type;
    } fields[MAX_SLOTS];
} Captures;

static void declare_captures(Assembler *a, const Site *site, Captures *captures) {
    captures->count = 0;
    for (const char *type = site->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        char name[16];
        snprintf(name, sizeof name, "arg$%d", captures->count + 1);
        captures->fields[captures->count].index = asm_declare_field(a, ACC_PRIVATE | ACC_FINAL, name, type);
        captures->fields[captures->count++].type = type_of_letter(*type);
    }
}

static void emit_read_capture(Assembler *a, const Captures *captures, int which) {
    asm_load(a, TYPE_REF, 0);
    asm_pool_op(a, OP_getfield, captures->fields[which].index);
}

static void emit_new(Assembler *a, uint16_t class_index) {
    asm_pool_op(a, OP_new, class_index);
    asm_op(a, OP_dup);
}

static void emit_factory(Assembler *a, const Site *site, const char *constructor_type) {
    asm_open_method(a, ACC_PRIVATE | ACC_STATIC, "get$Lambda", site->descriptor->text);
    if (a->field_count == 0) { /* invoke_prepare_class fills it. */
        asm_pool_op(a, OP_getstatic, asm_declare_field(a, ACC_PRIVATE | ACC_STATIC | ACC_FINAL, "sole", OBJECT_TYPE));
    } else {
        emit_new(a, a->this_index);
        asm_load_parameters(a, constructor_type, 0);
        asm_invoke(a, OP_invokespecial, asm_method(a, a->this_index, "<init>", constructor_type));
    }
    asm_return(a, TYPE_REF);
    asm_close_method(a);
}

static void emit_constructor(Assembler *a, const Captures *captures, const char *constructor_type) {
    asm_open_method(a, ACC_PRIVATE, "<init>", constructor_type);
    uint16_t local = 1;
    for (int i = 0; i < captures->count; i++) {
        asm_load(a, TYPE_REF, 0);
        local = asm_load(a, captures->fields[i].type, local);
        asm_pool_op(a, OP_putfield, captures->fields[i].index);
    }
    asm_return(a, TYPE_VOID);
    asm_close_method(a);
}

static Opcode implementation_opcode(const Lambda *lambda) {
    if (lambda->kind == REF_INVOKE_STATIC) return OP_invokestatic;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) return OP_invokespecial;
    return class_is_interface(lambda->named) ? OP_invokeinterface : OP_invokevirtual;
}

static void emit_forwarder(Assembler *a, const Lambda *lambda, const Captures *captures, const Symbol *erased_type) {
    const bool is_bridge = vm_release->lambdas_mark_bridges && erased_type != lambda->erased_types[0];
    asm_open_method(a, ACC_PUBLIC | (is_bridge ? ACC_BRIDGE : 0), lambda->site->name->text, erased_type->text);
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) emit_new(a, asm_linked_class(a, lambda->named));
    const char *wanted = lambda->handle_type + 1, *erased = erased_type->text + 1;
    for (int i = 0; i < captures->count; i++, wanted = descriptor_skip(wanted)) emit_read_capture(a, captures, i);
    uint16_t local = 1;
    for (const char *dynamic = lambda->dynamic_type->text + 1; *dynamic != ')'; dynamic = descriptor_skip(dynamic)) {
        local = asm_load(a, type_of_letter(*erased), local);
        adapt_emit_cast(a, erased, dynamic);
        adapt_emit(a, dynamic, wanted);
        erased = descriptor_skip(erased);
        wanted = descriptor_skip(wanted);
    }
    asm_invoke(a, implementation_opcode(lambda), asm_linked_method(a, lambda->named, lambda->implementation));
    adapt_emit(a, wanted + 1, erased + 1);
    if (type_of_letter(wanted[1]) == TYPE_REF) adapt_emit_cast(a, wanted + 1, erased + 1);
    asm_return(a, type_of_letter(erased[1]));
    asm_close_method(a);
}

static void emit_push_symbol(Assembler *a, const Symbol *symbol) { asm_push_string(a, symbol->text, symbol->length); }

static void emit_captures_array(Assembler *a, const Captures *captures) {
    asm_push_int(a, (int16_t)captures->count);
    asm_pool_op(a, OP_anewarray, asm_class(a, "java/lang/Object"));
    for (int i = 0; i < captures->count; i++) {
        asm_op(a, OP_dup);
        asm_push_int(a, (int16_t)i);
        emit_read_capture(a, captures, i);
        adapt_emit_box(a, captures->fields[i].type);
        asm_op(a, OP_aastore);
    }
}

/* Names the implementation as Lookup.revealDirect does. */
static void emit_write_replace(Assembler *a, const Lambda *lambda, const Captures *captures) {
    const Method *method = member_name_target(lambda->implementation);
    const Class *declaring = GET(method->owner);
    if (lambda->kind == REF_INVOKE_VIRTUAL && class_is_interface(declaring)) declaring = lambda->named;
    const bool is_object_method = lambda->kind == REF_INVOKE_INTERFACE && !class_is_interface(declaring);

    asm_open_method(a, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" OBJECT_TYPE);
    emit_new(a, asm_class(a, "java/lang/invoke/SerializedLambda"));
    asm_pool_op(a, OP_ldc_w, asm_linked_class(a, class_identity(a->host)));
    emit_push_symbol(a, GET(lambda->interfaces[0]->name));
    emit_push_symbol(a, lambda->site->name);
    emit_push_symbol(a, lambda->erased_types[0]);
    asm_push_int(a, (int16_t)(is_object_method ? REF_INVOKE_VIRTUAL : lambda->kind));
    emit_push_symbol(a, GET(declaring->name));
    emit_push_symbol(a, GET(method->name));
    emit_push_symbol(a, GET(method->descriptor));
    emit_push_symbol(a, lambda->dynamic_type);
    emit_captures_array(a, captures);
    asm_call(a, OP_invokespecial, "java/lang/invoke/SerializedLambda", "<init>",
             "(Ljava/lang/Class;" STRING_TYPE STRING_TYPE STRING_TYPE
             "I" STRING_TYPE STRING_TYPE STRING_TYPE STRING_TYPE "[" OBJECT_TYPE ")V");
    asm_return(a, TYPE_REF);
    asm_close_method(a);
}

/* For a lambda whose interface is Serializable although its site did not ask for that. */
static void emit_refusal(Assembler *a, const char *name, const char *descriptor) {
    asm_open_method(a, ACC_PRIVATE | ACC_FINAL, name, descriptor);
    emit_new(a, asm_class(a, "java/io/NotSerializableException"));
    emit_push_symbol(a, SYMBOL("Non-serializable lambda"));
    asm_call(a, OP_invokespecial, "java/io/NotSerializableException", "<init>", "(" STRING_TYPE ")V");
    asm_op(a, OP_athrow);
    asm_close_method(a);
}

static Method *assemble(const Lambda *lambda) {
    const Site *site = lambda->site;
    Assembler a = asm_start(site->t, site->host, "Lambda", site->index, &site->classes);
    Captures captures;
    declare_captures(&a, site, &captures);
    const char *parameters = site->descriptor->text;
    char *constructor_type =
        memory_format("%.*sV", (int)(descriptor_return_type(site->descriptor) - parameters), parameters);
    emit_factory(&a, site, constructor_type);
    emit_constructor(&a, &captures, constructor_type);
    free(constructor_type);
    for (int i = 0; i < lambda->erased_count; i++) emit_forwarder(&a, lambda, &captures, lambda->erased_types[i]);
    if (lambda->serializable) {
        emit_write_replace(&a, lambda, &captures);
    } else if (extends_serializable(lambda)) {
        emit_refusal(&a, "writeObject", "(Ljava/io/ObjectOutputStream;)V");
        emit_refusal(&a, "readObject", "(Ljava/io/ObjectInputStream;)V");
    }
    Method *factory = asm_define(&a, lambda->interfaces, lambda->interface_count);
    if (captures.count == 0) GET(GET(factory->owner)->fields)->flags |= FIELD_INJECTED;
    return factory;
}

bool invoke_lambdas_are_configured(void) {
    return options_property("jdk.internal.lambda.dumpProxyClasses") ||
           options_property("jdk.invoke.LambdaMetafactory.dumpProxyClassFiles") ||
           options_property("jdk.internal.lambda.disableEagerInitialization");
}

static Method *spin(const Site *site, bool has_flags) {
    if (!site_is_in_boot_image(site) && invoke_lambdas_are_configured()) return NULL;
    Lambda lambda = {.site = site};
    const bool is_valid = read_plain_arguments(&lambda) &&
                          (has_flags ? read_flags(&lambda) : site->bootstrap.argument_count == PLAIN_ARGUMENT_COUNT) &&
                          types_fit(&lambda);
    Method *factory = is_valid ? assemble(&lambda) : NULL;
    free(lambda.handle_type);
    return factory;
}

Method *lambda_spin(const Site *site) { return spin(site, false); }
Method *lambda_spin_with_flags(const Site *site) { return spin(site, true); }

bool invoke_prepare_class(Thread *t, Class *cls) {
    const Field *sole = GET(cls->fields);
    if (cls->field_count == 0 || !(sole->access & ACC_STATIC)) return true;
    const Ref instance = object_allocate(t, cls);
    __sync_bool_compare_and_swap((Ref *)field_static_address(sole), 0, instance);
    gc_mark_card(field_static_address(sole));
    return instance;
}

bool invoke_refuse_class(Thread *t) { return throw_wrapped(t, EXC_INTERNAL); }
