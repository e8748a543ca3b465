/* Policies decide when to collect and what. They share one heap layout and one write barrier, so compiled code suits
 * them all. Sizes are in granules, and costs in nanoseconds of processor time, which a busy machine does not inflate.
 * Only one thread at a time calls in: one that has stopped the world, or one that keeps it from stopping. */
#pragma once
#include "base/memory.h"
#include "gc.h"

typedef struct {
    size_t budget;   /* How much to allocate before the next collection. */
    GcKind kind;     /* What that collection is. */
    size_t headroom; /* How much free memory will be needed before the next full marking, and is worth keeping. */
} GcPlan;

typedef struct {
    const char *name;
    bool collects, has_young;
} GcPolicy;

/* The options' policy may be NULL for the default. */
const GcPolicy *gc_policy_initialize(const GcOptions *options, Error *error);
int64_t gc_policy_pause_goal(void);

/* What has happened. A pause comes first, with how many threads had a buffer and how much they had been given. */
void gc_policy_note_pause(size_t buffer_count, size_t allocated);
void gc_policy_note_young(size_t allocated, size_t survived, int64_t cost);
void gc_policy_note_cycle_start(void);
/* After a full marking, and after the sweep that follows it. */
void gc_policy_note_marking_end(bool was_concurrent);
void gc_policy_note_sweep(int64_t marking_cost);
int64_t gc_policy_marking_cost(void);

/* While marking `is_behind`, collections come as often as they may. */
GcPlan gc_policy_plan(bool is_in_cycle, bool is_behind);
/* How much a young collection may copy. With 0 it marks in place. */
size_t gc_policy_copy_limit(size_t allocated);
/* After a young collection: whether it is time to mark the old objects, and too slow to do that in one pause. */
bool gc_policy_wants_cycle(void);
bool gc_policy_full_marking_is_short(void);
/* Whether a concurrent marking that has marked so much risks running out of room. */
bool gc_policy_is_behind(size_t marked);

typedef VEC(uint32_t) BlockList;
typedef enum {
    SOURCES_IF_NEEDED,  /* The sparse blocks, if the program would otherwise lack room or hold too much memory. */
    SOURCES_TO_SHRINK,  /* The sparse blocks, if they are many. */
    SOURCES_EVERYTHING, /* All blocks that are in use. */
} SourceChoice;
/* The blocks to evacuate, in rising order. The caller frees the list. */
BlockList gc_policy_choose_sources(SourceChoice choice);
bool gc_policy_is_sparse(size_t block);
/* How much one pause may evacuate, and how many cards it may update. */
size_t gc_policy_evacuation_limit(void);
size_t gc_policy_update_limit(void);

/* Starts to release the memory that will not be needed before the next marking. A program that asks to shrink is often
 * about to go idle, and keeps only a nursery. One that `is_idle` keeps only what the initial size demands. */
void gc_policy_begin_release(SourceChoice choice, bool is_idle);
