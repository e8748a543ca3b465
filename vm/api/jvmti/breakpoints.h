/* Breakpoints and watched fields. Only one environment can have either kind. They change only while the world is
 * stopped, so a running thread or the compiler may ask without a lock. */
#pragma once
#include "vm/api/jvmti/env.h"

bool breakpoints_have(const MethodBody *body, uint32_t bci);
/* For a class that is being redefined. The world is stopped. */
void breakpoints_clear_class(const Class *cls);

/* `event` is EVENT_FIELD_ACCESS or EVENT_FIELD_MODIFICATION. */
bool watches_have(const Field *field, AgentEvent event);
bool watches_have_any(const Field *field);
