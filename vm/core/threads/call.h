/* Calling methods. `args` has one Value for each argument, receiver first. These run Java and may collect garbage;
 * false or null means that an exception is pending. */
#pragma once
#include "options.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/debugging.h"

static inline bool method_has_code(const Method *method) {
    return method->entry != ENTRY_RUNTIME && vm_options.mode != MODE_INTERPRET;
}

/* Runs exactly `method`, by whatever means it has: intrinsic, compiled code, interpreter, native or linker. It
 * initializes no class, and does not root its result. The callee takes the arguments over before anything can collect.
 */
bool call_unrooted(Thread *t, Method *method, const Value *args, Value *result);

/* What an invoke instruction does first. Gives the method to run: a static one with its class initialized, or the one
 * that the receiver selects. */
Method *call_prepare(Thread *t, Method *method, const Value *args);

/* A continuation may yield inside call_unrooted, and never return to the C that called it. This one pins it instead. */
static inline bool call_pinned(Thread *t, Method *method, const Value *args, Value *result) {
    t->upcalls++;
    const bool returned = call_unrooted(t, method, args, result);
    t->upcalls--;
    return returned;
}

/* For C, and pinned too. A reference result is rooted in the current scope, and `result` may be NULL. A NULL method
 * gives false, so that the result of KNOWN_METHOD can be passed straight in. */
bool call_direct(Thread *t, Method *method, const Value *args, Value *result);  /* Initializes a static's owner. */
bool call_virtual(Thread *t, Method *method, const Value *args, Value *result); /* Checks for null and selects. */
/* Initializes the constructor's class, and makes an instance. `args` has no receiver. */
Ref call_new(Thread *t, Method *constructor, const Value *args);

/* Polls, and has `body` run a method in C, with a NativeFrame, a scope and a result that starts as zero. */
typedef bool CallBody(Thread *t, Method *method, const Value *args, Value *result);
static ALWAYS_INLINE bool call_in_frame(Thread *t, CallBody *body, Method *method, const Value *args, Value *result) {
    NativeFrame frame = {{t->top_frame, FRAME_NATIVE}, method, args, scope_open(t)};
    t->top_frame = &frame.header;
    Value value = {0}; /* `result` may be one of the arguments. */
    const bool returned = thread_poll(t) && body(t, method, args, &value);
    scope_close(t, frame.scope);
    t->top_frame = frame.header.caller;
    *result = value;
    return returned;
}

/* The object that a synchronized method locks. */
Ref call_lock_object(const Method *method, const Value *args);

/* MethodState.binding of a METHOD_CALL_SITE or METHOD_POLYMORPHIC: what the library linked in this process. The target
 * takes the site's arguments and then `object`. Compiled code reads it too. */
typedef struct {
    MethodLink target; /* Null if linking failed. The binding is then the failure's key (vm/core/classes/failures.h). */
    Ref object;        /* The appendix. The linker's keeper keeps it, and the target. */
} LinkerBinding;
