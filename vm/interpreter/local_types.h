/* Which locals have a value at an instruction, whether or not it will be read: those of one type on every path. */
#pragma once
#include "vm/classfile/flow.h"

/* One for each local, before the instruction at `bci`: int, long, float, double, reference, or TYPE_NONE. What a
 * subroutine stores does not count after its return. NULL if the budget is spent, or the instruction is unreachable. */
const JavaType *local_types_at(Budget *budget, const Flow *flow, uint32_t bci);
