/* The box classes, for reflection and bootstrap arguments. */
#pragma once
#include "vm/core/objects/object.h"

/* A new box, rooted in the current scope; a reference is passed through, and void gives null. False: exception. */
bool box_value(Thread *t, JavaType type, Value value, Ref *box);
/* The same through valueOf, which gives small values the boxes that autoboxing does. */
bool box_value_shared(Thread *t, JavaType type, Value value, Ref *box);
/* TYPE_NONE if `cls` is no box. */
JavaType boxed_type(const Class *cls);
/* The type and value in `box`; TYPE_NONE if it is no box. */
JavaType unbox_value(Ref box, Value *value);
/* Applies a widening primitive conversion or the identity (JLS 5.1.2). False if there is none. */
bool widen_value(JavaType from, JavaType to, Value *value);
/* "java/lang/Integer" for TYPE_INT. */
static inline const char *box_class_name(JavaType type) { return primitive_info(type)->box_name; }
