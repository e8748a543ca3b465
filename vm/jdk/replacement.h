/* Replacements: natives that stand in for a method of the JDK in its common case, and leave the rest to its bytecode.
 * Unlike an intrinsic, one always has a frame, and may call Java. Reflection sees the method as it was. */
#pragma once
#include "vm/core/threads/native.h"

/* Makes a method of a class that has just been parsed a native. Its bytecode moves to an injected, private twin, and
 * the table of methods moves too. */
void replacement_attach(Class *draft, size_t method_index);

/* The twin of a replaced method. NULL gives NULL, so that the result of KNOWN_METHOD can be passed in. */
Method *replacement_original(const Method *method);
/* Passes the running replacement's call on to the bytecode, whose frame takes its place in stack traces. */
NativeFunction replacement_decline;
/* The same as its last act, so that a continuation may yield in the bytecode. */
NativeFunction replacement_hand_over;
/* Likewise, to another method that takes the same arguments. Its class is initialized. */
bool replacement_hand_to(Thread *t, Method *callee, const Value *args, Value *result);
