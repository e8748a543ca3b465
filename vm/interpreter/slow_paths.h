/* What the dispatch loop leaves to functions, so that it stays small and its stack frame too. Each may collect garbage,
 * and gives false or null with an exception pending. */
#pragma once
#include "vm/core/threads/thread.h"

/* For an array access whose array is null or whose index is out of bounds. */
bool throw_bad_element(Thread *t, Ref array, int32_t index);
bool throw_bad_cast(Thread *t, const Class *cls, const Class *target);
bool throw_bad_store(Thread *t, const Class *cls);

/* The `new`, `anewarray` and `multianewarray` instructions. */
Ref interpret_new(Thread *t, Class *from, uint16_t index);
Ref interpret_new_array(Thread *t, Class *from, uint16_t index, int32_t length);
Ref interpret_new_multi(Thread *t, Class *from, uint16_t index, int dimensions, const Slot *lengths);

/* The bytecode index of the handler for the pending exception at `bci`, or -1. Failing to load a handler's class
 * replaces the exception. */
int32_t find_handler(Thread *t, const MethodBody *body, uint32_t bci);
