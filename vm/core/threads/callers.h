/* Which frames count when the library asks who is calling. Nothing here collects garbage or runs Java. */
#pragma once
#include "hierarchy.h"
#include "options.h"
#include "vm/core/threads/frame.h"

static inline bool method_is_marked_hidden(const Method *method) {
    return method->flags & METHOD_HIDDEN || GET(method->owner)->flags & CLASS_HIDDEN;
}
/* Whether stack traces leave it out. */
static inline bool method_is_hidden(const Method *method) {
    return method_is_marked_hidden(method) && !vm_options.show_hidden_frames;
}

/* Reflection and method handles make a call on behalf of the frame below them. */
bool method_only_forwards_calls(const Method *method);

/* A METHOD_POSES does a native's work in bytecode, and Java sees its frame as that native's. Not so in its last two
 * instructions, which call the native itself and return. The second function is stack_next for such a view. */
void stack_show_pose(StackIter *iter);
static inline bool stack_next_shown(StackIter *iter) {
    if (!stack_next(iter)) return false;
    if (UNLIKELY(iter->method->flags & METHOD_POSES) && iter->body) stack_show_pose(iter);
    return true;
}
