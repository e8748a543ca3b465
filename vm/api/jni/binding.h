/* Binding native methods to JNI code, and calling them. */
#pragma once
#include "vm/api/jni/downcall.h"
#include "vm/core/threads/native.h"

/* `code` may be NULL. The JDK's libraries register wrappers for natives that the VM has itself, and those stay the
 * VM's. */
void binding_register(Thread *t, const Method *method, void *code);

/* Calls the JNI function, which it first finds if need be. `args` is as downcall_run needs it. */
bool binding_call_jni(Thread *t, Method *method, const Value *args, Value *result);
