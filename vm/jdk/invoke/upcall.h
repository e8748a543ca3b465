/* Asking MethodHandleNatives to link what the VM does not. These run Java and root their results in the current scope;
 * null or false means that an exception is pending. */
#pragma once
#include "vm/core/objects/object.h"

Ref upcall_method_type(Thread *t, const Class *from, const Symbol *descriptor);
Ref upcall_method_handle(Thread *t, Class *from, uint16_t pool_index);
/* A primitive comes boxed. */
bool upcall_dynamic_constant(Thread *t, Class *from, uint16_t pool_index, Ref *constant);
/* What resolving the parts of a call site or dynamic constant throws reaches the program as an Error. */
void upcall_wrap_exception(Thread *t);
/* The static method that does the work of a METHOD_CALL_SITE or METHOD_POLYMORPHIC. It takes `appendix` last. */
Method *upcall_link(Thread *t, const Method *linker, Ref *appendix);
