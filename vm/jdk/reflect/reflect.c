#include "vm/jdk/reflect/reflect.h"
#include "hierarchy.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/descriptor.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/classes/version.h"
#include "vm/core/dependency.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/jdk/reflect/annotations.h"

#define CLASS "java/lang/Class"
#define REFLECT_FIELD "java/lang/reflect/Field"
#define METHOD "java/lang/reflect/Method"
#define CONSTRUCTOR "java/lang/reflect/Constructor"
#define COMPONENT "java/lang/reflect/RecordComponent"
#define PARAMETER "java/lang/reflect/Parameter"

enum {
    MEMBER_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    FIELD_MODIFIERS = MEMBER_MODIFIERS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_MODIFIERS =
        MEMBER_MODIFIERS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT,
};

/* Where Method and Constructor each keep the fields that both declare. */
typedef struct {
    uint32_t clazz, slot, modifiers, parameter_types, exception_types, signature, annotations, parameter_annotations;
} ExecutableLayout;

#define EXECUTABLE_LAYOUT(name)                                                                                   \
    ((ExecutableLayout){FIELD_OFFSET(name, "clazz"), FIELD_OFFSET(name, "slot"), FIELD_OFFSET(name, "modifiers"), \
                        FIELD_OFFSET(name, "parameterTypes"), FIELD_OFFSET(name, "exceptionTypes"),               \
                        FIELD_OFFSET(name, "signature"), FIELD_OFFSET(name, "annotations"),                       \
                        FIELD_OFFSET(name, "parameterAnnotations")})

static ExecutableLayout layout_of(Ref executable) {
    return GET(object_class(executable)->name) == SYMBOL(METHOD) ? EXECUTABLE_LAYOUT(METHOD)
                                                                 : EXECUTABLE_LAYOUT(CONSTRUCTOR);
}

Field *reflect_to_field(Ref reflected) {
    const Class *owner = mirror_class(FIELD(Ref, reflected, REFLECT_FIELD, "clazz"));
    return &GET(owner->fields)[FIELD(int32_t, reflected, REFLECT_FIELD, "slot")];
}

Method *reflect_to_method(Ref reflected) {
    const ExecutableLayout layout = layout_of(reflected);
    const Class *owner = mirror_class(*(Ref *)object_field(reflected, layout.clazz));
    return class_method_at(owner, *(uint32_t *)object_field(reflected, layout.slot));
}

Ref reflect_parameter_types(Ref executable) {
    return *(Ref *)object_field(executable, layout_of(executable).parameter_types);
}

bool reflect_is_trusted_final(const Field *field) {
    return field->access & ACC_FINAL &&
           (field->access & ACC_STATIC || GET(field->owner)->flags & (CLASS_HIDDEN | CLASS_RECORD));
}

/* java.lang.invoke takes the offsets of its own finals, and the library those of @Stable fields, to keep their rules.
 */
int64_t reflect_field_offset(Thread *t, const Field *field) {
    if (field->access & ACC_FINAL && GET(GET(field->owner)->package) != SYMBOL("java/lang/invoke"))
        field_expose(t, field);
    if (!(field->access & ACC_STATIC)) return field->offset;
    return (char *)field_static_address(field) - (char *)ref_address(class_mirror(GET(field->owner)));
}

/* The present attributes of a class or member, and the version whose constants they name. */
typedef struct {
    Class *version;
    Bytes attributes;
} Declaration;

static Declaration class_declaration(Thread *t, const Class *cls) {
    Class *version = version_hold(t, cls);
    return (Declaration){version, attributes_all(version->attributes)};
}

static Declaration field_declaration(Thread *t, const Field *field) {
    Class *version = version_hold(t, GET(field->owner));
    return (Declaration){version, attributes_all(field_in(version, field)->attributes)};
}

static Declaration method_declaration(Thread *t, const Method *method) {
    Class *version = version_hold(t, GET(method->owner));
    return (Declaration){version, attributes_all(method_in(version, method)->attributes)};
}

static Bytes attribute_of(Declaration declared, const Symbol *name) {
    return attributes_find_in(declared.version, declared.attributes, name);
}

/* These two leave the slot null when the attribute is absent. */
static bool store_annotations(Thread *t, Ref *slot, Declaration declared, AnnotationsKind kind) {
    const Bytes attribute = attribute_of(declared, annotations_attribute(kind));
    return !attribute.data || store_made(slot, annotations_new(t, declared.version, attribute, kind));
}

