/* Marking what is reachable, without recursion. */
#pragma once
#include "gc/cards.h"
#include "gc/work.h"

extern GcClient gc_client __attribute__((visibility("hidden")));

enum { OUTLINE_SLOTS = 32 };

/* Sets gc_client. Up to `threads` will mark at once. */
void trace_initialize(const GcClient *client, size_t threads);

static inline Ref *array_slots(Ref array) { return (Ref *)((char *)ref_address(array) + gc_client.array_offset); }

static inline Ref *shape_slot(Ref object, GcShape shape, uint32_t index) {
    return shape.offsets ? (Ref *)((char *)ref_address(object) + shape.offsets[index]) : array_slots(object) + index;
}

/* The slots that an array has in the granules [start, end). */
static inline SlotRange array_slots_within(Ref array, GcShape shape, Ref start, Ref end) {
    Ref *const first = array_slots(array), *const last = first + shape.slot_count;
    Ref *const low = ref_address(start), *const high = ref_address(end);
    return (SlotRange){first > low ? first : low, last < high ? last : high};
}

/* One thread's part of a marking. */
typedef struct __attribute__((aligned(128))) {
    Work work;
    VEC(Ref) weak; /* The weak objects that it has come across. */
    size_t marked; /* Granules. */
} Tracer;

/* Marking in a pause, into gc_marks. */

/* A young marking adds the cards of what it marks to `promoted`, which may be NULL. */
void trace_begin(GcKind kind, CardSet *promoted);
/* These queue work and mark nothing. */
void trace_add(Ref object);
void trace_add_roots(GcRootScope scope);
/* Queues the young objects that dirty cards refer to, and drains if they are many. For `dirty`, see cards.h. */
void trace_add_remembered(CardSet *dirty);
/* For gc_next_weak to give. */
void trace_add_weak(const Ref *objects, size_t count);
/* Marks all that the queued work reaches, and the roots that this implies. */
void trace_drain(void);
/* The granules marked since trace_begin. */
size_t trace_end(void);

/* Marking old objects beside the program, into other marks. One thread at a time may use a tracer. */

void trace_old_add(Tracer *tracer, Marks marks, Ref object);
/* What a marked object refers to, as for CardVisit. */
void trace_old_add_slots(Tracer *tracer, Marks marks, Ref object, GcShape shape, Ref start, Ref end);
/* Does a bounded part of the queued work, of which there must be some. */
void trace_old_step(Tracer *tracer, Marks marks);
