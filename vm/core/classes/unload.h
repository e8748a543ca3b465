/* Class unloading. A young collection takes every loader to be alive. A full marking finds out which are, and the
 * others are freed with all that belongs to them. docs/internals/classes.md says what keeps a loader alive. */
#pragma once
#include "gc.h"
#include "loader.h"

/* A RAM class is never larger than this many times its class file, plus its inherited tables. */
enum { CLASS_EXPANSION_LIMIT = 16 };

/* Call before `loader` gets up to `size` bytes of new classes. Collects garbage if class space has grown enough to be
 * worth it. False with an OutOfMemoryError pending if there is no room even then. */
bool unload_make_room(Thread *t, const Loader *loader, size_t size);

/* How many classes have ever been loaded or thawed, and how many unloaded, not counting arrays. */
uint64_t unload_loaded_count(void);
uint64_t unload_class_count(void);
/* Changes whenever a class, or a version of one, is unloaded. */
uint64_t unload_generation(void);

/* Lets young collections see the roots in the class's state, by their cards. Call once the class is both thawed and in
 * a segment, before its state gets a young object that is not rooted otherwise. */
void unload_track_class(const Class *cls);

/* The rest are for the heap, and need the world stopped. */

/* The same for every class, at the first collection. */
void unload_track_all_classes(void);
/* What loaders keep alive in the heap. A marking's own scopes leave out those that it has not found to be alive. */
void unload_visit_roots(GcRootVisitor *visitor);

/* True during a full marking, if there was any loader at its start that could die. */
extern bool unload_is_marking;
/* For each object that is marked while unload_is_marking. Several threads may call at once, and the world may run. */
void unload_note_object(Ref object);
/* Once nothing more can come back to life, and while dead objects are still readable. */
void unload_finish(void);
