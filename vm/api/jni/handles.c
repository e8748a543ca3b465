/* The JNI functions for local, global and weak references.
 *
 * Deleting a local reference leaves a hole among the thread's local roots, which the next new one in the same frame
 * fills. Thread.jni_holes is a stack of the holes, and of the places where frames were pushed. Nothing tidies it when a
 * frame ends: an entry counts only while the root that it names is still a hole or the start of a frame. */
#include "vm/api/jni/functions.h"
#include <sys/param.h>

enum { MAX_LOCAL_CAPACITY = 65536 }; /* HotSpot refuses to promise more. */

/* What a hole holds: an object that never dies, so that a real reference to it may be taken for a hole. */
static Ref filler(Thread *t) { return class_mirror(KNOWN_CLASS(t, "java/lang/Object")); }

/* A native method's local frame is its scope. One that it pushes starts after a null among the roots. */
static RootScope scope_of_method(const Thread *t) {
    return t->top_frame && t->top_frame->kind == FRAME_NATIVE ? ((const NativeFrame *)t->top_frame)->scope : 0;
}

static JniHole *newest_hole(const JniVisit *visit) {
    Thread *t = visit->thread;
    for (; t->jni_holes.count; t->jni_holes.count--) {
        JniHole *hole = &t->jni_holes.items[t->jni_holes.count - 1];
        if (hole->place < visit->scope &&
            t->local_roots.items[hole->place] == (hole->place < hole->frame_start ? 0 : filler(t)))
            return hole;
    }
    return NULL;
}

static size_t frame_start(const Thread *t, const JniHole *newest) {
    return MAX(scope_of_method(t), newest ? newest->frame_start : 0);
}

static inline jobject fill_hole(const JniVisit *visit, Ref ref) {
    Thread *t = visit->thread;
    const JniHole *hole = newest_hole(visit);
    if (!hole || hole->place < frame_start(t, hole)) return NULL;
    t->jni_holes.count--;
    t->local_roots.items[hole->place] = ref;
    return handle_at(hole->place, ref);
}

jobject jni_fill_hole(const JniVisit *visit, Ref ref) { return fill_hole(visit, ref); }

jobject jni_new_local(JniVisit *visit, Ref ref) {
    if (!ref) return NULL;
    const jobject reused = fill_hole(visit, ref);
    if (reused) return reused;
    scope_close(visit->thread, visit->scope);
    return handle_at(visit->scope++, root_local(visit->thread, ref));
}

static void push_frame(Thread *t) {
    const RootScope scope = scope_open(t);
    newest_hole(&(JniVisit){.thread = t, .scope = scope}); /* Or a loop that pushes and pops would pile up entries. */
    VEC_PUSH(&t->jni_holes, (JniHole){(uint32_t)scope, (uint32_t)scope + 1});
    root_local(t, 0);
}

RootScope jni_call_out(Thread *t) {
    const RootScope scope = scope_open(t);
    push_frame(t);
    thread_block(t);
    return scope;
}

void jni_come_back(Thread *t, RootScope scope) {
    thread_unblock(t);
    float_mode_enter_java();
    scope_close(t, scope);
}

jint jni_EnsureLocalCapacity(JNI_UNUSED JNIEnv *env, jint capacity) {
    return capacity < 0 || capacity > MAX_LOCAL_CAPACITY ? JNI_ERR : JNI_OK;
}

jint jni_PushLocalFrame(JNIEnv *env, jint capacity) {
    if (jni_EnsureLocalCapacity(env, capacity) != JNI_OK) return JNI_ERR;
    JNI_ENTER(env);
    scope_close(t, visit.scope++);
    push_frame(t);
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

void jni_DeleteLocalRef(JNIEnv *env, jobject object) {
    const size_t place = ((uintptr_t)object >> HANDLE_PLACE_SHIFT) - 1;
    if (handle_kind(object) != HANDLE_LOCAL || place == SIZE_MAX) return;
    JNI_ENTER(env);
    if (place >= visit.scope || t->local_roots.items[place] != handle_ref(object)) return;
    const size_t start = frame_start(t, newest_hole(&visit));
    if (place >= start && place + 1 == visit.scope) {
        visit.scope--;
        return;
    }
    t->local_roots.items[place] = filler(t);
    if (place >= start) VEC_PUSH(&t->jni_holes, (JniHole){(uint32_t)place, (uint32_t)start});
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
