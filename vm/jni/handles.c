/* The JNI functions for local, global and weak references. */
#include "vm/jni/functions.h"

enum { MAX_LOCAL_CAPACITY = 65536 /* HotSpot refuses to promise more. */ };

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
