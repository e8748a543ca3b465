/* Marking what is reachable, without recursion. Needs the world stopped. */
#pragma once
#include "gc.h"

extern GcClient gc_client __attribute__((visibility("hidden")));

/* Sets gc_client. Up to `threads` will mark at once. */
void trace_initialize(const GcClient *client, size_t threads);

static inline Ref shape_slot(Ref object, GcShape shape, uint32_t index) {
    const size_t offset = shape.offsets ? shape.offsets[index] : gc_client.array_offset + index * sizeof(Ref);
    return *(const Ref *)((const char *)ref_address(object) + offset);
}

/* These queue work and mark nothing. The second takes what a marked object refers to: all of it, or for an array what
 * its granules in [start, end) do. */
void trace_add_roots(GcKind kind);
void trace_add_marked(Ref object, GcShape shape, Ref start, Ref end);

/* Marks all that the queued work reaches. */
void trace_drain(void);
/* The granules marked since the last call. */
size_t trace_take_count(void);
