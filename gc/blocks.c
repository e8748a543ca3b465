#include "gc/blocks.h"
#include "base/commit.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/prefault.h"
#include <emmintrin.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    HUGE_PAGE_BLOCKS = 2 * SPACE_MB / GC_GRANULE / BLOCK_GRANULES,
    FIRST_COMMITTED_BLOCKS = 10 * HUGE_PAGE_BLOCKS,
    LARGE_HEAP_BLOCKS = 64 * HUGE_PAGE_BLOCKS,
    HUGE_RUN_BLOCKS = 2 * HUGE_PAGE_BLOCKS,
    GROWING_PREFAULT_LEAD = 3, /* Huge pages. */
    LEAST_PREFAULT_LEAD = 6,
    MOST_PREFAULT_LEAD = 24,
    HEAP_PER_PREFAULT_LEAD = 20,
    SMALL_HEAP_PER_PREFAULT_LEAD = 9,
    HEAP_PER_SLACK = 32,             /* Marking needs native memory too. */
    LEAST_ROOM = BLOCK_GRANULES / 8, /* A block that has less to give is passed over. */
    /* A small heap asks for so much more for each run, which costs a refill and shares cards with old objects. A large
     * one would pay more for the memory and the evacuations than it saves, unless copies fill what it passes over. */
    RUN_COST = 64,
    LONG_RUN_FACTOR = 4, /* In a long run, the page faults for more memory no longer matter. Nor with copying. */
    SIZE_CLASSES = 32,
    POISON = 0xde,
};

/* All zero: fresh from the OS. */
typedef struct {
    uint16_t live;
    uint16_t wasted;      /* In free runs that are too short to use. */
    uint16_t longest_run; /* If it is not empty. Reservations leave it too high. */
    uint8_t run_weight;   /* What its other free runs cost, in RUN_COST, if the heap could afford to be choosy. */
    bool dirty;           /* Its free runs may hold garbage. */
    bool is_prefaulted;   /* The huge page that it starts is to be cleared ahead of its use. */
    bool is_compacted;    /* However little room it has is worth using. */
    bool taken;           /* All of it was handed out since the last pause, or it is withheld. */
} Block;

typedef struct {
    Ref start, end;
} Run;

bool gc_is_touched[BLOCK_LIMIT];
uint64_t *gc_young_runs;

static struct {
    MUTEX(RANK_OBJECTS) lock;
    uint32_t waits_begun, waits_ended; /* For that lock. */
    Block *blocks;
    bool (*commit_tables)(Ref end);
    size_t frontier, committed, end; /* Block indexes. */
    bool was_refused;                /* The last attempt to commit more failed. */
    size_t capacity, excused;        /* Counts of blocks. So many may be in use. */
    size_t in_use, resident;         /* Likewise. */
    size_t live, occupied;
    size_t handed_out, budget;
    size_t regained; /* Blocks. */
    bool poisons, is_long_run, has_copying, expects_growth;
    size_t next_to_take;
    Ref next_to_reserve[SIZE_CLASSES]; /* Where the last search for each power of two ended. */
    VEC(Run) reserved;                 /* Marked until the next pause, so that nobody else finds them free. */
    size_t next_to_sweep, next_to_release;
    bool releases_thoroughly;
    size_t small_pages_from; /* A block index, or 0 if all the heap may have huge pages. */
} heap;

static void lock_heap(void) {
    if (mutex_try_lock(&heap.lock)) return;
    __atomic_add_fetch(&heap.waits_begun, 1, __ATOMIC_RELAXED);
    mutex_lock(&heap.lock);
    __atomic_add_fetch(&heap.waits_ended, 1, __ATOMIC_RELAXED);
}

/* A mutex is not fair. Steps that take it back to back would keep allocation waiting until the last of them. */
static void lock_heap_in_turn(void) {
    const uint32_t begun = __atomic_load_n(&heap.waits_begun, __ATOMIC_RELAXED);
    while ((int32_t)(begun - __atomic_load_n(&heap.waits_ended, __ATOMIC_RELAXED)) > 0) sched_yield();
    lock_heap();
}