static bool store_signature(Thread *t, Ref *slot, Declaration declared) {
    const Bytes signature = attribute_of(declared, SYMBOL("Signature"));
    return !signature.data ||
           store_made(slot, string_of_symbol(t, pool_symbol(declared.version, read_be16(signature.data))));
}

static bool store_type(Thread *t, Ref *slot, const Class *from, const char *descriptor) {
    const Class *type = class_load_descriptor(t, GET(from->loader), descriptor);
    return type && access_check_package(t, from, GET(from->loader), type) && store_made(slot, class_mirror(type));
}

Ref reflect_from_field(Thread *t, const Field *field) {
    const Class *owner = GET(field->owner);
    const Ref object = instance_new(t, KNOWN_CLASS(t, REFLECT_FIELD));
    if (!object) return 0;
    SET_REF_FIELD(object, REFLECT_FIELD, "clazz", class_mirror(owner));
    FIELD(int32_t, object, REFLECT_FIELD, "slot") = (int32_t)(field - GET(owner->fields));
    FIELD(int32_t, object, REFLECT_FIELD, "modifiers") = field->access & FIELD_MODIFIERS;
    FIELD(bool, object, REFLECT_FIELD, "trustedFinal") = reflect_is_trusted_final(field);
    const Declaration declared = field_declaration(t, field);
    const bool filled =
        SET_MADE_FIELD(object, REFLECT_FIELD, "name", string_of_symbol(t, GET(field->name))) &&
        store_type(t, &FIELD(Ref, object, REFLECT_FIELD, "type"), owner, GET(field->descriptor)->text) &&
        store_signature(t, &FIELD(Ref, object, REFLECT_FIELD, "signature"), declared) &&
        store_annotations(t, &FIELD(Ref, object, REFLECT_FIELD, "annotations"), declared, PLAIN_ANNOTATIONS);
    return filled ? object : 0;
}

static Ref parameter_types(Thread *t, const Method *method) {
    const Ref types = class_array_new(t, method->arg_count - !(method->access & ACC_STATIC));
    if (!types) return 0;
    Ref *slot = array_data(types);
    for (const char *type = GET(method->descriptor)->text + 1; *type != ')'; type = descriptor_skip(type))
        if (!store_type(t, slot++, GET(method->owner), type)) return 0;
    return types;
}

static Ref exception_types(Thread *t, Declaration method) {
    const Bytes declared = attribute_of(method, SYMBOL("Exceptions"));
    const int32_t count = declared.data ? read_be16(declared.data) : 0;
    const Ref types = class_array_new(t, count);
    for (int32_t i = 0; types && i < count; i++) {
        const Class *type = resolve_class(t, method.version, read_be16(declared.data + 2 + (size_t)i * 2));
        if (!type) return 0;
        array_store_ref(types, i, class_mirror(type));
    }
    return types;
}

static bool fill_executable(Thread *t, Ref object, const Method *method, Declaration declared) {
    const Class *owner = GET(method->owner);
    const ExecutableLayout layout = layout_of(object);
    ref_store(object_field(object, layout.clazz), class_mirror(owner));
    *(int32_t *)object_field(object, layout.slot) = (int32_t)method_number(method);
    *(int32_t *)object_field(object, layout.modifiers) = method->access & METHOD_MODIFIERS;
    return store_made(object_field(object, layout.parameter_types), parameter_types(t, method)) &&
           store_made(object_field(object, layout.exception_types), exception_types(t, declared)) &&
           store_signature(t, object_field(object, layout.signature), declared) &&
           store_annotations(t, object_field(object, layout.annotations), declared, PLAIN_ANNOTATIONS) &&
           store_annotations(t, object_field(object, layout.parameter_annotations), declared, PARAMETER_ANNOTATIONS);
}

static bool fill_method(Thread *t, Ref object, const Method *method, Declaration declared) {
    return SET_MADE_FIELD(object, METHOD, "name", string_of_symbol(t, GET(method->name))) &&
           store_type(t, &FIELD(Ref, object, METHOD, "returnType"), GET(method->owner),
                      descriptor_return_type(GET(method->descriptor))) &&
           store_annotations(t, &FIELD(Ref, object, METHOD, "annotationDefault"), declared, ANNOTATION_DEFAULT);
}

