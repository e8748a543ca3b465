/* What the JNI functions share: handles, local frames, and the step from JNI code into the VM and back.
 *
 * JNI code runs as a blocked thread. A root pins its object, so a local handle holds the Ref itself, and above that the
 * place in Thread.local_roots that keeps it alive; a global or weak one is the address of a root slot. A jfieldID is a
 * Field, a jmethodID a Method. */
#pragma once
#include "base/float_mode.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include <jni.h>

extern void *jni_function_table[]; /* An agent may change it. */
extern JavaVM jni_java_vm;

static inline JNIEnv *jni_env(Thread *t) {
    t->jni_functions = jni_function_table;
    return (JNIEnv *)&t->jni_functions;
}
static inline Thread *jni_thread(JNIEnv *env) { return (Thread *)((char *)env - offsetof(Thread, jni_functions)); }

bool jni_version_is_supported(jint version);
/* Like string_new, but takes text that is not modified UTF-8 as HotSpot does. */
Ref jni_string_from_utf8(Thread *t, const char *text);
/* The VM stores a ConstantValue when it initializes the class, but C can read the field before that, as on HotSpot.
 * This stores it early. Only for a String may it collect garbage, or give false with an exception pending. */
bool jni_prepare_constant(Thread *t, const Field *field);

/* For a parameter that the JNI specification has and this VM does not need. */
#define JNI_UNUSED __attribute__((unused))

/* The low bits of a handle. */
enum { HANDLE_LOCAL, HANDLE_GLOBAL, HANDLE_WEAK, HANDLE_KIND_BITS = 2, HANDLE_KIND_MASK = 3 };
enum { HANDLE_PLACE_SHIFT = 32 + HANDLE_KIND_BITS };

static inline int handle_kind(jobject handle) { return (int)((uintptr_t)handle & HANDLE_KIND_MASK); }
static inline Ref *handle_slot(jobject handle) { return (Ref *)((uintptr_t)handle & ~(uintptr_t)HANDLE_KIND_MASK); }
/* The caller keeps `ref` rooted, so the handle has no place of its own, and deleting it does nothing. */
static inline jobject handle_of(Ref ref) { return (jobject)((uintptr_t)ref << HANDLE_KIND_BITS); }
/* A local handle whose root is at `place` in Thread.local_roots. */
static inline jobject handle_at(size_t place, Ref ref) {
    return (jobject)((place + 1) << HANDLE_PLACE_SHIFT | (uintptr_t)handle_of(ref));
}
static inline Ref handle_ref(jobject handle) {
    return handle_kind(handle) == HANDLE_LOCAL ? (Ref)((uintptr_t)handle >> HANDLE_KIND_BITS) : *handle_slot(handle);
}
static inline Class *handle_class(jclass handle) { return mirror_class(handle_ref(handle)); }

static inline Value jni_to_value(JavaType type, jvalue value) {
    if (type == TYPE_REF) return (Value){.j = handle_ref(value.l)};
    return type == TYPE_BOOLEAN ? (Value){.j = value.z != 0} : value_load(&value, type);
}

/* A JNI function's stay in the VM. It runs with no exception pending and in Java's floating-point mode, and what it
 * roots goes at its end. */
typedef struct {
    Thread *thread;
    RootScope scope;
    Ref pending; /* It is pending again at the end, unless the function has thrown another. */
    FloatMode float_mode;
} JniVisit;

JniVisit jni_visit_begin(JNIEnv *env);
void jni_visit_end(const JniVisit *visit);

/* Makes the thread `t` run until the enclosing block ends. */
#define JNI_ENTER(env)                                                             \
    JniVisit visit __attribute__((cleanup(jni_visit_end))) = jni_visit_begin(env); \
    __attribute__((unused)) Thread *const t = visit.thread
/* A strong handle pins its object, so a blocked thread may use the primitive parts of that. */
static inline void jni_visit_end_if_begun(const JniVisit *visit) {
    if (visit->thread) jni_visit_end(visit);
}
#define JNI_ENTER_IF(env, condition)                                  \
    JniVisit visit __attribute__((cleanup(jni_visit_end_if_begun))) = \
        (condition) ? jni_visit_begin(env) : (JniVisit) {             \
        0                                                             \
    }
/* The new local handle that a function which used JNI_ENTER returns. It drops the function's roots, so it comes last.
 */
#define JNI_LOCAL(ref) jni_new_local(&visit, ref)
jobject jni_new_local(JniVisit *visit, Ref ref);
/* A local handle in the place of one that was deleted, or NULL if there is none. */
jobject jni_fill_hole(const JniVisit *visit, Ref ref);

/* These enclose a call of C code that is no native method: it gets a local frame, and `t` is blocked. The function that
 * makes the call must have used thread_push_registers. An exception that the code leaves stays pending. */
RootScope jni_call_out(Thread *t);
void jni_come_back(Thread *t, RootScope scope);