static Ref block_end_within(Ref granule, size_t end) {
    return (Ref)MIN((size_t)block_start(granule / BLOCK_GRANULES + 1), end);
}
static size_t bytes_of(size_t blocks) { return blocks * BLOCK_GRANULES * GC_GRANULE; }
static bool is_in_use(size_t index) { return heap.blocks[index].live || gc_is_touched[index]; }

/* The marks of an aligned piece of the shortest useful run. */
static const uint32_t *piece_at(Ref start) {
    _Static_assert(MIN_RUN_GRANULES == 32, "a piece has a bit for each granule of a run");
    return (const uint32_t *)gc_marks.bits + start / MIN_RUN_GRANULES;
}

static void rewind_searches(void) {
    heap.next_to_take = FIRST_BLOCK;
    for (size_t i = 0; i < SIZE_CLASSES; i++) heap.next_to_reserve[i] = HEAP_START;
}

/* Advice only: small pages work too, at several times the cost. */
static void advise_from(size_t index, int advice) {
    madvise(ref_address(block_start(index)), bytes_of(heap.end - index), advice);
}

/* Committing and releasing. */

static bool commit_up_to(size_t end, size_t slack) {
    end = MIN(ALIGN_UP(end, HUGE_PAGE_BLOCKS), heap.end);
    if (!marks_commit(gc_marks, block_start(end)) || !heap.commit_tables(block_start(end)) ||
        !gc_table_commit(heap.blocks, sizeof(Block), BLOCK_GRANULES, block_start(end)) ||
        !commit_memory(ref_address(block_start(heap.committed)), bytes_of(end - heap.committed), slack))
        return false;
    __atomic_store_n(&heap.committed, end, __ATOMIC_RELEASE);
    return true;
}

bool gc_may_read(Ref object) {
    return object >= HEAP_START && object / BLOCK_GRANULES < __atomic_load_n(&heap.committed, __ATOMIC_ACQUIRE);
}

/* Growing by a quarter takes few system calls. Near the system's limit it grows by what is needed. */
static bool make_usable(size_t end) {
    if (LIKELY(end <= heap.committed)) return true;
    const size_t size = heap.committed - FIRST_BLOCK,
                 slack = COMMIT_SLACK + bytes_of(end - FIRST_BLOCK) / HEAP_PER_SLACK;
    const size_t ample = MIN(heap.committed + MAX(size / 4, FIRST_COMMITTED_BLOCKS), FIRST_BLOCK + heap.capacity);
    heap.was_refused = !(ample > end && !heap.was_refused && commit_up_to(ample, slack)) && !commit_up_to(end, slack);
    return !heap.was_refused;
}

bool blocks_initialize(size_t capacity, Ref end, bool (*commit_tables)(Ref end), Error *error) {
    heap.frontier = heap.committed = FIRST_BLOCK;
    heap.capacity = capacity / BLOCK_GRANULES;
    heap.end = end / BLOCK_GRANULES;
    heap.next_to_sweep = heap.next_to_release = BLOCK_LIMIT;
    heap.commit_tables = commit_tables;
    rewind_searches();
    advise_from(FIRST_BLOCK, MADV_HUGEPAGE);
    return marks_reserve(&gc_marks, end, error) &&
           (heap.blocks = gc_table_reserve(sizeof(Block), BLOCK_GRANULES, end, error)) &&
           (commit_up_to(FIRST_BLOCK + MIN(heap.capacity, (size_t)FIRST_COMMITTED_BLOCKS), 0) ||
            error_from_errno(error, "cannot commit memory for the heap"));
}

