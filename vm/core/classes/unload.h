/* Class unloading. A young collection takes every loader for a root. A full one finds out which are alive, and frees
 * the others with all that belongs to them. docs/internals/classes.md says what keeps a loader alive. */
#pragma once
#include "gc.h"
#include "loader.h"

/* Call before `loader` gets up to `size` bytes of new classes. Collects garbage if class space has grown enough to be
 * worth it. False with an OutOfMemoryError pending if there is no room even then. */
bool unload_make_room(Thread *t, const Loader *loader, size_t size);

/* How many classes have been unloaded, not counting arrays. */
uint64_t unload_class_count(void);

/* The rest are for the heap, and need the world stopped. */

/* What the loader keeps alive in the heap. */
void unload_visit_loader(const Loader *loader, GcRootVisitor *visitor);

/* True from unload_begin to unload_finish, if there is any loader that could die. */
extern bool unload_is_marking;
/* Before a full collection marks anything. */
void unload_begin(void);
/* For each object that is marked while unload_is_marking. Several threads may call at once. */
void unload_note_object(Ref object);
/* Marks all that the loaders found alive so far keep alive. Call whenever marking has run out of work. */
void unload_trace(void);
/* Once nothing more can come back to life, and while dead objects are still readable. */
void unload_finish(void);
