/* The functions that describe a class and its fields. */
#include "vm/api/jvmti/classes.h"
#include "loader.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/names.h"
#include "vm/options/release.h"

JVMTI_CAPABILITY(can_get_source_file_name, ALWAYS);
JVMTI_CAPABILITY(can_get_source_debug_extension, ALWAYS);
JVMTI_CAPABILITY(can_get_synthetic_attribute, ALWAYS);
JVMTI_CAPABILITY(can_get_constant_pool, ALWAYS);
JVMTI_CAPABILITY(can_maintain_original_method_order, ALWAYS);

#define CLASS_OF(handle)                          \
    JVMTI_ENTER(env, PHASE_START | PHASE_LIVE);   \
    const Class *const cls = jvmti_class(handle); \
    JVMTI_REQUIRE(cls, INVALID_CLASS)
#define FIELD_OF(handle, id)                                \
    CLASS_OF(handle);                                       \
    JVMTI_REQUIRE(!class_is_primitive(cls), INVALID_CLASS); \
    const Field *const field = jvmti_field(cls, id);        \
    JVMTI_REQUIRE(field, INVALID_FIELDID)

static bool has_class_file(const Class *cls) { return !class_is_array(cls) && !class_is_primitive(cls); }
static bool is_prepared(const Class *cls) { return !has_class_file(cls) || class_status(cls) >= CLASS_LINKED; }

char *jvmti_generic_signature(const Class *version, AttributesLink attributes) {
    const Bytes body = attributes_find(version, attributes, SYMBOL("Signature"));
    return body.data ? jvmti_copy_text(pool_symbol(version, read_be16(body.data))->text) : NULL;
}

/* A hidden class has a dot where its Java name has the slash. */
static char *signature_of(const Class *cls) {
    enum { HIDDEN_SUFFIX_ROOM = 32 };
    if (class_is_primitive(cls)) return jvmti_copy_text((char[]){(char)cls->primitive_type, '\0'});
    const size_t size = GET(cls->name)->length + HIDDEN_SUFFIX_ROOM;
    char *signature = jvmti_allocate(size + sizeof "L;"),
         *name = class_is_array(cls) ? signature : stpcpy(signature, "L");
    class_java_name(cls, name, size);
    for (char *at = name; *at; at++) *at = (char)(*at == '.' ? '/' : dot_for_slash(*at));
    if (!class_is_array(cls)) name[strlen(name)] = ';';
    return signature;
}