void blocks_pretouch(size_t granules) {
    const size_t end = FIRST_BLOCK + MIN(granules / BLOCK_GRANULES, heap.capacity);
    while (heap.committed < end && make_usable(heap.committed + 1)) continue;
    volatile char *const start = ref_address(HEAP_START);
    for (size_t at = 0; at < bytes_of(MIN(end, heap.committed) - FIRST_BLOCK); at += PAGE_BYTES) start[at] = 0;
}

/* None of them is in use. */
static void release(size_t first, size_t end) {
    size_t dirty = 0;
    for (size_t i = first; i < end; i++) dirty += heap.blocks[i].dirty;
    if (!dirty || madvise(ref_address(block_start(first)), bytes_of(end - first), MADV_DONTNEED)) return;
    for (size_t i = first; i < end; i++) heap.blocks[i].dirty = false;
    heap.resident -= dirty;
    marks_release(gc_marks, block_start(first), block_start(end));
}

/* Releases what is not in use of the huge page at `first`. Releasing a part splits the page. */
static void release_page(size_t first, bool may_split) {
    const size_t end = MIN(first + HUGE_PAGE_BLOCKS, heap.committed);
    for (size_t start = first, stop; start < end; start = stop + 1) {
        for (stop = start; stop < end && !is_in_use(stop);) stop++;
        if (stop < end && !may_split) return;
        release(start, stop);
    }
}

/* A large object may have gone beyond empty blocks that were too scattered for it. The process must not pay for both.
 */
static void shed_excess(void) {
    for (size_t page = ALIGN_UP(heap.frontier, HUGE_PAGE_BLOCKS);
         page > FIRST_BLOCK && heap.resident > MAX(heap.capacity, heap.in_use) + HUGE_PAGE_BLOCKS;)
        release_page(page -= HUGE_PAGE_BLOCKS, true);
}

/* Finding free runs. */

static size_t capacity_blocks(void) {
    return heap.was_refused ? MIN(heap.capacity, heap.committed - FIRST_BLOCK) : heap.capacity;
}
static bool may_use_more(size_t blocks) { return heap.in_use + blocks <= heap.capacity + heap.excused; }

/* What allocation can get out of a block. */
static uint32_t room_in(const Block *block) {
    const int room = BLOCK_GRANULES - block->live - block->wasted;
    return room >= (block->is_compacted ? MIN_RUN_GRANULES : LEAST_ROOM + block->run_weight * RUN_COST) ? (uint32_t)room
                                                                                                        : 0;
}

/* In huge pages. A virtual machine may take 20 ms over one, so a heap that can spare it keeps a whole nursery ready. */
static size_t prefault_lead(void) {
    const size_t pages = heap.in_use / HUGE_PAGE_BLOCKS;
    if (heap.in_use < LARGE_HEAP_BLOCKS)
        return MAX(pages / SMALL_HEAP_PER_PREFAULT_LEAD, heap.expects_growth ? GROWING_PREFAULT_LEAD + 1U : 1U) - 1;
    return MIN(MAX(pages / HEAP_PER_PREFAULT_LEAD, LEAST_PREFAULT_LEAD), MOST_PREFAULT_LEAD);
}

static void prefault_page(size_t first, uint8_t patience) {
    Block *block = &heap.blocks[first];
    if (first + HUGE_PAGE_BLOCKS > MIN(heap.committed, FIRST_BLOCK + heap.capacity) || block->dirty ||
        block->is_prefaulted || gc_is_touched[first])
        return;
    block->is_prefaulted = true;
    prefault_unless_late(ref_address(block_start(first)), bytes_of(HUGE_PAGE_BLOCKS), patience);
    if (heap.expects_growth && !patience)
        prefault(gc_marks.bits + first * BLOCK_CARDS, HUGE_PAGE_BLOCKS * BLOCK_CARDS * sizeof *gc_marks.bits);
}

void blocks_expect_growth(void) {
    heap.expects_growth = true;
    for (size_t page = 1; page <= prefault_lead(); page++) prefault_page(FIRST_BLOCK + page * HUGE_PAGE_BLOCKS, 0);
}

