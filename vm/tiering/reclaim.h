/* Freeing JIT code, and how long the objects live that it has folded. reclaim.c explains both. */
#pragma once
#include "gc.h"
#include "types.h"

/* For a collection, with the world stopped. The second comes once nothing more can come back to life, and dead classes
 * are unloaded. */
void reclaim_visit_roots(GcRootVisitor *visitor);
void reclaim_code(GcKind kind);

/* Says that a unit has run without its code, for lack of room, for the time of `calls` interpreted calls. */
void reclaim_note_shortage(Thread *t, uint32_t calls);
/* Whether that has cost enough for reclaim_make_room to be called. */
bool reclaim_is_due(void);
/* Evicts cold code. It stops the world, so another thread may collect garbage first. */
void reclaim_make_room(Thread *t);
/* Rises whenever there may be more room than before. Never 0. */
uint32_t reclaim_count(void);