JVMTI_FUNCTION(48, GetClassSignature, jclass handle, char **signature, char **generic) {
    CLASS_OF(handle);
    if (signature) *signature = signature_of(cls);
    if (generic) *generic = jvmti_generic_signature(class_current(cls), class_current(cls)->attributes);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(49, GetClassStatus, jclass handle, jint *status) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(status);
    if (!has_class_file(cls))
        *status = class_is_array(cls) ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE;
    else
        *status = (is_prepared(cls) ? JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED : 0) |
                  (class_status(cls) == CLASS_INITIALIZED ? JVMTI_CLASS_STATUS_INITIALIZED : 0) |
                  (class_status(cls) == CLASS_ERRONEOUS ? JVMTI_CLASS_STATUS_ERROR : 0);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(50, GetSourceFileName, jclass handle, char **name) {
    CLASS_OF(handle);
    JVMTI_NEED(env, can_get_source_file_name);
    JVMTI_NOT_NULL(name);
    const Symbol *source = attributes_source_file(class_current(cls));
    JVMTI_REQUIRE(source, ABSENT_INFORMATION);
    *name = jvmti_copy_text(source->text);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(90, GetSourceDebugExtension, jclass handle, char **extension) {
    CLASS_OF(handle);
    JVMTI_NEED(env, can_get_source_debug_extension);
    JVMTI_NOT_NULL(extension);
    const Class *version = class_current(cls);
    const Bytes body = attributes_find(version, version->attributes, SYMBOL("SourceDebugExtension"));
    JVMTI_REQUIRE(body.length, ABSENT_INFORMATION);
    *extension = memcpy(jvmti_allocate(body.length + 1), body.data, body.length);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(51, GetClassModifiers, jclass handle, jint *modifiers) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(modifiers);
    const bool is_super = vm_release->shows_all_as_super ? !class_is_primitive(cls) : cls->access & ACC_SUPER;
    *modifiers = cls->modifiers | (is_super ? ACC_SUPER : 0);
    return JVMTI_ERROR_NONE;
}

/* The methods that the VM has added show in frames, so a debugger must know them. */
JVMTI_FUNCTION(52, GetClassMethods, jclass handle, jint *count, jmethodID **methods) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(count && methods);
    JVMTI_REQUIRE(is_prepared(cls), CLASS_NOT_PREPARED);
    *count = 0;
    *methods = jvmti_allocate(class_method_count(cls) * sizeof(jmethodID));
    for (uint32_t i = 0; i < class_method_count(cls); i++)
        if (!(class_method_at(cls, i)->flags & METHOD_DELETED))
            (*methods)[(*count)++] = (jmethodID)class_method_at(cls, i);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(53, GetClassFields, jclass handle, jint *count, jfieldID **fields) {
    CLASS_OF(handle);
    root_local(t, class_mirror(cls));
    JVMTI_NOT_NULL(count && fields);
    JVMTI_REQUIRE(is_prepared(cls), CLASS_NOT_PREPARED);
    FOR_EACH_SHOWN_FIELD(field, cls) JVMTI_REQUIRE(jni_prepare_constant(t, field), OUT_OF_MEMORY);
    *count = 0;
    *fields = jvmti_allocate(cls->field_count * sizeof(jfieldID));
    FOR_EACH_SHOWN_FIELD(field, cls)(*fields)[(*count)++] = (jfieldID)field;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(54, GetImplementedInterfaces, jclass handle, jint *count, jclass **interfaces) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(count && interfaces);
    JVMTI_REQUIRE(is_prepared(cls), CLASS_NOT_PREPARED);
    *count = has_class_file(cls) ? cls->interface_count : 0;
    *interfaces = jvmti_allocate((size_t)*count * sizeof(jclass));
    for (int i = 0; i < *count; i++) (*interfaces)[i] = jvmti_local(t, class_mirror(class_interface(cls, i)));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(145, GetClassVersionNumbers, jclass handle, jint *minor, jint *major) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(minor && major);
    JVMTI_REQUIRE(has_class_file(cls), ABSENT_INFORMATION);
    JVMTI_REQUIRE(class_status(cls) != CLASS_ERRONEOUS, INVALID_CLASS);
    *minor = class_current(cls)->minor_version;
    *major = class_current(cls)->major_version;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(146, GetConstantPool, jclass handle, jint *count, jint *size, unsigned char **bytes) {
    CLASS_OF(handle);
    JVMTI_NEED(env, can_get_constant_pool);
    JVMTI_NOT_NULL(count && size && bytes);
    JVMTI_REQUIRE(has_class_file(cls), ABSENT_INFORMATION);
    JVMTI_REQUIRE(class_status(cls) != CLASS_ERRONEOUS, INVALID_CLASS);
    ByteVec constants = {0};
    class_file_constants(class_current(cls), &constants);
    *count = class_current(cls)->pool_count;
    *size = (jint)constants.count;
    *bytes = JVMTI_HAND_OVER(constants);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(55, IsInterface, jclass handle, jboolean *is_interface) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(is_interface);
    *is_interface = class_is_interface(cls);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(56, IsArrayClass, jclass handle, jboolean *is_array) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(is_array);
    *is_array = class_is_array(cls);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(57, GetClassLoader, jclass handle, jobject *loader) {
    CLASS_OF(handle);
    JVMTI_NOT_NULL(loader);
    *loader = jvmti_local(t, GET(cls->loader)->object);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(60, GetFieldName, jclass handle, jfieldID id, char **name, char **signature, char **generic) {
    FIELD_OF(handle, id);
    if (name) *name = jvmti_copy_text(GET(field->name)->text);
    if (signature) *signature = jvmti_copy_text(GET(field->descriptor)->text);
    if (generic) *generic = jvmti_generic_signature(class_current(GET(field->owner)), field_current(field)->attributes);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(61, GetFieldDeclaringClass, jclass handle, jfieldID id, jclass *owner) {
    FIELD_OF(handle, id);
    JVMTI_NOT_NULL(owner);
    *owner = jvmti_local(t, class_mirror(GET(field->owner)));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(62, GetFieldModifiers, jclass handle, jfieldID id, jint *modifiers) {
    FIELD_OF(handle, id);
    JVMTI_NOT_NULL(modifiers);
    *modifiers = field->access;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(63, IsFieldSynthetic, jclass handle, jfieldID id, jboolean *is_synthetic) {
    FIELD_OF(handle, id);
    JVMTI_NEED(env, can_get_synthetic_attribute);
    JVMTI_NOT_NULL(is_synthetic);
    *is_synthetic = (field->access & ACC_SYNTHETIC) != 0;
    return JVMTI_ERROR_NONE;
}