/* Halfway through a huge page, so that a run which stops there wastes little. The smallest heap clears the next only if
 * it will reach that before it collects. A large one may grow faster than one thread can clear pages, and asks only for
 * the furthest, so that the two never clear the same one. */
static void prefault_after(size_t index) {
    if (index % HUGE_PAGE_BLOCKS != HUGE_PAGE_BLOCKS / 2) return;
    const size_t lead = prefault_lead(), next = ALIGN_UP(index, HUGE_PAGE_BLOCKS);
    if (heap.in_use >= LARGE_HEAP_BLOCKS) return prefault_page(next + lead * HUGE_PAGE_BLOCKS, (uint8_t)(lead / 2));
    if (!lead && heap.handed_out + HUGE_PAGE_BLOCKS / 2 * BLOCK_GRANULES >= heap.budget) return;
    for (size_t page = 0; page <= lead; page++) prefault_page(next + page * HUGE_PAGE_BLOCKS, 0);
}

/* Adds a block to the totals, or with a `sign` of -1 takes it out. */
static void count_block(const Block *block, int sign) {
    heap.live += (size_t)(sign * block->live);
    heap.occupied += (size_t)(sign * (BLOCK_GRANULES - (int)room_in(block)));
}

void blocks_touch(size_t index) {
    if (gc_is_touched[index]) return;
    const Block *block = &heap.blocks[index];
    heap.in_use += !block->live;
    heap.resident += !block->dirty;
    heap.frontier = MAX(heap.frontier, index + 1);
    gc_is_touched[index] = true;
    if (UNLIKELY(heap.small_pages_from) && index >= heap.small_pages_from) {
        advise_from(heap.small_pages_from, MADV_HUGEPAGE);
        heap.small_pages_from = 0;
    }
}

/* Empty memory is seldom where a huge run needs it, so keeping some for that would only add to the peak. */
static void hand_out(size_t index, size_t granules, bool is_of_huge_run) {
    heap.regained += !is_of_huge_run && index < heap.frontier && !gc_is_touched[index] && !heap.blocks[index].dirty;
    if (!gc_is_touched[index]) prefault_after(index);
    blocks_touch(index);
    heap.handed_out += granules;
}

static Ref take_locked(void) {
    if (heap.handed_out >= heap.budget) return 0;
    const bool may_be_empty = may_use_more(1);
    while (heap.next_to_take < (may_be_empty ? heap.end : heap.frontier) && make_usable(heap.next_to_take + 1)) {
        const size_t index = heap.next_to_take++;
        Block *block = &heap.blocks[index];
        if (block->taken || !room_in(block) || !(may_be_empty || is_in_use(index))) continue;
        block->taken = true;
        hand_out(index, room_in(block), false);
        return block_start(index);
    }
    return 0;
}

Ref blocks_take(void) {
    lock_heap();
    const Ref start = take_locked();
    shed_excess();
    mutex_unlock(&heap.lock);
    return start;
}

Ref blocks_take_for_copies(size_t *next, uint32_t least) {
    const bool may_be_empty = may_use_more(1);
    while (*next < (may_be_empty ? heap.end : heap.frontier) && make_usable(*next + 1)) {
        const size_t index = (*next)++;
        const Block *block = &heap.blocks[index];
        const bool has_room = BLOCK_GRANULES - block->live - block->wasted >= LEAST_ROOM && block->longest_run >= least;
        if (gc_is_touched[index] || !(block->live ? has_room : may_be_empty)) continue;
        hand_out(index, 0, false);
        return block_start(index);
    }
    return 0;
}

typedef struct {
    uint32_t least, most;
    Ref latest; /* The run starts no later. */
    bool is_exhaustive;
    bool may_be_empty; /* Whether it may lie in blocks that are not in use. */
} Search;

