/* The JNIEnv table, and its functions for handles, exceptions and monitors. */
#include "vm/classes/hierarchy.h"
#include "vm/jni/functions.h"
#include "vm/objects/string.h"
#include "vm/runtime/call.h"
#include "vm/runtime/monitor.h"

enum { MAX_LOCAL_CAPACITY = 65536 /* HotSpot refuses to promise more. */ };

#define JNI_FUNCTION(name) [offsetof(struct JNINativeInterface_, name) / sizeof(void *)] = jni_##name,
void *const jni_function_table[] = {JNI_FUNCTIONS jni_IsVirtualThread, jni_GetStringUTFLengthAsLong};

JniVisit jni_visit_begin(JNIEnv *env) {
    Thread *t = jni_thread(env);
    thread_unblock(t);
    return (JniVisit){.thread = t, .scope = scope_open(t)};
}

void jni_visit_end(const JniVisit *visit) {
    scope_close(visit->thread, visit->scope);
    if (visit->result) root_local(visit->thread, visit->result);
    thread_block(visit->thread);
}

/* A native method's local frame is its scope. One that it pushes starts after a null among the roots. */
static RootScope scope_of_method(const Thread *t) {
    return t->top_frame ? ((const NativeFrame *)t->top_frame)->scope : 0;
}

jint jni_EnsureLocalCapacity(JNI_UNUSED JNIEnv *env, jint capacity) {
    return capacity < 0 || capacity > MAX_LOCAL_CAPACITY ? JNI_ERR : JNI_OK;
}

jint jni_PushLocalFrame(JNIEnv *env, jint capacity) {
    if (jni_EnsureLocalCapacity(env, capacity) != JNI_OK) return JNI_ERR;
    JNI_ENTER(env);
    root_local(t, 0);
    visit.scope = scope_open(t);
    return JNI_OK;
}

jobject jni_PopLocalFrame(JNIEnv *env, jobject result) {
    JNI_ENTER(env);
    size_t start = visit.scope;
    while (start > scope_of_method(t) && t->local_roots.items[start - 1]) start--;
    if (start > scope_of_method(t)) visit.scope = start - 1;
    return JNI_LOCAL(handle_ref(result));
}

jobject jni_NewLocalRef(JNIEnv *env, jobject object) {
    JNI_ENTER(env);
    return JNI_LOCAL(handle_ref(object));
}

/* Handles to one object are alike, so any one of its entries in the newest frame may go. If this handle is an argument
 * or an older frame's, its own root stays and keeps the object alive in place of that entry. */
void jni_DeleteLocalRef(JNIEnv *env, jobject object) {
    if (!object || handle_kind(object) != HANDLE_LOCAL) return;
    JNI_ENTER(env);
    Ref *roots = t->local_roots.items;
    for (size_t i = visit.scope; i-- > scope_of_method(t) && roots[i];) {
        if (roots[i] != handle_ref(object)) continue;
        roots[i] = roots[--visit.scope];
        return;
    }
}

static jobject new_slot_handle(JNIEnv *env, jobject object, Ref *(*new_slot)(Ref), int kind) {
    JNI_ENTER(env);
    const Ref ref = handle_ref(object);
    return ref ? (jobject)((char *)new_slot(ref) + kind) : NULL;
}

jobject jni_NewGlobalRef(JNIEnv *env, jobject object) {
    return new_slot_handle(env, object, root_global, HANDLE_GLOBAL);
}

jweak jni_NewWeakGlobalRef(JNIEnv *env, jobject object) { return new_slot_handle(env, object, root_weak, HANDLE_WEAK); }

void jni_DeleteGlobalRef(JNIEnv *env, jobject object) {
    if (handle_kind(object) == HANDLE_LOCAL) return;
    JNI_ENTER(env);
    root_release(handle_slot(object));
}

void jni_DeleteWeakGlobalRef(JNIEnv *env, jweak object) { jni_DeleteGlobalRef(env, object); }

jboolean jni_IsSameObject(JNIEnv *env, jobject a, jobject b) {
    JNI_ENTER(env);
    return handle_ref(a) == handle_ref(b);
}

jobjectRefType jni_GetObjectRefType(JNI_UNUSED JNIEnv *env, jobject object) {
    static const jobjectRefType types[HANDLE_KIND_MASK + 1] = {
        [HANDLE_LOCAL] = JNILocalRefType, [HANDLE_GLOBAL] = JNIGlobalRefType, [HANDLE_WEAK] = JNIWeakGlobalRefType};
    return object ? types[handle_kind(object)] : JNIInvalidRefType;
}

jint jni_Throw(JNIEnv *env, jthrowable exception) {
    JNI_ENTER(env);
    t->exception = handle_ref(exception);
    return JNI_OK;
}

/* As in HotSpot, a failure to make the exception throws that failure instead, and still counts as success. */
jint jni_ThrowNew(JNIEnv *env, jclass class_handle, const char *message) {
    JNI_ENTER(env);
    t->exception = 0;
    const Class *cls = handle_class(class_handle);
    const Symbol *descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    Method *constructor = class_declared_method(cls, SYMBOL("<init>"), descriptor);
    if (!constructor) {
        throw_new(t, EXC_NO_SUCH_METHOD, "%s: method 'void <init>(%s)' not found", CLASS_JAVA_NAME(cls),
                  message ? "java.lang.String" : "");
        return JNI_OK;
    }
    const Ref text = message ? string_new(t, message) : 0;
    const Ref exception = t->exception ? 0 : call_new(t, constructor, ARGS({.ref = text}));
    if (exception) t->exception = exception;
    return JNI_OK;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env) {
    if (!jni_ExceptionCheck(env)) return NULL;
    JNI_ENTER(env);
    return JNI_LOCAL(t->exception);
}

jboolean jni_ExceptionCheck(JNIEnv *env) { return jni_thread(env)->exception != 0; }

void jni_ExceptionClear(JNIEnv *env) {
    JNI_ENTER(env);
    t->exception = 0;
}

void jni_ExceptionDescribe(JNIEnv *env) {
    JNI_ENTER(env);
    if (t->exception) exception_describe(t);
}

void jni_FatalError(JNIEnv *env, const char *message) {
    JNI_ENTER(env);
    fatal("FATAL ERROR in native method: %s", message);
}

jint jni_MonitorEnter(JNIEnv *env, jobject handle) {
    JNI_ENTER(env);
    const Ref object = root_local(t, handle_ref(handle));
    if (object) monitor_enter_unscoped(t, object);
    return object || throw_null_pointer(t) ? JNI_OK : JNI_ERR;
}

jint jni_MonitorExit(JNIEnv *env, jobject handle) {
    JNI_ENTER(env);
    const Ref object = root_local(t, handle_ref(handle));
    return (object ? monitor_exit_unscoped(t, object) : throw_null_pointer(t)) ? JNI_OK : JNI_ERR;
}
