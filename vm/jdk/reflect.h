/* java.lang.reflect's Field, Method and Constructor objects. Their `slot` is the index in the owner's table. */
#pragma once
#include "vm/classfile/class.h"

Field *reflect_to_field(Ref reflected);
Method *reflect_to_method(Ref reflected); /* A Method or a Constructor. */
/* New objects, rooted in the current scope; null with an exception pending. */
Ref reflect_from_field(Thread *t, const Field *field);
Ref reflect_from_method(Thread *t, const Method *method);

/* Whether no reflection may change it: a static final, or a final of a record or hidden class. */
bool reflect_is_trusted_final(const Field *field);
/* Unsafe reaches a static through its owner's Class object and this offset, which may be negative. */
int64_t reflect_field_offset(const Field *field);
