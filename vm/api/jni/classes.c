/* The JNI functions that find and question classes and their members, and that register natives. */
#include "hierarchy.h"
#include "vm/api/jni/binding.h"
#include "vm/api/jni/functions.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/hooks.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/reflect/reflect.h"

/* NULL when nothing can have that name. */
static const Symbol *existing_symbol(SymbolHolder *holder, const char *text) {
    return symbol_find(holder, text, strlen(text));
}

static const Symbol *class_name_symbol(Thread *t, SymbolHolder *holder, const char *name, size_t length) {
    if (length <= SYMBOL_MAX_LENGTH) return symbol_intern_for(holder, name, length);
    throw_new(t, EXC_NO_CLASS_DEF, "Class name exceeds maximum length of %d: %.*s", SYMBOL_MAX_LENGTH,
              SYMBOL_MAX_LENGTH, name);
    return NULL;
}

jclass jni_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    JNI_ENTER(env);
    ClassDefinition definition = {.loader = loader_of(handle_ref(loader)),
                                  .bytes = {(const uint8_t *)bytes, length < 0 ? 0 : (size_t)length}};
    LOCAL_SYMBOLS(held);
    if (name && !(definition.name = class_name_symbol(t, &held, name, strlen(name)))) return NULL;
    const Class *cls = class_define(t, &definition);
    return cls ? JNI_LOCAL(class_mirror(cls)) : NULL;
}

/* The loader of the native method under way; in JNI_OnLoad, of the class that loads the library; and with no Java
 * frame, the system class loader. NULL with an exception pending. */
