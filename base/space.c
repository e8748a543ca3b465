#include "base/space.h"
#include "base/commit.h"
#include "base/extents.h"
#include "base/lock.h"
#include <sys/mman.h>
#include <sys/param.h>

enum { HUGE_PAGE = 2 * SPACE_MB, HEADROOM = 8 * SPACE_MB };
/* What is lent grows down from the end of class space, so nothing permanent lies between its blocks. It stops short of
 * the rest, so that a program that filled the area with loaders can carry on. */
enum { LENDING_STEP = SPACE_MB, NEVER_LENT = 64 * SPACE_MB };

/* Whoever asks for room finds COMMIT_AHEAD bytes more, for the small blocks that nobody asks for. */
enum { COMMIT_STEP = 4 * SPACE_MB, COMMIT_AHEAD = SPACE_MB };

typedef struct {
    size_t next, end;
    size_t committed; /* From the area's start up to here. */
    bool has_grown;
    const char *const name;
} Area;

char *space_base;
static size_t reserved_heap_size;
static Area meta = {SPACE_CLASSES, (size_t)SPACE_CARDS, SPACE_CLASSES, .name = "class space"};
static Area state = {SPACE_STATE, (size_t)SPACE_CLASSES, SPACE_LOADERS, .name = "class state space"};
static MUTEX(RANK_INNERMOST) commit_lock;

static MUTEX(RANK_INNERMOST) lending_lock;
static Extents lendable;
static size_t lendable_size;
static size_t lending_committed = (size_t)SPACE_CARDS; /* From here up to the end of class space. */

/* The first step leaves no slack, as no program could start without it. */
static bool commit_up_to(Area *area, size_t end, size_t slack) {
    if (LIKELY(end <= __atomic_load_n(&area->committed, __ATOMIC_ACQUIRE))) return true;
    mutex_lock(&commit_lock);
    const size_t start = area->committed;
    const bool committed = end <= start || commit_memory(space_base + start, ALIGN_UP(end, COMMIT_STEP) - start,
                                                         area->has_grown ? slack : 0);
    if (committed) __atomic_store_n(&area->committed, MAX(start, ALIGN_UP(end, COMMIT_STEP)), __ATOMIC_RELEASE);
    area->has_grown = true;
    mutex_unlock(&commit_lock);
    return committed;
}

static bool commit_down_to(size_t start, size_t slack) {
    ASSERT_LOCKED_LAST(&lending_lock);
    start -= start % COMMIT_STEP;
    if (start >= lending_committed) return true;
    if (!commit_memory(space_base + start, lending_committed - start, slack)) return false;
    lending_committed = start;
    return true;
}

static _Noreturn void fail_to_commit(const Area *area) { fatal("cannot commit memory for the %s: %m", area->name); }

bool space_reserve(size_t heap_size, Error *error) {
    const size_t size = (size_t)SPACE_HEAP + heap_size;
    char *range = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) return error_from_errno(error, "cannot reserve %zu MB of address space", size / SPACE_MB);
    reserved_heap_size = heap_size;
    space_base = range + (-(uintptr_t)range & (HUGE_PAGE - 1));
    if (!commit_up_to(&state, SPACE_STATE, 0) || !commit_memory(space_at(SPACE_RUNTIME_TABLE), PAGE_BYTES, 0))
        return error_from_errno(error, "cannot commit memory for classes");
    return true;
}

size_t space_heap_size(void) { return reserved_heap_size; }

static void *allocate(Area *area, size_t size) {
    size = ALIGN_UP(size, 8);
    const size_t start = __atomic_fetch_add(&area->next, size, __ATOMIC_SEQ_CST);
    if (start + size > __atomic_load_n(&area->end, __ATOMIC_SEQ_CST)) fatal("the %s is full", area->name);
    if (!commit_up_to(area, start + size, 0)) fail_to_commit(area);
    return space_base + start;
}

void *space_allocate_meta(size_t size) { return allocate(&meta, size); }
void *space_allocate_state(size_t size) { return allocate(&state, size); }

static size_t next_in(const Area *area) { return __atomic_load_n(&area->next, __ATOMIC_RELAXED); }

static bool fits(size_t size) {
    return next_in(&meta) + size + HEADROOM < __atomic_load_n(&meta.end, __ATOMIC_RELAXED) &&
           next_in(&state) + HEADROOM < state.end;
}

bool space_has_room(size_t size) {
    return fits(size) && commit_up_to(&meta, next_in(&meta) + size + COMMIT_AHEAD, COMMIT_SLACK) &&
           commit_up_to(&state, next_in(&state) + COMMIT_AHEAD, COMMIT_SLACK);
}

size_t space_meta_used(void) { return next_in(&meta) - (size_t)SPACE_CLASSES; }
size_t space_state_used(void) { return next_in(&state) - SPACE_STATE; }

static void lend_more(size_t size) {
    const size_t start = __atomic_sub_fetch(&meta.end, size, __ATOMIC_SEQ_CST);
    if (start < __atomic_load_n(&meta.next, __ATOMIC_SEQ_CST)) fatal("the %s is full", meta.name);
    if (!commit_down_to(start, 0)) fail_to_commit(&meta);
    extents_give(&lendable, (uint32_t)start, (uint32_t)size);
    lendable_size += size;
}

static bool has_lendable(size_t size) {
    if (size > lendable_size) return false;
    if (!extents_have(&lendable, (uint32_t)size)) extents_join(&lendable);
    return extents_have(&lendable, (uint32_t)size);
}

void *space_borrow(size_t size) {
    mutex_lock(&lending_lock);
    if (!has_lendable(size)) lend_more(ALIGN_UP(size, LENDING_STEP));
    const uint32_t start = extents_take(&lendable, (uint32_t)size);
    lendable_size -= size;
    mutex_unlock(&lending_lock);
    return space_base + start;
}

bool space_can_lend(size_t size) {
    mutex_lock(&lending_lock);
    const bool can_lend =
        (fits(size + NEVER_LENT) && commit_down_to(meta.end - size - COMMIT_AHEAD, COMMIT_SLACK)) || has_lendable(size);
    mutex_unlock(&lending_lock);
    return can_lend && space_has_room(0);
}

void space_give_back(void *block, size_t size) {
    mutex_lock(&lending_lock);
    extents_give(&lendable, space_offset(block), (uint32_t)size);
    lendable_size += size;
    mutex_unlock(&lending_lock);
}

size_t space_lent(void) { return (size_t)SPACE_CARDS - meta.end - lendable_size; }

bool space_has_meta(uint32_t offset, size_t size) {
    if (offset % 4) return false;
    return offset >= __atomic_load_n(&meta.end, __ATOMIC_RELAXED)
               ? offset + size <= (size_t)SPACE_CARDS
               : offset >= (size_t)SPACE_CLASSES && offset + size <= next_in(&meta);
}

void space_set_aside(size_t meta_size, size_t state_size) {
    ASSERT(!space_meta_used() && !space_state_used(), "class space is already in use");
    meta.next += ALIGN_UP(meta_size, PAGE_BYTES);
    meta.committed = meta.next;
    state.next += ALIGN_UP(state_size, 8);
    if (!commit_up_to(&state, state.next, 0)) fail_to_commit(&state);
}
