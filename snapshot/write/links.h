/* Which links a snapshot keeps as they are, and which become guards (include/guard.h). The world is stopped. */
#pragma once
#include "stored_code.h"

/* Whether the resolved constant, or the linked call site, may be stored as it is. */
bool links_constant_is_certain(const Class *from, uint16_t index);
bool links_call_site_is_certain(const Class *from, const Method *target);

/* What the compiler asks. Between the two calls below, several threads may use it. */
const StoredLinks *links_begin(void);
void links_end(void);
