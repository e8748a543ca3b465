#include "vm/jdk/reflect/reflect.h"
#include "hierarchy.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/descriptor.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/dependency.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"

#define CLASS "java/lang/Class"
#define REFLECT_FIELD "java/lang/reflect/Field"
#define METHOD "java/lang/reflect/Method"
#define CONSTRUCTOR "java/lang/reflect/Constructor"
#define COMPONENT "java/lang/reflect/RecordComponent"
#define PARAMETER "java/lang/reflect/Parameter"

#define SIGNATURE SYMBOL("Signature")
#define ANNOTATIONS SYMBOL("RuntimeVisibleAnnotations")
#define TYPE_ANNOTATIONS SYMBOL("RuntimeVisibleTypeAnnotations")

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
    return &GET(owner->methods)[*(int32_t *)object_field(reflected, layout.slot)];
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

/* These two leave the slot null when the attribute is absent. */
static bool store_bytes(Thread *t, Ref *slot, Bytes attribute) {
    return !attribute.data || store_made(slot, array_from_bytes(t, attribute.data, attribute.length));
}

static bool store_signature(Thread *t, Ref *slot, const Class *cls, Bytes attribute) {
    return !attribute.data || store_made(slot, string_of_symbol(t, pool_symbol(cls, read_be16(attribute.data))));
}

static bool store_type(Thread *t, Ref *slot, const Class *from, const char *descriptor) {
    const Class *type = class_load_descriptor(t, GET(from->loader), descriptor);
    return type && access_check_package(t, from, GET(from->loader), type) && store_made(slot, class_mirror(type));
}

static Bytes field_attribute(const Field *field, const Symbol *name) {
    return attributes_find(GET(field->owner), field->attributes, name);
}

static Bytes method_attribute(const Method *method, const Symbol *name) {
    return attributes_find(GET(method->owner), method->attributes, name);
}

static Bytes class_attribute(Ref mirror, const Symbol *name) {
    const Class *cls = mirror_class(mirror);
    return attributes_find(cls, cls->attributes, name);
}