static Loader *context_loader(Thread *t) {
    StackIter frames = stack_iter(t);
    Value found;
    if (!stack_next(&frames)) {
        Method *system = KNOWN_METHOD(t, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
        return call_direct(t, system, NULL, &found) ? loader_of(found.ref) : NULL;
    }
    const Class *caller = GET(frames.method->owner);
    if (GET(caller->name) != SYMBOL("jdk/internal/loader/NativeLibraries")) return GET(caller->loader);
    Method *from = KNOWN_METHOD(t, "jdk/internal/loader/NativeLibraries", "getFromClass", "()Ljava/lang/Class;");
    if (!call_direct(t, from, NULL, &found)) return NULL;
    return found.ref ? GET(mirror_class(found.ref)->loader) : loader_boot();
}

static Class *find_class(Thread *t, const char *name) {
    if (!name) {
        throw_new(t, EXC_NO_CLASS_DEF, "No class name given");
        return NULL;
    }
    const size_t length = strlen(name);
    const bool is_descriptor = name[0] == 'L' && name[length - 1] == ';'; /* Libraries rely on HotSpot taking it. */
    LOCAL_SYMBOLS(held);
    const Symbol *symbol = class_name_symbol(t, &held, name + is_descriptor, is_descriptor ? length - 2 : length);
    Loader *loader = symbol ? context_loader(t) : NULL;
    Class *cls = loader ? class_load(t, loader, symbol) : NULL;
    return cls && class_initialize(t, cls) ? cls : NULL;
}

jclass jni_FindClass(JNIEnv *env, const char *name) {
    JNI_ENTER(env);
    const Class *cls = find_class(t, name);
    return cls ? JNI_LOCAL(class_mirror(cls)) : NULL;
}

jclass jni_GetSuperclass(JNIEnv *env, jclass handle) {
    JNI_ENTER(env);
    const Class *cls = handle_class(handle);
    return class_is_interface(cls) || !GET(cls->super) ? NULL : JNI_LOCAL(class_mirror(GET(cls->super)));
}

jboolean jni_IsAssignableFrom(JNIEnv *env, jclass cls, jclass target) {
    JNI_ENTER(env);
    return class_is_subtype(handle_class(cls), handle_class(target));
}

jclass jni_GetObjectClass(JNIEnv *env, jobject object) {
    JNI_ENTER(env);
    return JNI_LOCAL(class_mirror(object_class(handle_ref(object))));
}

jboolean jni_IsInstanceOf(JNIEnv *env, jobject handle, jclass cls) {
    JNI_ENTER(env);
    const Ref object = handle_ref(handle);
    return !object || class_is_subtype(object_class(object), handle_class(cls));
}

jobject jni_GetModule(JNIEnv *env, jclass handle) {
    JNI_ENTER(env);
    const Ref mirror = handle_ref(handle);
    if (!mirror)
        throw_new(t, EXC_NULL_POINTER, "class is null");
    else if (object_class(mirror) != KNOWN_CLASS(t, "java/lang/Class"))
        throw_new(t, EXC_ILLEGAL_ARGUMENT, "Invalid class");
    else
        return JNI_LOCAL(FIELD(Ref, mirror, "java/lang/Class", "module"));
    return NULL;
}

static jmethodID find_method(JNIEnv *env, jclass handle, const char *name, const char *signature, uint16_t is_static) {
    JNI_ENTER(env);
    Class *cls = handle_class(handle);
    if (!class_initialize(t, cls)) return NULL;
    if (!name) name = "<init>";
    LOCAL_SYMBOLS(held);
    const Symbol *symbol = existing_symbol(&held, name), *descriptor = existing_symbol(&held, signature);
    Method *method = NULL;
    if (symbol && descriptor)
        method = (name[0] == '<' ? class_declared_method : class_find_method)(cls, symbol, descriptor);
    /* JNI checks no access, so an interface has Object's protected methods too. */
    if (!method && symbol && descriptor && name[0] != '<' && class_is_interface(cls))
        method = class_declared_method(GET(cls->super), symbol, descriptor);
    if (method && (method->access & ACC_STATIC) == is_static) return (jmethodID)method;
    /* HotSpot gives the short form for a text that it has never met, but that would depend on the snapshot. */
    if (symbol && class_find_method(cls, symbol, NULL))
        throw_new(t, EXC_NO_SUCH_METHOD, "%sL%s;.%s%s", is_static ? "static " : "", class_name(cls), name, signature);
    else
        throw_new(t, EXC_NO_SUCH_METHOD, "%s", name);
    return NULL;
}

jmethodID jni_GetMethodID(JNIEnv *env, jclass cls, const char *name, const char *signature) {
    return find_method(env, cls, name, signature, 0);
}

jmethodID jni_GetStaticMethodID(JNIEnv *env, jclass cls, const char *name, const char *signature) {
    return find_method(env, cls, name, signature, ACC_STATIC);
}

bool jni_prepare_constant(Thread *t, const Field *field) {
    Class *owner = GET(field->owner);
    if (!(field->access & ACC_STATIC) || !field->constant_value || class_status(owner) > CLASS_LINKED) return true;
    Value value;
    if (!resolve_constant(t, owner, field->constant_value, &value)) return false;
    if (class_status(owner) <= CLASS_LINKED) value_store(field_static_address(field), field->type, value);
    return true;
}

static jfieldID find_field(JNIEnv *env, jclass handle, const char *name, const char *signature, uint16_t is_static) {
    JNI_ENTER(env);
    Class *cls = handle_class(handle);
    if (!class_initialize(t, cls)) return NULL;
    LOCAL_SYMBOLS(held);
    const Symbol *symbol = existing_symbol(&held, name), *descriptor = existing_symbol(&held, signature);
    for (const Class *from = cls; from && symbol && descriptor; from = GET(from->super)) {
        Field *field = class_find_field(from, symbol, descriptor);
        if (field && (field->access & ACC_STATIC) == is_static)
            return jni_prepare_constant(t, field) ? (jfieldID)field : NULL;
    }
    if (is_static)
        throw_new(t, EXC_NO_SUCH_FIELD, "%s", name);
    else
        throw_new(t, EXC_NO_SUCH_FIELD, "%s.%s %s", CLASS_JAVA_NAME(cls), name, signature);
    return NULL;
}

jfieldID jni_GetFieldID(JNIEnv *env, jclass cls, const char *name, const char *signature) {
    return find_field(env, cls, name, signature, 0);
}

jfieldID jni_GetStaticFieldID(JNIEnv *env, jclass cls, const char *name, const char *signature) {
    return find_field(env, cls, name, signature, ACC_STATIC);
}

jmethodID jni_FromReflectedMethod(JNIEnv *env, jobject reflected) {
    JNI_ENTER(env);
    Method *method = reflect_to_method(handle_ref(reflected));
    return class_initialize(t, GET(method->owner)) ? (jmethodID)method : NULL;
}

jfieldID jni_FromReflectedField(JNIEnv *env, jobject reflected) {
    JNI_ENTER(env);
    Field *field = reflect_to_field(handle_ref(reflected));
    return class_initialize(t, GET(field->owner)) ? (jfieldID)field : NULL;
}

jobject jni_ToReflectedMethod(JNIEnv *env, JNI_UNUSED jclass cls, jmethodID method, JNI_UNUSED jboolean is_static) {
    JNI_ENTER(env);
    return JNI_LOCAL(reflect_from_method(t, (const Method *)method));
}

jobject jni_ToReflectedField(JNIEnv *env, JNI_UNUSED jclass cls, jfieldID field, JNI_UNUSED jboolean is_static) {
    JNI_ENTER(env);
    return JNI_LOCAL(reflect_from_field(t, (const Field *)field));
}

static bool register_native(Thread *t, const Class *cls, const JNINativeMethod *entry) {
    LOCAL_SYMBOLS(held);
    const Symbol *name = existing_symbol(&held, entry->name), *descriptor = existing_symbol(&held, entry->signature);
    if (!name || !descriptor)
        return throw_new(t, EXC_NO_SUCH_METHOD, "Method %s.%s%s not found", CLASS_JAVA_NAME(cls), entry->name,
                         entry->signature);
    const Method *method = class_find_method(cls, name, descriptor);
    if (!method)
        return throw_new(t, EXC_NO_SUCH_METHOD, "Method '%s' name or signature does not match",
                         MEMBER_JAVA_NAME(cls, name, descriptor));
    if (method->kind != METHOD_NATIVE) method = vm_hooks.agents.wrapped_by(method) ?: method;
    if (method->kind != METHOD_NATIVE)
        return throw_new(t, EXC_NO_SUCH_METHOD, "Method '%s' is not declared as native", METHOD_JAVA_NAME(method));
    binding_register(t, method, entry->fnPtr);
    return true;
}

jint jni_RegisterNatives(JNIEnv *env, jclass cls, const JNINativeMethod *entries, jint count) {
    JNI_ENTER(env);
    for (jint i = 0; i < count; i++)
        if (!register_native(t, handle_class(cls), &entries[i])) return JNI_ERR;
    return JNI_OK;
}

jint jni_UnregisterNatives(JNIEnv *env, jclass handle) {
    JNI_ENTER(env);
    const Class *cls = handle_class(handle);
    for (uint32_t i = 0; i < class_method_count(cls); i++)
        if (class_method_at(cls, i)->kind == METHOD_NATIVE) binding_register(t, class_method_at(cls, i), NULL);
    return JNI_OK;
}
