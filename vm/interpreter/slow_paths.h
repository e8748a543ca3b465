/* What the dispatch loop leaves to functions, so that it stays small and its stack frame too. Each may collect garbage,
 * and gives false or null with an exception pending. */
#pragma once
#include "vm/core/threads/thread.h"

/* With the operands that each takes. A class is given by its offset. */
typedef enum {
    FAILED_NULL,
    FAILED_DIVISION,
    FAILED_INDEX,  /* index, length */
    FAILED_LENGTH, /* length */
    FAILED_CAST,   /* the object's class, the target */
    FAILED_STORE,  /* the object's class */
} FailedCheck;
bool throw_failed_check(Thread *t, FailedCheck failure, int32_t first, int32_t second);
/* The name of what that throws. It never fails. */
const char *failed_check_class(FailedCheck failure);
/* For an array access whose array is null or whose index is out of bounds. */
bool throw_bad_element(Thread *t, Ref array, int32_t index);

/* The `new`, `anewarray` and `multianewarray` instructions. */
Ref interpret_new(Thread *t, Class *from, uint16_t index);
Ref interpret_new_array(Thread *t, Class *from, uint16_t index, int32_t length);
Ref interpret_new_multi(Thread *t, Class *from, uint16_t index, int dimensions, const Slot *lengths);

/* The bytecode index of the handler for the pending exception at `bci`, or -1. Failing to resolve a handler's class
 * replaces the exception, and as on HotSpot a LinkageError counts as thrown in that handler. */
int32_t find_handler(Thread *t, const MethodBody *body, uint32_t bci);
