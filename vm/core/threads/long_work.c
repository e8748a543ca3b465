#include "vm/core/threads/long_work.h"
#include "options.h"
#include "vm/core/objects/roots.h"

void long_work_invite_collection(Thread *t) {
    ASSERT_MAY_COLLECT();
    if (LIKELY(!vm_options.gc_stress)) return;
    world_stop(t);
    gc_collect_for_stress();
    world_resume(t);
}

void long_work_prepare(Thread *t, Ref object) {
    root_local(t, object);
    long_work_invite_collection(t);
}

bool slice_next(Thread *t, Slice *slice, size_t total) {
    slice->start += slice->size;
    slice->size = total - slice->start < SLICE_SIZE ? total - slice->start : SLICE_SIZE;
    if (!slice->size) return false;
    long_work_invite_collection(t);
    long_work_pause(t);
    return true;
}
