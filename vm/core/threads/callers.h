/* Which frames count when the library asks who is calling. Nothing here collects garbage or runs Java. */
#pragma once
#include "hierarchy.h"
#include "options.h"

static inline bool method_is_marked_hidden(const Method *method) {
    return method->flags & METHOD_HIDDEN || GET(method->owner)->flags & CLASS_HIDDEN;
}
/* Whether stack traces leave it out. */
static inline bool method_is_hidden(const Method *method) {
    return method_is_marked_hidden(method) && !vm_options.show_hidden_frames;
}

/* Reflection and method handles make a call on behalf of the frame below them. */
bool method_only_forwards_calls(const Method *method);