static bool is_eligible(const Search *search, size_t index) {
    const Block *block = &heap.blocks[index];
    return !block->taken && (search->is_exhaustive || room_in(block)) && (search->may_be_empty || is_in_use(index));
}

/* Where the free run at `start` ends, looking no further than the search needs. */
static Ref free_run_end(const Search *search, Ref start) {
    const size_t limit = MIN((size_t)start + search->most, (size_t)block_start(heap.end));
    Ref at = start;
    while (at < limit && is_eligible(search, at / BLOCK_GRANULES)) {
        const Ref stop = block_end_within(at, limit);
        at = blocks_is_empty(at) ? stop : marks_find(gc_marks.bits, at, stop, true);
        if (at < stop) break;
    }
    return at;
}

/* Most blocks are ruled out without a look at their marks. That misses a run which spans two that are partly full. */
static bool is_worth_searching(const Search *search, size_t index) {
    const Block *block = &heap.blocks[index];
    return is_eligible(search, index) &&
           (search->is_exhaustive || !block->live || block->longest_run >= search->least || !block[1].live);
}

/* The next free granule after the marked one at `start` that may begin a run of `least`, or else `end`. A run of two
 * pieces' length covers a whole piece, and looking for that passes over many short runs in one go. */
static Ref next_candidate(Ref start, Ref end, uint32_t least) {
    if (least < 2 * MIN_RUN_GRANULES) return marks_find(gc_marks.bits, start, end, false);
    Ref at = ALIGN_UP(start + 1, MIN_RUN_GRANULES);
    while (at < end && *piece_at(at)) at += MIN_RUN_GRANULES;
    return at - (Ref)__builtin_clz(*piece_at(at - 1));
}

static Run find_run(const Search *search) {
    Ref *const cursor = &heap.next_to_reserve[__builtin_clz(search->least)];
    const size_t end = block_start(search->may_be_empty ? heap.end : heap.frontier);
    for (Ref start = *cursor; start <= search->latest && (size_t)start + search->least <= end;) {
        const Ref next_block = block_start(start / BLOCK_GRANULES + 1);
        if (!is_worth_searching(search, start / BLOCK_GRANULES)) {
            start = next_block;
            continue;
        }
        if (!blocks_is_empty(start) && marks_test(gc_marks.bits, start)) {
            start = next_candidate(start, next_block, search->least);
            continue;
        }
        const Run run = {start, free_run_end(search, start)};
        if (run.end - start >= search->least) {
            if (!make_usable((run.end - 1) / BLOCK_GRANULES + 1)) break;
            *cursor = run.end;
            return run;
        }
        start = run.end;
    }
    if (search->latest != UINT32_MAX) *cursor = MAX(*cursor, search->latest);
    return (Run){0};
}

static void occupy(Run run) {
    for (Ref at = run.start, stop; at < run.end; at = stop) {
        stop = block_end_within(at, run.end);
        Block *block = &heap.blocks[at / BLOCK_GRANULES];
        blocks_touch(at / BLOCK_GRANULES);
        count_block(block, -1);
        if (!block->live) block->longest_run = BLOCK_GRANULES;
        block->live = (uint16_t)MIN(block->live + stop - at, (Ref)BLOCK_GRANULES);
        count_block(block, 1);
    }
}

static size_t unused_blocks_in(Run run) {
    size_t count = 0;
    for (size_t i = run.start / BLOCK_GRANULES; block_start(i) < run.end; i++) count += !is_in_use(i);
    return count;
}

static void mark_reserved(Run run) {
    if (run.start == run.end) return;
    VEC_PUSH(&heap.reserved, run);
    if (gc_young_runs) marks_set_range(gc_young_runs, run.start, run.end); /* First, for blocks_is_old. */
    marks_set_range(gc_marks.bits, run.start, run.end);
}

