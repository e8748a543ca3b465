/* Checks on the values that an agent puts into a frame. */
#pragma once
#include "vm/api/jvmti/stack.h"

/* Whether `object` is null, or has a supertype of the name that the field descriptor at `type` gives. */
bool object_fits(Ref object, const char *type);
/* Whether the arguments of the newest frame could be passed again. The bytecode may have put something else in their
 * place, and compiled code may have let them go. */
bool locals_hold_arguments(JavaThread thread, const StackIter *top);
