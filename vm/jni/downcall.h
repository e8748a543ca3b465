/* Calling the JNI function behind a native method. */
#pragma once
#include "vm/runtime/thread.h"

/* Where each of a method's arguments goes. It lives as long as the method. */
typedef struct Downcall Downcall;
const Downcall *downcall_plan(const Method *method);

/* Runs `code` as a blocked thread, in a local frame of its own. False: an exception is pending. */
bool downcall_run(Thread *t, const Downcall *plan, void *code, const Value *args, Value *result);