Ref reflect_from_field(Thread *t, const Field *field) {
    const Class *owner = GET(field->owner);
    const Ref object = instance_new(t, KNOWN_CLASS(t, REFLECT_FIELD));
    if (!object) return 0;
    SET_REF_FIELD(object, REFLECT_FIELD, "clazz", class_mirror(owner));
    FIELD(int32_t, object, REFLECT_FIELD, "slot") = (int32_t)(field - GET(owner->fields));
    FIELD(int32_t, object, REFLECT_FIELD, "modifiers") = field->access & FIELD_MODIFIERS;
    FIELD(bool, object, REFLECT_FIELD, "trustedFinal") = reflect_is_trusted_final(field);
    const bool filled =
        SET_MADE_FIELD(object, REFLECT_FIELD, "name", string_of_symbol(t, GET(field->name))) &&
        store_type(t, &FIELD(Ref, object, REFLECT_FIELD, "type"), owner, GET(field->descriptor)->text) &&
        store_signature(t, &FIELD(Ref, object, REFLECT_FIELD, "signature"), owner, field_attribute(field, SIGNATURE)) &&
        store_bytes(t, &FIELD(Ref, object, REFLECT_FIELD, "annotations"), field_attribute(field, ANNOTATIONS));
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

static Ref exception_types(Thread *t, const Method *method) {
    const Bytes declared = method_attribute(method, SYMBOL("Exceptions"));
    const int32_t count = declared.data ? read_be16(declared.data) : 0;
    const Ref types = class_array_new(t, count);
    for (int32_t i = 0; types && i < count; i++) {
        const Class *type = resolve_class(t, GET(method->owner), read_be16(declared.data + 2 + (size_t)i * 2));
        if (!type) return 0;
        array_store_ref(types, i, class_mirror(type));
    }
    return types;
}

static bool fill_executable(Thread *t, Ref object, const Method *method) {
    const Class *owner = GET(method->owner);
    const ExecutableLayout layout = layout_of(object);
    ref_store(object_field(object, layout.clazz), class_mirror(owner));
    *(int32_t *)object_field(object, layout.slot) = (int32_t)(method - GET(owner->methods));
    *(int32_t *)object_field(object, layout.modifiers) = method->access & METHOD_MODIFIERS;
    return store_made(object_field(object, layout.parameter_types), parameter_types(t, method)) &&
           store_made(object_field(object, layout.exception_types), exception_types(t, method)) &&
           store_signature(t, object_field(object, layout.signature), owner, method_attribute(method, SIGNATURE)) &&
           store_bytes(t, object_field(object, layout.annotations), method_attribute(method, ANNOTATIONS)) &&
           store_bytes(t, object_field(object, layout.parameter_annotations),
                       method_attribute(method, SYMBOL("RuntimeVisibleParameterAnnotations")));
}

static bool fill_method(Thread *t, Ref object, const Method *method) {
    return SET_MADE_FIELD(object, METHOD, "name", string_of_symbol(t, GET(method->name))) &&
           store_type(t, &FIELD(Ref, object, METHOD, "returnType"), GET(method->owner),
                      descriptor_return_type(GET(method->descriptor))) &&
           store_bytes(t, &FIELD(Ref, object, METHOD, "annotationDefault"),
                       method_attribute(method, SYMBOL("AnnotationDefault")));
}

static bool is_constructor(const Method *method) { return GET(method->name) == SYMBOL("<init>"); }

Ref reflect_from_method(Thread *t, const Method *method) {
    const Ref object = instance_new(t, is_constructor(method) ? KNOWN_CLASS(t, CONSTRUCTOR) : KNOWN_CLASS(t, METHOD));
    return object && fill_executable(t, object, method) && (is_constructor(method) || fill_method(t, object, method))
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
    return !(method->flags & METHOD_INJECTED) && (!public_only || method->access & ACC_PUBLIC) &&
           (constructors ? is_constructor(method) : GET(method->name)->text[0] != '<');
}

static Ref declared_executables(Thread *t, Class *cls, Class *array_class, bool constructors, bool public_only) {
    if (!array_class || !class_link(t, cls)) return 0;
    const Method *method = GET(cls->methods);
    int32_t count = 0;
    for (int i = 0; i < cls->method_count; i++) count += is_listed(&method[i], constructors, public_only);
    const Ref executables = array_new(t, array_class, count);
    for (int32_t listed = 0; executables && listed < count; method++) {
        if (!is_listed(method, constructors, public_only)) continue;
        const RootScope scope = scope_open(t);
        if (!set_made_element(executables, listed++, reflect_from_method(t, method))) return 0;
        scope_close(t, scope);
    }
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

static Ref component_new(Thread *t, const Class *cls, const RecordComponent *component) {
    const Ref object = instance_new(t, KNOWN_CLASS(t, COMPONENT));
    if (!object) return 0;
    SET_REF_FIELD(object, COMPONENT, "clazz", class_mirror(cls));
    const Method *accessor = component_accessor(cls, component);
    const Bytes attributes = component->attributes;
    const bool filled =
        SET_MADE_FIELD(object, COMPONENT, "name", string_of_symbol(t, component->name)) &&
        store_type(t, &FIELD(Ref, object, COMPONENT, "type"), cls, component->descriptor->text) &&
        (!accessor || SET_MADE_FIELD(object, COMPONENT, "accessor", reflect_from_method(t, accessor))) &&
        store_signature(t, &FIELD(Ref, object, COMPONENT, "signature"), cls,
                        attributes_find_in(cls, attributes, SIGNATURE)) &&
        store_bytes(t, &FIELD(Ref, object, COMPONENT, "annotations"),
                    attributes_find_in(cls, attributes, ANNOTATIONS)) &&
        store_bytes(t, &FIELD(Ref, object, COMPONENT, "typeAnnotations"),
                    attributes_find_in(cls, attributes, TYPE_ANNOTATIONS));
    return filled ? object : 0;
}

NATIVE(get_record_components, CLASS ".getRecordComponents0") {
    const Class *cls = mirror_class(args[0].ref);
    const Bytes record = class_attribute(args[0].ref, SYMBOL("Record"));
    if (!record.data) return true;
    const Ref components = array_new(t, KNOWN_CLASS(t, "[L" COMPONENT ";"), read_be16(record.data));
    const uint8_t *cursor = record.data + 2;
    for (int32_t i = 0; components && i < array_length(components); i++) {
        const RecordComponent component = attributes_next_component(cls, &cursor);
        if (!set_made_element(components, i, component_new(t, cls, &component))) return false;
    }
    return return_object(result, components);
}

/* `entry` is a row of MethodParameters (JVMS 4.7.24), whose name index the parser leaves to reflection to check. */
static Ref parameter_new(Thread *t, Ref executable, int32_t index, const uint8_t *entry) {
    const Class *owner = GET(reflect_to_method(executable)->owner);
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
    const Bytes table = method_attribute(reflect_to_method(args[0].ref), SYMBOL("MethodParameters"));
    if (!table.data) return true;
    const Ref parameters = array_new(t, KNOWN_CLASS(t, "[L" PARAMETER ";"), table.data[0]);
    for (int32_t i = 0; parameters && i < array_length(parameters); i++)
        if (!set_made_element(parameters, i, parameter_new(t, args[0].ref, i, table.data + 1 + (size_t)i * 4)))
            return false;
    return return_object(result, parameters);
}

static bool return_bytes(Thread *t, Value *result, Bytes attribute) {
    return !attribute.data || return_object(result, array_from_bytes(t, attribute.data, attribute.length));
}

NATIVE(class_annotations, CLASS ".getRawAnnotations") {
    return return_bytes(t, result, class_attribute(args[0].ref, ANNOTATIONS));
}

NATIVE(class_type_annotations, CLASS ".getRawTypeAnnotations") {
    return return_bytes(t, result, class_attribute(args[0].ref, TYPE_ANNOTATIONS));
}

NATIVE(field_type_annotations, REFLECT_FIELD ".getTypeAnnotationBytes0") {
    return return_bytes(t, result, field_attribute(reflect_to_field(args[0].ref), TYPE_ANNOTATIONS));
}

NATIVE(executable_type_annotations, "java/lang/reflect/Executable.getTypeAnnotationBytes0") {
    return return_bytes(t, result, method_attribute(reflect_to_method(args[0].ref), TYPE_ANNOTATIONS));
}

NATIVE(class_generic_signature, CLASS ".getGenericSignature0") {
    const Bytes signature = class_attribute(args[0].ref, SIGNATURE);
    return !signature.data ||
           return_object(result,
                         string_of_symbol(t, pool_symbol(mirror_class(args[0].ref), read_be16(signature.data))));
}
