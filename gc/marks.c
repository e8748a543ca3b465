#include "gc/marks.h"
#include "base/commit.h"
#include <sys/mman.h>

Marks gc_marks;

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

void gc_table_release(void *table, size_t item_size, size_t span, Ref start, Ref end) {
    char *const first = (char *)table + start / span * item_size;
    const size_t size = (end - start) / span * item_size, head = -(uintptr_t)first % PAGE_BYTES;
    const size_t pages = size > head ? (size - head) / PAGE_BYTES * PAGE_BYTES : 0;
    if (pages && !madvise(first + head, pages, MADV_DONTNEED)) {
        memset(first, 0, head);
        memset(first + head + pages, 0, size - head - pages);
    } else {
        memset(first, 0, size);
    }
}

bool marks_reserve(Marks *marks, Ref end, Error *error) {
    return (marks->bits = gc_table_reserve(sizeof *marks->bits, CARD_GRANULES, end, error)) &&
           (marks->anchors = gc_table_reserve(sizeof *marks->anchors, CARD_GRANULES, end, error));
}

bool marks_commit(Marks marks, Ref end) {
    return gc_table_commit(marks.bits, sizeof *marks.bits, CARD_GRANULES, end) &&
           gc_table_commit(marks.anchors, sizeof *marks.anchors, CARD_GRANULES, end);
}

void marks_reset(Marks marks, Ref start, Ref end) {
    const size_t first = start / CARD_GRANULES, count = end / CARD_GRANULES - first;
    memset(marks.bits + first, 0, count * sizeof *marks.bits);
    memset(marks.anchors + first, 0, count);
}

void marks_release(Marks marks, Ref start, Ref end) {
    gc_table_release(marks.bits, sizeof *marks.bits, CARD_GRANULES, start, end);
    gc_table_release(marks.anchors, sizeof *marks.anchors, CARD_GRANULES, start, end);
}
