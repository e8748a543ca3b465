#include "vm/core/threads/stack_record.h"
#include "loader.h"
#include "vm/core/classes/unload.h"
#include "vm/core/threads/callers.h"
#include "vm/core/threads/long_work.h"

#define REVERSE(items, count)                                     \
    for (size_t low = 0, high = (count); low + 1 < high; low++) { \
        const __typeof__(*(items)) item = (items)[--high];        \
        (items)[high] = (items)[low];                             \
        (items)[low] = item;                                      \
    }

/* Gives how many of the oldest places are as they were, and drops the calls of the others. */
static size_t update_places(StackRecord *record, StackIter frames, size_t most) {
    const size_t old_count = record->places.count;
    StackPlace *const fresh = VEC_EXTEND(&record->places, most), *const places = record->places.items;
    const size_t count = stack_places(frames, fresh, most);
    size_t same = 0;
    while (same < count && same < old_count && places[same] == fresh[count - 1 - same]) same++;
    REVERSE(fresh, count - same)
    memmove(places + same, fresh, (count - same) * sizeof *places);
    record->places.count = count;
    for (size_t stale = old_count - same; stale;) stale -= record->calls.items[--record->calls.count].ends_frame;
    return same;
}

RecordedCall stack_record_call(const StackIter *iter) {
    const Loader *keeper = stack_keeper(iter);
    return (RecordedCall){{.body.offset = iter->body ? space_offset(iter->body) : space_offset(iter->method),
                           .bci = (uint16_t)iter->bci,
                           .has_body = iter->body},
                          {loader_is_builtin(keeper) ? 0 : space_offset(keeper)},
                          method_is_hidden(iter->method),
                          stack_ends_frame(iter)};
}

bool stack_record_update(Thread *t, size_t most) {
    StackRecord *record = &t->stack_record;
    if (record->generation != unload_generation()) record->calls.count = record->places.count = 0;
    record->generation = unload_generation();
    record->updates++;
    StackIter iter = vm_options.show_carrier_frames ? stack_iter_whole(t) : stack_iter(t);
    const size_t same = update_places(record, iter, most), kept = record->calls.count;
    for (size_t left = record->places.count - same; left && stack_next_shown(&iter); left -= stack_ends_frame(&iter)) {
        VEC_PUSH(&record->calls, stack_record_call(&iter));
        long_work_pause(t);
    }
    REVERSE(record->calls.items + kept, record->calls.count - kept)
    return record->places.count < most;
}

void stack_record_release(StackRecord *record) {
    free(record->calls.items);
    free(record->places.items);
}
