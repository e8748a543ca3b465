/* Binding native methods to the VM's own functions or to JNI code, and calling them. */
#pragma once
#include "vm/api/jni/downcall.h"
#include "vm/core/threads/native.h"

/* What MethodState.binding leads to. A method is a VM native for good or never, so it needs one record. */
typedef struct {
    NativeFunction *vm_function; /* Or NULL. */
    void *code;                  /* A JNI function; NULL until it is found or registered. */
    const Downcall *downcall;    /* Set before `code`. */
} Binding;

Binding *binding_create(const Method *method) __attribute__((cold));

static inline Binding *binding_of(const Method *method) {
    Binding *binding = GET(((const MethodState *)(space_base + method->state.offset))->binding);
    return binding ? binding : binding_create(method);
}

/* `code` may be NULL. The JDK's libraries register wrappers for natives that the VM has itself, and those stay the
 * VM's. */
void binding_register(const Method *method, void *code);

/* Runs a METHOD_NATIVE. The caller has pushed its frame, opened a scope, zeroed `result` and, if the method is
 * synchronized, locked. */
static ALWAYS_INLINE bool binding_call(Thread *t, Method *method, const Value *args, Value *result) {
    return (binding_of(method)->vm_function ?: native_call_library)(t, args, result);
}
