#include "gc/buffer.h"
#include "gc/blocks.h"

enum { MEDIUM_MAX_GRANULES = 256, MEDIUM_RUN_GRANULES = 2048 };

static Ref reserve_zeroed(uint32_t least, uint32_t most, Ref *end) {
    const Ref start = blocks_reserve(least, most, end);
    if (least <= GC_MOST_ZEROED) gc_zero(start, *end);
    return start;
}

Ref buffer_allocate_alone(uint32_t granules) {
    Ref end;
    return reserve_zeroed(granules, granules, &end);
}

static Ref allocate_medium(GcBuffer *buffer, uint32_t granules) {
    if (granules > buffer->medium_limit - buffer->medium_cursor &&
        !(buffer->medium_cursor = reserve_zeroed(granules, MEDIUM_RUN_GRANULES, &buffer->medium_limit)))
        return 0;
    buffer->medium_cursor += granules;
    return buffer->medium_cursor - granules;
}

bool buffer_next_run(GcBuffer *buffer, uint32_t least) {
    while (buffer->limit < buffer->block_end) {
        buffer->cursor = marks_find(gc_marks.bits, buffer->limit, buffer->block_end, false);
        buffer->limit = marks_find(gc_marks.bits, buffer->cursor, buffer->block_end, true);
        if (buffer->limit - buffer->cursor >= least) return true;
    }
    buffer->cursor = buffer->limit;
    return false;
}

static Ref allocate_small(GcBuffer *buffer, uint32_t granules) {
    while (!buffer_next_run(buffer, MIN_RUN_GRANULES)) {
        const Ref block = blocks_take();
        if (!block) return 0;
        buffer->cursor = buffer->limit = block;
        buffer->block_end = block + BLOCK_GRANULES;
        if (blocks_is_empty(block)) { /* Its marks are not read, so a short run never faults them in. */
            buffer->limit = buffer->block_end;
            break;
        }
    }
    gc_zero(buffer->cursor, buffer->limit);
    buffer->cursor += granules;
    return buffer->cursor - granules;
}

Ref buffer_allocate(GcBuffer *buffer, uint32_t granules) {
    if (granules <= MIN_RUN_GRANULES) return allocate_small(buffer, granules);
    return granules <= MEDIUM_MAX_GRANULES ? allocate_medium(buffer, granules) : buffer_allocate_alone(granules);
}
