/* Throwing compiled code away, stored code too, because a class that it links to is gone. See vm/classes/unlink.h.
 * The test is put to the method that was compiled, and to each inlined one that links to another class.
 * The world must be stopped, or not yet started. */
#pragma once
#include "vm/types.h"
#include <stdbool.h>

typedef bool MethodTest(const Method *method);

bool discard_would_hit_running_code(MethodTest *is_stale);
/* Calls of that code go to the interpreter from now on. */
void discard_code_with(MethodTest *is_stale);
