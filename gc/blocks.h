/* The heap's memory, in blocks: which is free, which is still zero, and how much may be handed out before the next
 * collection. Sizes are in granules.
 *
 * The heap's limit is on how many blocks are in use, and not on where they lie. It has several times as many addresses
 * as that, so a large object finds room however the pinned ones are scattered. */
#pragma once
#include "gc/marks.h"

enum {
    BLOCK_GRANULES = 4096,
    BLOCK_CARDS = BLOCK_GRANULES / CARD_GRANULES,
    FIRST_BLOCK = HEAP_START / BLOCK_GRANULES,
    BLOCK_LIMIT = FIRST_BLOCK + SPACE_MAX_HEAP / GC_GRANULE / BLOCK_GRANULES,
    MIN_RUN_GRANULES = 32, /* A shorter free run is not worth a refill. */
};

static inline Ref block_start(size_t index) { return (Ref)(index * BLOCK_GRANULES); }

/* By block: whether some of it was handed out since the last pause. No other block holds a young object. */
extern bool gc_is_touched[BLOCK_LIMIT] __attribute__((visibility("hidden")));
/* While blocks_note_young is on, the runs of blocks_reserve, which are marked although they are young. Else NULL. */
extern uint64_t *gc_young_runs __attribute__((visibility("hidden")));

/* For a thread that runs beside the program, while blocks_note_young is on. */
static inline bool blocks_is_old(Ref object) {
    return !gc_is_touched[object / BLOCK_GRANULES] ||
           (marks_test(gc_marks.bits, object) && !marks_test(gc_young_runs, object));
}

/* The heap has the addresses below `end`. `commit_tables` makes the caller's own tables writable up to a place. */
bool blocks_initialize(size_t capacity, Ref end, bool (*commit_tables)(Ref end), Error *error);
/* Before the first allocation: has the OS back the lowest `granules` now, as far as it will commit them. */
void blocks_pretouch(size_t granules);
/* Has several huge pages faulted in ahead of their use from now on, however small the heap is. */
void blocks_expect_growth(void);

/* Any running thread may call those that follow. */

/* No block from here on has ever been used. */
Ref blocks_frontier(void);
Ref blocks_committed_end(void);

/* These two give null when the budget is spent or the heap is full. */
/* Gives the caller all the free runs of the lowest block that has some. Returns its start. */
Ref blocks_take(void);
/* Gives the caller a run of at least `least` granules and at most `most`, not yet zeroed. */
Ref blocks_reserve(uint32_t least, uint32_t most, Ref *end);
/* Whether the block at `start` has no marked granule. Only for its taker. */
bool blocks_is_empty(Ref start);

typedef struct {
    size_t capacity;   /* Less than was asked for, while the system refuses to commit more. */
    size_t handed_out; /* Since the last pause. */
    size_t live;       /* Marked, as of each block's last survey. */
    size_t occupied;   /* That, and the free runs that allocation passes over. */
    size_t in_use;     /* The whole of each block that holds anything. */
    size_t resident;   /* That, and the empty blocks that the OS has not got back. */
    size_t regained;   /* What allocation has taken from it again since blocks_begin_release, but for huge arrays. */
} BlockTotals;
BlockTotals blocks_totals(void);

/* Sweeping after a full marking: surveys every block. Until then, a block seems as full as it was. Each step is short,
 * and false once there is nothing left. */
void blocks_begin_sweep(void);
bool blocks_sweep_step(void);
/* Likewise returns empty memory to the OS, but for what lies among the lowest `keep` free granules. Unless it is
 * `thorough`, it takes only whole huge pages. */
void blocks_begin_release(size_t keep, bool thorough);
bool blocks_release_step(void);

typedef struct {
    uint32_t live, room; /* The second is what allocation can get out of it. */
} BlockUse;
BlockUse blocks_use(size_t index);

/* The rest need the world stopped. */

/* From now on, surveys overwrite garbage. */
void blocks_poison_garbage(void);
/* From now on, allocation would rather take more memory than use short runs. */
void blocks_note_long_run(void);
/* Whether young collections copy their survivors. Those fill short runs, so allocation passes over more of them. */
void blocks_note_copying(bool copies);
/* The amount that may be handed out between two collections. */
void blocks_set_budget(size_t granules);
/* `runs` is a clear bitmap that covers the heap. NULL stops it, which may be done while the program runs too. */
void blocks_note_young(uint64_t *runs);
/* Before marking: takes back all that was handed out, leaving only the marks of earlier collections. */
void blocks_take_back(void);
/* After marking or evacuation: surveys the touched blocks. */
void blocks_survey_touched(void);

/* Touches and gives the lowest block from `*next` on that holds nothing young and has a free run of `least`, or null.
 * Moves `*next` past it. */
Ref blocks_take_for_copies(size_t *next, uint32_t least);

/* For evacuation, which ends with blocks_survey_touched. */

/* Nothing is placed in a withheld block. A touched one will be surveyed. */
void blocks_withhold(size_t index);
void blocks_touch(size_t index);
/* A free run for `granules` that starts no later than `latest`, or null. The caller marks it. An `exhaustive` search
 * passes over no run, and so costs time in proportion to the heap. */
Ref blocks_place(uint32_t granules, Ref latest, bool exhaustive);
/* What is free in the blocks that are still in use is then offered however little it is, and yet no longer counts
 * towards the heap's limit. */
void blocks_note_compaction(void);
