/* Throwing compiled code away, stored code too, because a class that it links to is gone. See vm/core/frozen/unlink.h.
 * The test is put to the method that was compiled, and to each inlined one that links to another class.
 *
 * A frame may be in such code. It cannot be left at a call, so the code has exits: one byte that does nothing, with a
 * full frame state, before the first use of such a link after each safepoint. Discarding makes those bytes fault, and
 * the interpreter then takes the frame over and links anew. Links to core classes have no exits.
 *
 * The world must be stopped, or not yet started. */
#pragma once
#include "types.h"
#include <stdbool.h>

typedef bool MethodTest(const Method *method);

/* Calls of that code go to the interpreter from now on, and so do its frames at their next exit. */
void discard_code_with(MethodTest *is_stale);