/* Whole blocks are taken and not marked. The marks of a gigabyte take 10 ms to set, which would hold up a pause. */
static void hide_from_searches(Run run) {
    const Ref first = ALIGN_UP(run.start, BLOCK_GRANULES), end = block_start(run.end / BLOCK_GRANULES);
    if (LIKELY(first >= end)) return mark_reserved(run);
    mark_reserved((Run){run.start, first});
    for (size_t i = first / BLOCK_GRANULES; i < end / BLOCK_GRANULES; i++) heap.blocks[i].taken = true;
    mark_reserved((Run){end, run.end});
}

static Run reserve_locked(uint32_t least, uint32_t most) {
    if (heap.handed_out + least > heap.budget || least / BLOCK_GRANULES > heap.capacity) return (Run){0};
    const size_t whole_blocks = least / BLOCK_GRANULES;
    if (whole_blocks > 1 && !may_use_more(whole_blocks - 1)) return (Run){0};
    const Run run = find_run(&(Search){least, most, UINT32_MAX, false, may_use_more(1)});
    if (!run.start || (whole_blocks && !may_use_more(unused_blocks_in(run)))) return (Run){0};
    hide_from_searches(run);
    for (Ref at = run.start, stop; at < run.end; at = stop) {
        stop = block_end_within(at, run.end);
        if (run.end - at > (prefault_lead() * HUGE_PAGE_BLOCKS + HUGE_PAGE_BLOCKS / 2) * BLOCK_GRANULES)
            blocks_touch(at / BLOCK_GRANULES); /* The run's own pages are not prefaulted. */
        hand_out(at / BLOCK_GRANULES, stop - at, whole_blocks >= HUGE_RUN_BLOCKS);
    }
    occupy(run);
    return run;
}

Ref blocks_reserve(uint32_t least, uint32_t most, Ref *end) {
    lock_heap();
    const Run run = reserve_locked(least, most);
    shed_excess();
    mutex_unlock(&heap.lock);
    *end = run.end;
    return run.start;
}

Ref blocks_place(uint32_t granules, Ref latest, bool exhaustive) {
    const Run run = find_run(&(Search){granules, granules, latest, exhaustive, true});
    occupy(run);
    return run.start;
}

static void fill(Ref start, Ref end, int byte) { memset(ref_address(start), byte, (size_t)(end - start) * GC_GRANULE); }

void gc_zero(Ref start, Ref end) {
    for (Ref at = start, stop; at < end; at = stop) {
        stop = block_end_within(at, end);
        if (heap.blocks[at / BLOCK_GRANULES].dirty) fill(at, stop, 0);
    }
}

void blocks_take_back(void) {
    for (size_t i = 0; i < heap.reserved.count; i++) {
        const Run run = heap.reserved.items[i];
        marks_clear_range(gc_marks.bits, run.start, run.end);
        if (gc_young_runs) marks_clear_range(gc_young_runs, run.start, run.end);
    }
    heap.reserved.count = 0;
    heap.handed_out = 0;
}

/* Surveying. */

static bool has_marks(const uint64_t *words) {
    __m128i any = _mm_setzero_si128();
#pragma GCC unroll 8
    for (size_t i = 0; i < BLOCK_CARDS; i += 2) any |= _mm_load_si128((const __m128i *)(words + i));
    return any[0] | any[1];
}

static uint16_t count_marks(size_t index) {
    const uint64_t *words = gc_marks.bits + index * BLOCK_CARDS;
    if (!has_marks(words)) return 0;
    uint64_t sums = 0; /* Four of 16 bits. Not every processor has an instruction for this. */
    for (size_t i = 0; i < BLOCK_CARDS; i++) {
        const uint64_t pairs = words[i] - (words[i] >> 1 & 0x5555555555555555);
        const uint64_t nibbles = (pairs & 0x3333333333333333) + (pairs >> 2 & 0x3333333333333333);
        const uint64_t bytes = (nibbles + (nibbles >> 4)) & 0x0f0f0f0f0f0f0f0f;
        sums += (bytes + (bytes >> 8)) & 0x00ff00ff00ff00ff;
    }
    return (uint16_t)(sums * 0x0001000100010001 >> 48);
}

