/* Refilling a thread's buffer. This is where sweeping happens: a free run is found and zeroed just before its use. */
#pragma once
#include "gc.h"

/* Both give zeroed memory, or null when the budget is spent or the heap is full. The second leaves nothing behind from
 * which the next object could be made without a call. */
Ref buffer_allocate(GcBuffer *buffer, uint32_t granules);
Ref buffer_allocate_alone(uint32_t granules);
/* Moves the buffer on to the next free run of its block that has `least` granules, and does not zero it. */
bool buffer_next_run(GcBuffer *buffer, uint32_t least);
