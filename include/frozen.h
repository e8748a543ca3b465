/* What only the snapshot's reader and writer may do with classes: list the frozen ones, and put stored ones in place.
 */
#pragma once
#include "base/memory.h"
#include "loader.h"

/* Like class_table_next and class_segment_next, but frozen classes count. */
Class *class_table_next_any(ClassTableIter *iter);
Class *class_segment_next_any(ClassSegmentIter *iter);

/* In a training run an unloaded loader may keep its classes for the writer,
 * though nothing in the heap is theirs any more. loader_next_any gives such loaders after the live ones. */
Loader *loader_next_any(const Loader *loader);
/* A loader with no object, for the writer alone. */
Loader *loader_new_stand_in(void);

/* The classes of the primitive types, in the order of PRIMITIVE_TYPES. No table has them. */
extern Class *primitive_classes[PRIMITIVE_TYPE_COUNT];

/* Classes below this offset come from the mapped snapshot. */
extern uint32_t stored_classes_end;
static inline bool class_is_stored(const Class *cls) { return space_offset(cls) < stored_classes_end; }

/* How many class files this run has parsed, for want of a stored class. */
extern uint32_t classes_parsed;

/* While the writer links: a question about a name that a loader was never asked for takes the boot loader's class. That
 * is nearly always its answer, and a guard checks it. */
extern bool questions_guess;
