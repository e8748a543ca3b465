/* Making the objects that compiled code did without, when the interpreter takes over. See VirtualField. */
#pragma once
#include "vm/code/frames.h"

static inline bool is_virtual_reference(const SiteValue *value) {
    return value->kind == IN_CONSTANT && value->width == WIDTH_REFERENCE && value->number &&
           value->number <= MOST_VIRTUAL_OBJECTS;
}

/* Puts them into `frames`, which hold the site's other values and are on the thread's stack. May collect garbage. If
 * memory runs out, it leaves an exception pending, whose handlers need none of them. */
void virtual_objects_make(Thread *t, const FrameLink *link, const Site *site, InterpretedFrame *const *frames);
