/* Making objects. These may collect garbage, and give null with an exception pending. The class must be thawed; none of
 * these initializes it. A NULL class gives null, so that the result of KNOWN_CLASS can be passed straight in. */
#pragma once
#include "vm/core/objects/object.h"

/* For the interpreter and compiled code: the result is in no scope.
 * A negative length throws NegativeArraySizeException. */
Ref object_allocate(Thread *t, Class *cls);
Ref array_allocate(Thread *t, Class *array_class, int32_t length);
/* That check alone. */
bool array_check_length(Thread *t, int32_t length);

/* An object becomes finalizable in Object's constructor (JLS 12.6.1), or by being a clone. Whatever runs that
 * constructor calls the second, which does nothing unless the object's class has a finalizer. */
static inline bool method_is_object_constructor(const Method *method) {
    return !GET(method->owner)->super.offset && GET(method->name) == SYMBOL("<init>");
}
bool object_register_finalizer(Thread *t, Ref object);

/* For C: the result is rooted in the current scope. */
Ref object_new(Thread *t, Class *cls);
Ref array_new(Thread *t, Class *array_class, int32_t length);
Ref array_new_multi(Thread *t, Class *array_class, int dimensions, const int32_t *lengths);
Ref array_new_bytes(Thread *t, size_t length);
Ref array_from_bytes(Thread *t, const void *bytes, size_t length);
/* Agents may be told of each new object, and look at it. One that is not whole while it is all zero is made by the
 * first of these, and passed to the second when it is ready. That may collect garbage, and returns its argument. */
Ref object_new_unannounced(Thread *t, Class *cls);
Ref object_announce(Thread *t, Ref object);
/* A shallow copy, with no check for Cloneable. */
Ref object_clone(Thread *t, Ref original);

/* For intrinsics: these neither collect, throw nor do long work, and give null instead. The length must be valid, and
 * the original must not be finalizable. */
Ref array_try_allocate(const Class *array_class, int32_t length);
Ref object_try_allocate(const Class *cls);
Ref object_try_clone(Ref original);
