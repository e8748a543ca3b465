/* java.lang.reflect's Field, Method and Constructor objects. Their `slot` is the member's number in its class. */
#pragma once
#include "ram_class.h"

Field *reflect_to_field(Ref reflected);
Method *reflect_to_method(Ref reflected); /* A Method or a Constructor. */
/* New objects, rooted in the current scope; null with an exception pending. */
Ref reflect_from_field(Thread *t, const Field *field);
Ref reflect_from_method(Thread *t, const Method *method);

/* Whether no reflection may change it: a static final, or a final of a record or hidden class. */
bool reflect_is_trusted_final(const Field *field);
/* Unsafe reaches a static through its owner's Class object and this offset, which may be negative. Whoever has
 * the offset can write the field, so this exposes it (vm/core/dependency.h), and may collect garbage. */
int64_t reflect_field_offset(Thread *t, const Field *field);

/* Initializes `cls` and makes an instance with no constructor run, or throws InstantiationException. */
Ref reflect_allocate_instance(Thread *t, Class *cls);
/* The Class[] of a Method or a Constructor, not copied. */
Ref reflect_parameter_types(Ref executable);

/* Throws IllegalArgumentException unless `index` is a constant of `cls` whose tag's bit is among `tags`. */
#define POOL_TAG_BIT(tag) (1U << (tag))
bool reflect_check_constant(Thread *t, const Class *cls, int32_t index, uint32_t tags);
/* Widens a primitive value to the type `to` if need be, or throws IllegalArgumentException. */
bool reflect_widen(Thread *t, JavaType from, JavaType to, Value *value);
/* Checks the Object[] `given`, which may be null, against the parameters of a Method or Constructor, and unboxes it.
 * With a NULL thread it throws nothing. */
bool reflect_convert_arguments(Thread *t, Ref executable, Ref given, Value *values);
/* Natives that take (Method, receiver, arguments) and (Constructor, arguments). They wrap what the target throws. */
bool reflect_invoke(Thread *t, const Value *args, Value *result);
bool reflect_construct(Thread *t, const Value *args, Value *result);
