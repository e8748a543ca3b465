/* Calls from Java to C through the foreign function API. */
#pragma once
#include "vm/core/threads/thread.h"

/* Runs MethodHandle.linkToNative, whose last argument is a NativeEntryPoint. */
bool foreign_downcall(Thread *t, const Method *linker, const Value *args, Value *result);
