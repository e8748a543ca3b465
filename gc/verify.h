/* Checks the heap by a walk of its own, which shares nothing with marking. Needs the world stopped. */
#pragma once
#include "gc.h"

/* Stops the VM, with the path from a root, at a reachable reference that is no sound object; or, `after_marking`, at
 * one that is not marked. */
void verify_heap(bool after_marking);