enum { BLOCK_PIECES = BLOCK_GRANULES / MIN_RUN_GRANULES, WORD_PIECES = 64, VECTOR_PIECES = 4 };

/* A bit for each of WORD_PIECES pieces that has just the marks `wanted`. */
static uint64_t pieces_equal_to(const uint32_t *pieces, uint32_t wanted) {
    uint64_t found = 0;
#pragma GCC unroll WORD_PIECES
    for (size_t i = 0; i < WORD_PIECES; i += VECTOR_PIECES) {
        const __m128i equal =
            _mm_cmpeq_epi32(_mm_load_si128((const __m128i *)(pieces + i)), _mm_set1_epi32((int)wanted));
        found |= (uint64_t)_mm_movemask_ps((__m128)equal) << i;
    }
    return found;
}

/* A useful run cannot lie inside one piece, so only the ends of pieces matter. The loop passes over the pieces that
 * are empty, and over the inside of a stretch of full ones. */
static void measure_runs(size_t index, Block *block) {
    const uint32_t *const pieces = piece_at(block_start(index));
    uint32_t start = 0, room = 0, count = 0, longest = 0;
    for (uint32_t first = 0; first < BLOCK_PIECES; first += WORD_PIECES) {
        const uint64_t full = pieces_equal_to(pieces + first, UINT32_MAX);
        const uint64_t inside = full & full << 1;
        for (uint64_t left = ~pieces_equal_to(pieces + first, 0) & ~(inside & full >> 1); left; left &= left - 1) {
            const uint32_t place = (uint32_t)__builtin_ctzll(left), at = (first + place) * MIN_RUN_GRANULES;
            const uint32_t piece = pieces[first + place];
            const uint32_t run = (at + (uint32_t)__builtin_ctz(piece) - start) & ((uint32_t)(inside >> place & 1) - 1);
            const uint32_t is_useful = run >= MIN_RUN_GRANULES;
            room += run & -is_useful;
            count += is_useful;
            longest = MAX(longest, run);
            start = at + MIN_RUN_GRANULES - (uint32_t)__builtin_clz(piece);
        }
    }
    const uint32_t run = BLOCK_GRANULES - start;
    block->wasted = (uint16_t)(BLOCK_GRANULES - block->live - room - (run >= MIN_RUN_GRANULES ? run : 0));
    if (heap.is_long_run || heap.has_copying) count = MIN(count * LONG_RUN_FACTOR, (uint32_t)UINT8_MAX);
    const bool is_choosy = heap.in_use < heap.capacity / 2 && (heap.has_copying || heap.in_use < LARGE_HEAP_BLOCKS);
    block->run_weight = is_choosy ? (uint8_t)count : 0;
    block->longest_run = (uint16_t)MAX(longest, run);
}

static void poison_garbage(size_t index) {
    const Ref end = block_start(index + 1);
    for (Ref at = block_start(index), stop; (at = marks_find(gc_marks.bits, at, end, false)) < end; at = stop)
        fill(at, stop = marks_find(gc_marks.bits, at, end, true), POISON);
}

/* The block is in use. */
static void survey(size_t index) {
    Block *block = &heap.blocks[index], found = {.live = count_marks(index), .dirty = true};
    if (found.live && found.live < BLOCK_GRANULES) measure_runs(index, &found);
    if (heap.poisons) poison_garbage(index);
    count_block(block, -1);
    *block = found;
    count_block(block, 1);
    gc_is_touched[index] = false;
    heap.in_use -= !found.live;
}

void blocks_survey_touched(void) {
    const bool *const end = gc_is_touched + heap.frontier;
    for (const bool *at = gc_is_touched + FIRST_BLOCK; (at = memchr(at, true, (size_t)(end - at))); at++)
        survey((size_t)(at - gc_is_touched));
    rewind_searches();
}

