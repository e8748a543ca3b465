/* The replacements for reflection's accessors. A library that runs reflection on method handles would start
 * java.lang.invoke and spin classes for each member. The VM gives it its own accessors, but with no handle in them, and
 * makes the call or access itself. Only one that is bound to fail gets the handle, so that the library words the error.
 */
#pragma once
#include "vm/core/objects/object.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/replacement.h"

#define ACCESSOR_FACTORY "jdk/internal/reflect/MethodHandleAccessorFactory"
#define HANDLE_TYPE "Ljava/lang/invoke/MethodHandle;"

/* For the factory's methods. */
NativeFunction accessor_for_method, accessor_for_constructor, accessor_for_serialization, accessor_for_field;
/* For those of what it makes. */
NativeFunction accessor_invoke, accessor_construct, accessor_get, accessor_set;

/* Whether it is what accessor_invoke or accessor_construct replaces. A continuation may yield under those, and then the
 * second function does what they had left to do, to the `result` of their callee. */
bool accessor_is_call(const Method *native);
bool accessor_finish_call(Thread *t, const Method *native, const Value *args, Value *result);

/* Goes through the library, for the sake of the initializer's stack trace. */
static inline bool accessor_initialize_class(Thread *t, const Class *cls) {
    return class_status(cls) == CLASS_INITIALIZED ||
           call_direct(t, KNOWN_METHOD(t, ACCESSOR_FACTORY, "ensureClassInitialized", "(Ljava/lang/Class;)V"),
                       ARGS({.ref = class_mirror(cls)}), NULL);
}
