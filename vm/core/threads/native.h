/* Natives that the VM implements. They are found before any library's, so the JDK's thin JNI wrappers around JVM_*
 * functions are never entered. They run as a running thread, in a scope of their own, with a NativeFrame on the stack.
 */
#pragma once
#include "vm/core/threads/exception.h"

/* `args` starts with the receiver, if there is one. `result` starts as zero. False: an exception is pending. */
typedef bool NativeFunction(Thread *t, const Value *args, Value *result);

typedef struct {
    const char *name;
    size_t name_length;
    NativeFunction *function;
} VmNative;

/* Binds `function` to "class.method", or to "class.method(descriptor)" for one overload. */
#define NATIVE_ALIAS(function, name) NATIVE_ENTRY(function, name, __COUNTER__)
#define NATIVE_ENTRY(function, name, number) NATIVE_ENTRY_NUMBERED(function, name, number)
#define NATIVE_ENTRY_NUMBERED(function, name, number) \
    static const VmNative native_entry_##number       \
        __attribute__((used, section("vm_natives"), aligned(8))) = {name, sizeof(name) - 1, function}

/* NATIVE(object_notify, "java/lang/Object.notify") { ...; return true; } */
#define NATIVE(function, name)                                                                         \
    static NativeFunction function;                                                                    \
    NATIVE_ALIAS(function, name);                                                                      \
    static bool function(__attribute__((unused)) Thread *t, __attribute__((unused)) const Value *args, \
                         __attribute__((unused)) Value *result)

/* NULL unless the VM implements the method. */
NativeFunction *native_find(const Method *method);

/* For a boot class's `registerNatives`, and the like, that the VM has no use for. */
NativeFunction native_nothing;
/* For a VM native that handles only the common case: passes the call on to the JDK's own JNI function. */
NativeFunction native_call_library;
