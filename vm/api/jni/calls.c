/* The JNI functions that call Java methods and make objects. */
#include "hierarchy.h"
#include "vm/api/jni/functions.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/reflect/reflect.h"

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_NEW } CallKind;

jobject jni_AllocObject(JNIEnv *env, jclass cls) {
    JNI_ENTER(env);
    return JNI_LOCAL(reflect_allocate_instance(t, handle_class(cls)));
}

static int first_parameter(const Method *method) { return method->access & ACC_STATIC ? 0 : 1; }

static bool dispatch(Thread *t, CallKind kind, Method *method, Value *args, Value *result) {
    if (kind == CALL_NEW) {
        result->ref = args[0].ref = reflect_allocate_instance(t, mirror_class(args[0].ref));
        return result->ref && call_direct(t, method, args, NULL);
    }
    if (method->access & ACC_STATIC) {
        /* An initializer that has begun may be waiting for this very call. Only an agent has an ID before that. */
        Class *owner = GET(method->owner);
        return (class_status(owner) > CLASS_LINKED || class_initialize(t, owner)) &&
               call_pinned(t, method, args, result);
    }
    if (!args[0].ref) return throw_null_pointer(t);
    if (kind != CALL_VIRTUAL && method->kind == METHOD_ABSTRACT)
        return throw_new(t, "java/lang/AbstractMethodError", "%s", GET(method->name)->text);
    return (kind == CALL_VIRTUAL ? call_virtual : call_direct)(t, method, args, result);
}

/* `target` is the receiver, or else the class. `wanted` need not be the method's type: CallVoidMethod drops any result.
 */
static jvalue call_with_array(JNIEnv *env, CallKind kind, JavaType wanted, jobject target, jmethodID id,
                              const jvalue *parameters) {
    JNI_ENTER(env);
    Method *method = (Method *)id;
    const char *shape = GET(method->shape)->text;
    Value args[method->arg_count + 1], result = {0};
    args[0].ref = root_local(t, handle_ref(target));
    for (int i = first_parameter(method); i < method->arg_count; i++) {
        args[i] = jni_to_value((JavaType)shape[i], *parameters++);
        if (shape[i] == TYPE_REF) root_local(t, args[i].ref); /* Its handle may be weak. */
    }
    if (!dispatch(t, kind, method, args, &result)) return (jvalue){.j = 0};
    if (wanted != TYPE_REF) return (jvalue){.j = result.j};
    return (jvalue){.l = kind == CALL_NEW || method->return_type == TYPE_REF ? JNI_LOCAL(result.ref) : NULL};
}

static jvalue call_with_list(JNIEnv *env, CallKind kind, JavaType wanted, jobject target, jmethodID id, va_list list) {
    const Method *method = (const Method *)id;
    jvalue parameters[method->arg_count + 1], *next = parameters;
    for (const char *type = GET(method->shape)->text + first_parameter(method); *type; type++, next++) {
        switch (*type) {
        case TYPE_REF: next->l = va_arg(list, jobject); break;
        case TYPE_LONG: next->j = va_arg(list, jlong); break;
        case TYPE_FLOAT: next->f = (jfloat)va_arg(list, jdouble); break;
        case TYPE_DOUBLE: next->d = va_arg(list, jdouble); break;
        default: next->i = va_arg(list, jint);
        }
    }
    return call_with_array(env, kind, wanted, target, id, parameters);
}

/* A call's three forms. `give` returns or drops the member `pick` of the result, and `...` stands for the parameters
 * before the method, among them `target`. */
#define DEFINE_FORMS(name, CType, give, pick, type, kind, ...)                           \
    CType jni_##name(JNIEnv *env, __VA_ARGS__, jmethodID method, ...) {                  \
        va_list list;                                                                    \
        va_start(list, method);                                                          \
        const jvalue result = call_with_list(env, kind, type, target, method, list);     \
        va_end(list);                                                                    \
        give result.pick;                                                                \
    }                                                                                    \
    CType jni_##name##V(JNIEnv *env, __VA_ARGS__, jmethodID method, va_list list) {      \
        give call_with_list(env, kind, type, target, method, list).pick;                 \
    }                                                                                    \
    CType jni_##name##A(JNIEnv *env, __VA_ARGS__, jmethodID method, const jvalue *all) { \
        give call_with_array(env, kind, type, target, method, all).pick;                 \
    }

#define DEFINE_KINDS(Type, CType, give, pick, type)                                                      \
    DEFINE_FORMS(Call##Type##Method, CType, give, pick, type, CALL_VIRTUAL, jobject target)              \
    DEFINE_FORMS(CallNonvirtual##Type##Method, CType, give, pick, type, CALL_NONVIRTUAL, jobject target, \
                 JNI_UNUSED jclass cls)                                                                  \
    DEFINE_FORMS(CallStatic##Type##Method, CType, give, pick, type, CALL_STATIC, jclass target)
#define DEFINE_CALL_FUNCTIONS(type, keyword, Type, Box, member, ...) \
    DEFINE_KINDS(Type, j##keyword, return, member, type)

FIELD_TYPES(DEFINE_CALL_FUNCTIONS)
DEFINE_KINDS(Void, void, (void), j, TYPE_VOID)
DEFINE_FORMS(NewObject, jobject, return, l, TYPE_REF, CALL_NEW, jclass target)
