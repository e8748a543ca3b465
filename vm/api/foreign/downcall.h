/* Calls from Java to C through the foreign function API. */
#pragma once
#include "vm/core/threads/thread.h"

/* Runs MethodHandle.linkToNative, whose last argument is a NativeEntryPoint. */
bool foreign_downcall(Thread *t, const Method *linker, const Value *args, Value *result);
/* Whether its first argument is the function, and the others but the entry point are numbers that take C's registers
 * in their order. The result is then in the register that its type implies, and needs no narrowing. */
bool foreign_is_direct(const Method *linker, Ref entry_point);
