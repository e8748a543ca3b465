#include "gc/blocks.h"
#include "base/commit.h"
#include "base/memory.h"
#include "base/prefault.h"
#include "gc/cards.h"
#include <pthread.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    FIRST_BLOCK = HEAP_START / BLOCK_GRANULES,
    HUGE_PAGE_BLOCKS = 2 * SPACE_MB / GC_GRANULE / BLOCK_GRANULES,
    CROWDED_GRANULES = BLOCK_GRANULES / 8 * 7, /* A block that holds more is passed over, until the heap is tight. */
    FIRST_COMMITTED_BLOCKS = 10 * HUGE_PAGE_BLOCKS,
    HEAP_PER_SLACK = 32, /* Marking needs native memory too. */
    SIZE_CLASSES = 32,
    POISON = 0xde,
};

/* All zero: fresh from the OS. */
typedef struct {
    uint16_t occupied;
    bool dirty : 1; /* Its free runs may hold garbage. Changes only while the world is stopped. */
    bool : 0;
    bool touched : 1; /* Some of it was handed out since the last collection. */
    bool taken : 1;   /* All of it was. */
} Block;

typedef struct {
    Ref start, end;
} Run;

static struct {
    pthread_mutex_t lock;
    Block *blocks;
    size_t frontier, committed, end; /* Block indexes. */
    bool was_refused;                /* The last attempt to commit more failed. */
    size_t next_to_take;
    Ref next_to_reserve[SIZE_CLASSES]; /* Where the last search for each power of two ended. */
    VEC(Run) reserved;                 /* Marked until the next collection, so that nobody else finds them free. */
    size_t handed_out, budget;
    bool tight;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Ref block_start(size_t index) { return (Ref)(index * BLOCK_GRANULES); }
static Ref block_end_within(Ref granule, size_t end) {
    return (Ref)MIN((size_t)block_start(granule / BLOCK_GRANULES + 1), end);
}

/* The marks of an aligned piece of the shortest useful run. */
static const uint32_t *piece_at(Ref start) {
    _Static_assert(MIN_RUN_GRANULES == 32, "a piece has a bit for each granule of a run");
    return (const uint32_t *)gc_marks + start / MIN_RUN_GRANULES;
}

static void rewind_searches(void) {
    heap.next_to_take = FIRST_BLOCK;
    for (size_t i = 0; i < SIZE_CLASSES; i++) heap.next_to_reserve[i] = HEAP_START;
}

static size_t bytes_of(size_t blocks) { return blocks * BLOCK_GRANULES * GC_GRANULE; }

static bool commit_up_to(size_t end, size_t slack) {
    end = MIN(ALIGN_UP(end, HUGE_PAGE_BLOCKS), heap.end);
    if (!marks_commit(block_start(end)) || !cards_commit(block_start(end)) ||
        !gc_table_commit(heap.blocks, sizeof(Block), BLOCK_GRANULES, block_start(end)) ||
        !commit_memory(ref_address(block_start(heap.committed)), bytes_of(end - heap.committed), slack))
        return false;
    heap.committed = end;
    return true;
}

/* Growing by a quarter takes few system calls. Near the system's limit it grows by what is needed. */
static bool make_usable(size_t end) {
    if (LIKELY(end <= heap.committed)) return true;
    const size_t size = heap.committed - FIRST_BLOCK,
                 slack = COMMIT_SLACK + bytes_of(end - FIRST_BLOCK) / HEAP_PER_SLACK;
    const size_t ample = heap.committed + MAX(size / 4, FIRST_COMMITTED_BLOCKS);
    heap.was_refused = !(ample > end && !heap.was_refused && commit_up_to(ample, slack)) && !commit_up_to(end, slack);
    return !heap.was_refused;
}

bool blocks_initialize(Ref end, Error *error) {
    heap.frontier = heap.committed = FIRST_BLOCK;
    heap.end = end / BLOCK_GRANULES;
    rewind_searches();
    /* Advice only: small pages work too, at several times the cost. */
    madvise(ref_address(HEAP_START), (size_t)(end - HEAP_START) * GC_GRANULE, MADV_HUGEPAGE);
    return (heap.blocks = gc_table_reserve(sizeof(Block), BLOCK_GRANULES, end, error)) &&
           (commit_up_to(FIRST_BLOCK + FIRST_COMMITTED_BLOCKS, 0) ||
            error_from_errno(error, "cannot commit memory for the heap"));
}

size_t blocks_capacity(void) { return ((heap.was_refused ? heap.committed : heap.end) - FIRST_BLOCK) * BLOCK_GRANULES; }
Ref blocks_frontier(void) { return block_start(heap.frontier); }
size_t blocks_handed_out(void) { return __atomic_load_n(&heap.handed_out, __ATOMIC_RELAXED); }
bool blocks_are_tight(void) { return heap.tight; }
bool blocks_is_empty(Ref start) { return !heap.blocks[start / BLOCK_GRANULES].occupied; }
void blocks_set_budget(size_t granules) { heap.budget = granules; }

static bool is_available(const Block *block) {
    return !block->taken && (heap.tight || block->occupied <= CROWDED_GRANULES);
}

/* Halfway through a huge page that is new to the heap, so that a run which stops there wastes little. */
static void prefault_after(size_t index) {
    const size_t next = ALIGN_UP(index, HUGE_PAGE_BLOCKS);
    if (index % HUGE_PAGE_BLOCKS == HUGE_PAGE_BLOCKS / 2 && next + HUGE_PAGE_BLOCKS <= heap.committed &&
        !heap.blocks[next].dirty && !heap.blocks[next].touched &&
        heap.handed_out + HUGE_PAGE_BLOCKS / 2 * BLOCK_GRANULES < heap.budget)
        prefault(ref_address(block_start(next)), bytes_of(HUGE_PAGE_BLOCKS));
}

static void hand_out(size_t index, size_t granules) {
    if (!heap.blocks[index].touched) prefault_after(index);
    heap.blocks[index].touched = true;
    heap.frontier = MAX(heap.frontier, index + 1);
    __atomic_store_n(&heap.handed_out, heap.handed_out + granules, __ATOMIC_RELAXED);
}

static Ref take_locked(void) {
    if (heap.handed_out >= heap.budget) return 0;
    while (heap.next_to_take < heap.end && make_usable(heap.next_to_take + 1)) {
        const size_t index = heap.next_to_take++;
        Block *block = &heap.blocks[index];
        if (!is_available(block)) continue;
        block->taken = true;
        hand_out(index, BLOCK_GRANULES - block->occupied);
        return block_start(index);
    }
    return 0;
}

Ref blocks_take(void) {
    pthread_mutex_lock(&heap.lock);
    const Ref start = take_locked();
    pthread_mutex_unlock(&heap.lock);
    return start;
}

/* Where the free run at `start` ends, looking no further than `most` granules. */
static Ref free_run_end(Ref start, uint32_t most) {
    const size_t limit = MIN((size_t)start + most, (size_t)block_start(heap.end));
    Ref at = start;
    while (at < limit && is_available(&heap.blocks[at / BLOCK_GRANULES])) {
        const Ref stop = block_end_within(at, limit);
        at = blocks_is_empty(at) ? stop : marks_find(at, stop, true);
        if (at < stop) break;
    }
    return at;
}

/* Old blocks are full of holes that are too short. Looking for a free piece passes over most of them in one step. */
static Ref next_candidate(Ref start, Ref end) {
    if (heap.tight) return marks_find(start, end, false);
    Ref at = ALIGN_UP(start + 1, MIN_RUN_GRANULES);
    while (at < end && *piece_at(at)) at += MIN_RUN_GRANULES;
    return at;
}

static Run find_run(Ref start, uint32_t least, uint32_t most) {
    while ((size_t)start + least <= block_start(heap.end)) {
        const Ref end = free_run_end(start, most);
        if (end - start >= least) return (Run){start, end};
        const Ref next_block = block_start(end / BLOCK_GRANULES + 1);
        start = is_available(&heap.blocks[end / BLOCK_GRANULES]) ? next_candidate(end, next_block) : next_block;
    }
    return (Run){0};
}

static Run reserve_locked(uint32_t least, uint32_t most) {
    if (heap.handed_out + least > heap.budget) return (Run){0};
    Ref *search = &heap.next_to_reserve[__builtin_clz(least)];
    const Run run = find_run(*search, least, most);
    if (!run.start || !make_usable((run.end - 1) / BLOCK_GRANULES + 1)) return (Run){0};
    *search = run.end;
    VEC_PUSH(&heap.reserved, run);
    marks_set_range(run.start, run.end);
    for (Ref at = run.start, stop; at < run.end; at = stop) {
        stop = block_end_within(at, run.end);
        Block *block = &heap.blocks[at / BLOCK_GRANULES];
        block->occupied = (uint16_t)MIN(block->occupied + stop - at, (Ref)BLOCK_GRANULES);
        hand_out(at / BLOCK_GRANULES, stop - at);
    }
    return run;
}

Ref blocks_reserve(uint32_t least, uint32_t most, Ref *end) {
    pthread_mutex_lock(&heap.lock);
    const Run run = reserve_locked(least, most);
    pthread_mutex_unlock(&heap.lock);
    *end = run.end;
    return run.start;
}

static void fill(Ref start, Ref end, int byte) { memset(ref_address(start), byte, (size_t)(end - start) * GC_GRANULE); }

void gc_zero(Ref start, Ref end) {
    for (Ref at = start, stop; at < end; at = stop) {
        stop = block_end_within(at, end);
        if (heap.blocks[at / BLOCK_GRANULES].dirty) fill(at, stop, 0);
    }
}

size_t blocks_resident(void) {
    size_t count = 0;
    pthread_mutex_lock(&heap.lock);
    for (size_t i = FIRST_BLOCK; i < heap.frontier; i++) count += heap.blocks[i].dirty || heap.blocks[i].touched;
    pthread_mutex_unlock(&heap.lock);
    return count * BLOCK_GRANULES;
}

void blocks_take_back(void) {
    for (size_t i = 0; i < heap.reserved.count; i++)
        marks_clear_range(heap.reserved.items[i].start, heap.reserved.items[i].end);
    heap.reserved.count = 0;
    heap.handed_out = 0;
    rewind_searches();
}

/* Counts in pieces, which is quick and errs towards "occupied". */
static uint16_t count_occupied(size_t index) {
    const uint32_t *pieces = piece_at(block_start(index));
    uint32_t count = 0;
    for (size_t i = 0; i < BLOCK_GRANULES / MIN_RUN_GRANULES; i++) count += pieces[i] != 0;
    return (uint16_t)(count * MIN_RUN_GRANULES);
}

static void poison_garbage(size_t index) {
    const Ref end = block_start(index + 1);
    for (Ref at = block_start(index), stop; (at = marks_find(at, end, false)) < end; at = stop) {
        stop = marks_find(at, end, true);
        fill(at, stop, POISON);
    }
}

size_t blocks_survey(bool all, bool poison) {
    size_t occupied = 0;
    for (size_t i = FIRST_BLOCK; i < heap.frontier; i++) {
        Block *block = &heap.blocks[i];
        if (block->touched || (all && block->occupied)) {
            *block = (Block){.occupied = count_occupied(i), .dirty = true};
            if (poison) poison_garbage(i);
        }
        occupied += block->occupied > CROWDED_GRANULES ? BLOCK_GRANULES : block->occupied;
    }
    return occupied;
}

void blocks_set_tight(bool tight) { heap.tight = tight; }

static bool is_releasable(size_t first, size_t end) {
    bool dirty = false;
    for (size_t i = first; i < end; i++) {
        if (heap.blocks[i].occupied) return false;
        dirty |= heap.blocks[i].dirty;
    }
    return dirty;
}

/* Works in whole huge pages, since releasing part of one would split it. */
void blocks_release(size_t keep) {
    size_t index = FIRST_BLOCK;
    for (size_t kept = 0; index < heap.frontier && kept < keep; index++)
        if (is_available(&heap.blocks[index])) kept += BLOCK_GRANULES - heap.blocks[index].occupied;
    for (index = ALIGN_UP(index, HUGE_PAGE_BLOCKS); index < heap.frontier; index += HUGE_PAGE_BLOCKS) {
        const size_t count = MIN((size_t)HUGE_PAGE_BLOCKS, heap.end - index);
        if (is_releasable(index, index + count) &&
            !madvise(ref_address(block_start(index)), bytes_of(count), MADV_DONTNEED))
            memset(&heap.blocks[index], 0, count * sizeof(Block));
    }
}