static bool is_constructor(const Method *method) { return GET(method->name) == SYMBOL("<init>"); }

Ref reflect_from_method(Thread *t, const Method *method) {
    const Ref object = instance_new(t, is_constructor(method) ? KNOWN_CLASS(t, CONSTRUCTOR) : KNOWN_CLASS(t, METHOD));
    const Declaration declared = method_declaration(t, method);
    return object && fill_executable(t, object, method, declared) &&
                   (is_constructor(method) || fill_method(t, object, method, declared))
               ? object
               : 0;
}

/* Each takes (this, boolean publicOnly), and lists members in class-file order. */

NATIVE(get_declared_fields, CLASS ".getDeclaredFields0") {
    Class *cls = mirror_class(args[0].ref);
    const Ref fields = class_link(t, cls) ? array_new(t, KNOWN_CLASS(t, "[L" REFLECT_FIELD ";"), cls->field_count) : 0;
    if (!fields) return false;
    int32_t count = 0;
    for (int i = 0; i < cls->field_count; i++) {
        const Field *field = &GET(cls->fields)[i];
        if (field->flags & FIELD_INJECTED || (args[1].i && !(field->access & ACC_PUBLIC))) continue;
        if (!set_made_element(fields, count++, reflect_from_field(t, field))) return false;
    }
    return return_object(result, array_prefix(t, fields, count));
}

static bool is_listed(const Method *method, bool constructors, bool public_only) {
    return !(method->flags & (METHOD_INJECTED | METHOD_DELETED)) && (!public_only || method->access & ACC_PUBLIC) &&
           (constructors ? is_constructor(method) : GET(method->name)->text[0] != '<');
}

static Ref declared_executables(Thread *t, Class *cls, Class *array_class, bool constructors, bool public_only) {
    if (!array_class || !class_link(t, cls)) return 0;
    /* A redefinition may add or delete some while objects are being made. */
    MethodVec listed = {0};
    for (uint32_t i = 0, count = class_method_count(cls); i < count; i++)
        if (is_listed(class_method_at(cls, i), constructors, public_only)) VEC_PUSH(&listed, class_method_at(cls, i));
    Ref executables = array_new(t, array_class, (int32_t)listed.count);
    for (size_t i = 0; executables && i < listed.count; i++) {
        const RootScope scope = scope_open(t);
        if (!set_made_element(executables, (int32_t)i, reflect_from_method(t, listed.items[i]))) executables = 0;
        scope_close(t, scope);
    }
    free(listed.items);
    return executables;
}

NATIVE(get_declared_methods, CLASS ".getDeclaredMethods0") {
    Class *array_class = KNOWN_CLASS(t, "[L" METHOD ";");
    return return_object(result, declared_executables(t, mirror_class(args[0].ref), array_class, false, args[1].i));
}

NATIVE(get_declared_constructors, CLASS ".getDeclaredConstructors0") {
    Class *array_class = KNOWN_CLASS(t, "[L" CONSTRUCTOR ";");
    return return_object(result, declared_executables(t, mirror_class(args[0].ref), array_class, true, args[1].i));
}

static const Method *component_accessor(const Class *cls, const RecordComponent *component) {
    char *text = memory_format("()%s", component->descriptor->text);
    LOCAL_SYMBOLS(held);
    const Symbol *descriptor = symbol_find(&held, text, strlen(text));
    free(text);
    return descriptor ? class_declared_method(cls, component->name, descriptor) : NULL;
}

static Ref component_new(Thread *t, Class *version, const RecordComponent *component) {
    const Class *cls = class_identity(version);
    const Ref object = instance_new(t, KNOWN_CLASS(t, COMPONENT));
    if (!object) return 0;
    SET_REF_FIELD(object, COMPONENT, "clazz", class_mirror(cls));
    const Method *accessor = component_accessor(cls, component);
    const Declaration declared = {version, component->attributes};
    const bool filled =
        SET_MADE_FIELD(object, COMPONENT, "name", string_of_symbol(t, component->name)) &&
        store_type(t, &FIELD(Ref, object, COMPONENT, "type"), cls, component->descriptor->text) &&
        (!accessor || SET_MADE_FIELD(object, COMPONENT, "accessor", reflect_from_method(t, accessor))) &&
        store_signature(t, &FIELD(Ref, object, COMPONENT, "signature"), declared) &&
        store_annotations(t, &FIELD(Ref, object, COMPONENT, "annotations"), declared, PLAIN_ANNOTATIONS) &&
        store_annotations(t, &FIELD(Ref, object, COMPONENT, "typeAnnotations"), declared, TYPE_ANNOTATIONS);
    return filled ? object : 0;
}

