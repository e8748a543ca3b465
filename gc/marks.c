#include "gc/marks.h"
#include "base/commit.h"
#include <sys/mman.h>

uint64_t *gc_marks;
uint8_t *gc_anchors;

void *gc_table_reserve(size_t item_size, size_t span, Ref end, Error *error) {
    const size_t size = (end / span + 1) * item_size;
    void *table = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (table != MAP_FAILED) return table;
    error_from_errno(error, "cannot reserve %zu KB for a side table", size / 1024);
    return NULL;
}

bool gc_table_commit(void *table, size_t item_size, size_t span, Ref end) {
    return commit_memory((char *)table + HEAP_START / span * item_size, (end - HEAP_START) / span * item_size, 0);
}

bool marks_initialize(Ref end, Error *error) {
    return (gc_marks = gc_table_reserve(sizeof *gc_marks, CARD_GRANULES, end, error)) &&
           (gc_anchors = gc_table_reserve(sizeof *gc_anchors, CARD_GRANULES, end, error));
}

bool marks_commit(Ref end) {
    return gc_table_commit(gc_marks, sizeof *gc_marks, CARD_GRANULES, end) &&
           gc_table_commit(gc_anchors, sizeof *gc_anchors, CARD_GRANULES, end);
}

void marks_reset(Ref end) {
    const size_t first = HEAP_START / CARD_GRANULES, count = end / CARD_GRANULES - first;
    memset(gc_marks + first, 0, count * sizeof *gc_marks);
    memset(gc_anchors + first, 0, count);
}

static inline void blend(size_t word, uint64_t mask, uint64_t bits) {
    if (bits)
        __atomic_fetch_or(&gc_marks[word], mask, __ATOMIC_RELAXED);
    else
        __atomic_fetch_and(&gc_marks[word], ~mask, __ATOMIC_RELAXED);
}

static inline void fill_range(Ref start, Ref end, uint64_t bits) {
    const size_t first = start / CARD_GRANULES, last = (end - 1) / CARD_GRANULES;
    const uint64_t head = UINT64_MAX << start % CARD_GRANULES, tail = UINT64_MAX >> -end % CARD_GRANULES;
    if (first == last) {
        blend(first, head & tail, bits);
        return;
    }
    blend(first, head, bits);
    for (size_t word = first + 1; word < last; word++) gc_marks[word] = bits;
    blend(last, tail, bits);
}

void marks_set_range(Ref start, Ref end) { fill_range(start, end, UINT64_MAX); }
void marks_clear_range(Ref start, Ref end) { fill_range(start, end, 0); }