void blocks_begin_sweep(void) { heap.next_to_sweep = FIRST_BLOCK; }

/* A touched block is its taker's, and the next pause surveys it anyway. */
bool blocks_sweep_step(void) {
    lock_heap_in_turn();
    const size_t first = heap.next_to_sweep, end = MIN(first + HUGE_PAGE_BLOCKS, heap.frontier);
    for (size_t i = first; i < end; i++)
        if (heap.blocks[i].live && !gc_is_touched[i]) survey(i);
    const bool has_more = end < heap.frontier;
    heap.next_to_sweep = has_more ? end : BLOCK_LIMIT;
    if (!has_more) rewind_searches();
    mutex_unlock(&heap.lock);
    return has_more;
}

void blocks_begin_release(size_t keep, bool thorough) {
    lock_heap();
    size_t index = FIRST_BLOCK;
    for (size_t kept = 0; index < heap.frontier && kept < keep; index++) kept += room_in(&heap.blocks[index]);
    heap.next_to_release = ALIGN_UP(index, HUGE_PAGE_BLOCKS);
    heap.releases_thoroughly = thorough;
    heap.regained = 0;
    /* Or the kernel would put the split pages together again. */
    if (thorough && heap.next_to_release < MIN(heap.frontier, heap.small_pages_from ?: BLOCK_LIMIT))
        advise_from(heap.small_pages_from = heap.next_to_release, MADV_NOHUGEPAGE);
    mutex_unlock(&heap.lock);
}

bool blocks_release_step(void) {
    lock_heap_in_turn();
    const bool has_more = heap.next_to_release < heap.frontier;
    if (has_more) release_page(heap.next_to_release, heap.releases_thoroughly);
    heap.next_to_release = has_more ? heap.next_to_release + HUGE_PAGE_BLOCKS : BLOCK_LIMIT;
    mutex_unlock(&heap.lock);
    return has_more;
}

/* Figures and settings. */

BlockTotals blocks_totals(void) {
    lock_heap();
    const BlockTotals totals = {capacity_blocks() * BLOCK_GRANULES,
                                heap.handed_out,
                                heap.live,
                                heap.occupied,
                                heap.in_use * BLOCK_GRANULES,
                                heap.resident * BLOCK_GRANULES,
                                heap.regained * BLOCK_GRANULES};
    mutex_unlock(&heap.lock);
    return totals;
}

BlockUse blocks_use(size_t index) { return (BlockUse){heap.blocks[index].live, room_in(&heap.blocks[index])}; }
Ref blocks_frontier(void) { return block_start(__atomic_load_n(&heap.frontier, __ATOMIC_RELAXED)); }
Ref blocks_committed_end(void) { return block_start(heap.committed); }
bool blocks_is_empty(Ref start) { return !heap.blocks[start / BLOCK_GRANULES].live; }
void blocks_poison_garbage(void) { heap.poisons = true; }
void blocks_note_long_run(void) { heap.is_long_run = true; }
void blocks_note_copying(bool copies) { heap.has_copying = copies; }
void blocks_set_budget(size_t granules) { heap.budget = granules; }

void blocks_note_compaction(void) {
    heap.excused = heap.in_use - (heap.live + BLOCK_GRANULES - 1) / BLOCK_GRANULES;
    for (Block *block = heap.blocks + FIRST_BLOCK; block < heap.blocks + heap.frontier; block++) {
        count_block(block, -1);
        block->is_compacted = block->live;
        count_block(block, 1);
    }
}

void blocks_note_young(uint64_t *runs) {
    lock_heap();
    gc_young_runs = runs;
    mutex_unlock(&heap.lock);
}

void blocks_withhold(size_t index) {
    blocks_touch(index);
    heap.blocks[index].taken = true;
}