NATIVE(get_record_components, CLASS ".getRecordComponents0") {
    const Declaration declared = class_declaration(t, mirror_class(args[0].ref));
    const Bytes record = attribute_of(declared, SYMBOL("Record"));
    if (!record.data) return true;
    const Ref components = array_new(t, KNOWN_CLASS(t, "[L" COMPONENT ";"), read_be16(record.data));
    const uint8_t *cursor = record.data + 2;
    for (int32_t i = 0; components && i < array_length(components); i++) {
        const RecordComponent component = attributes_next_component(declared.version, &cursor);
        if (!set_made_element(components, i, component_new(t, declared.version, &component))) return false;
    }
    return return_object(result, components);
}

/* `entry` is a row of MethodParameters (JVMS 4.7.24), whose name index the parser leaves to reflection to check. */
static Ref parameter_new(Thread *t, const Class *owner, Ref executable, int32_t index, const uint8_t *entry) {
    const uint16_t name = read_be16(entry);
    if (name && !reflect_check_constant(t, owner, name, POOL_TAG_BIT(POOL_UTF8))) return 0;
    const Ref object = instance_new(t, KNOWN_CLASS(t, PARAMETER));
    if (!object) return 0;
    SET_REF_FIELD(object, PARAMETER, "executable", executable);
    FIELD(int32_t, object, PARAMETER, "index") = index;
    FIELD(int32_t, object, PARAMETER, "modifiers") = read_be16(entry + 2);
    return !name || SET_MADE_FIELD(object, PARAMETER, "name", string_of_symbol(t, pool_symbol(owner, name))) ? object
                                                                                                             : 0;
}

NATIVE(get_parameters, "java/lang/reflect/Executable.getParameters0") {
    const Declaration declared = method_declaration(t, reflect_to_method(args[0].ref));
    const Bytes table = attribute_of(declared, SYMBOL("MethodParameters"));
    if (!table.data) return true;
    const Ref parameters = array_new(t, KNOWN_CLASS(t, "[L" PARAMETER ";"), table.data[0]);
    for (int32_t i = 0; parameters && i < array_length(parameters); i++)
        if (!set_made_element(parameters, i,
                              parameter_new(t, declared.version, args[0].ref, i, table.data + 1 + (size_t)i * 4)))
            return false;
    return return_object(result, parameters);
}

static bool return_annotations(Thread *t, Value *result, Declaration declared, AnnotationsKind kind) {
    const Bytes attribute = attribute_of(declared, annotations_attribute(kind));
    return !attribute.data || return_object(result, annotations_new(t, declared.version, attribute, kind));
}

NATIVE(class_annotations, CLASS ".getRawAnnotations") {
    return return_annotations(t, result, class_declaration(t, mirror_class(args[0].ref)), PLAIN_ANNOTATIONS);
}

NATIVE(class_type_annotations, CLASS ".getRawTypeAnnotations") {
    return return_annotations(t, result, class_declaration(t, mirror_class(args[0].ref)), TYPE_ANNOTATIONS);
}

NATIVE(field_type_annotations, REFLECT_FIELD ".getTypeAnnotationBytes0") {
    return return_annotations(t, result, field_declaration(t, reflect_to_field(args[0].ref)), TYPE_ANNOTATIONS);
}

NATIVE(executable_type_annotations, "java/lang/reflect/Executable.getTypeAnnotationBytes0") {
    return return_annotations(t, result, method_declaration(t, reflect_to_method(args[0].ref)), TYPE_ANNOTATIONS);
}

NATIVE(class_generic_signature, CLASS ".getGenericSignature0") {
    const Declaration declared = class_declaration(t, mirror_class(args[0].ref));
    const Bytes signature = attribute_of(declared, SYMBOL("Signature"));
    return !signature.data ||
           return_object(result, string_of_symbol(t, pool_symbol(declared.version, read_be16(signature.data))));
}
