/* Natives that the VM implements. They are found before any library's, so the JDK's thin JNI wrappers around JVM_*
 * functions are never entered. They run as a running thread, in a scope of their own, with a NativeFrame on the stack.
 */
#pragma once
#include "vm/core/threads/exception.h"

/* `args` starts with the receiver, if there is one. `result` starts as zero. False: an exception is pending. */
typedef bool NativeFunction(Thread *t, const Value *args, Value *result);

typedef struct {
    const char *name;
    uint32_t name_length, hash;
    NativeFunction *function;
} VmNative;

/* Needs no more of a name than the compiler can read, so that a start touches only the names of the natives it calls.
 */
#define NATIVE_HASH(length, last_character) ((uint32_t)(length) << 8 | (uint8_t)(last_character))

/* Binds `function` to "class.method", or to "class.method(descriptor)" for one overload. */
#define NATIVE_ALIAS(function, name) NATIVE_ENTRY(function, name, __COUNTER__)
#define NATIVE_ENTRY(function, name, number) NATIVE_ENTRY_NUMBERED(function, name, number)
#define NATIVE_ENTRY_NUMBERED(function, name, number)                                                        \
    static const VmNative native_entry_##number __attribute__((used, section("vm_natives"), aligned(8))) = { \
        name, sizeof(name) - 1, NATIVE_HASH(sizeof(name) - 1, (name)[sizeof(name) - 2]), function}

/* NATIVE(object_notify, "java/lang/Object.notify") { ...; return true; } */
#define NATIVE(function, name)                                                                         \
    static NativeFunction function;                                                                    \
    NATIVE_ALIAS(function, name);                                                                      \
    static bool function(__attribute__((unused)) Thread *t, __attribute__((unused)) const Value *args, \
                         __attribute__((unused)) Value *result)

/* MethodState.binding of a METHOD_NATIVE. A method is a VM native for good or never, so it needs one record. */
typedef struct {
    NativeFunction *vm_function;     /* Or NULL. */
    void *code;                      /* A JNI function; NULL until it is found or registered. */
    const struct Downcall *downcall; /* How to call that. Set before `code`. */
} Binding;

Binding *binding_create(const Method *method) __attribute__((cold));
static inline Binding *binding_of(const Method *method) {
    Binding *binding = GET(((const MethodState *)(space_base + method->state.offset))->binding);
    return binding ? binding : binding_create(method);
}

/* For a boot class's `registerNatives`, and the like, that the VM has no use for. */
NativeFunction native_nothing;
/* For a VM native that handles only the common case: passes the call on to the JDK's own JNI function. */
NativeFunction native_call_library;

/* Runs a METHOD_NATIVE. The caller has pushed its frame, opened a scope, zeroed `result` and, if the method is
 * synchronized, locked. */
static ALWAYS_INLINE bool binding_call(Thread *t, Method *method, const Value *args, Value *result) {
    return (binding_of(method)->vm_function ?: native_call_library)(t, args, result);
}
