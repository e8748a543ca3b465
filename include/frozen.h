/* What the snapshot's own code does with classes, in snapshot/ and vm/core/frozen/: listing the frozen ones, putting
 * stored ones in place, and withdrawing them. tools/check-layers lets nothing else call the functions named _any. */
#pragma once
#include "base/memory.h"
#include "loader.h"
#include "source.h"

/* Like class_table_next and class_segment_next, but frozen classes count. */
Class *class_table_next_any(ClassTableIter *iter);
Class *class_segment_next_any(ClassSegmentIter *iter);

/* In a training run an unloaded loader may keep its classes for the writer,
 * though nothing in the heap is theirs any more. loader_next_any gives such loaders after the live ones. */
Loader *loader_next_any(const Loader *loader);
/* A loader with no object, for the writer alone. */
Loader *loader_new_stand_in(void);

/* The classes of the primitive types, in the order of PRIMITIVE_CLASSES. No table has them. */
extern Class *primitive_classes[PRIMITIVE_TYPE_COUNT];

/* Classes below this offset come from the mapped snapshot. */
extern uint32_t stored_classes_end;
static inline bool class_is_stored(const Class *cls) { return space_offset(cls) < stored_classes_end; }

/* How many class files this run has parsed, for want of a stored class. */
extern uint32_t classes_parsed;

/* Whether an agent has been given a class file. In a run like this one, the loaders then read the stored classes too.
 */
extern bool agents_have_seen_classes;

/* While the writer links: a question about a name that a loader was never asked for takes the boot loader's class. That
 * is nearly always its answer, and a guard checks it. */
extern bool questions_guess;

/* Withdrawing a frozen class that was stored by name: its file has changed, or the program has defined another class by
 * that name first, or an agent has transformed it. A withdrawn class stays frozen, and its loader forgets it. Every
 * link to a class of the class path or the module path is guarded (guard.h), so nothing else need change. For a class
 * of the JDK, see unlink_withdrawn. Nothing here collects garbage or runs Java. */
static inline bool class_may_be_withdrawn(const Class *cls) {
    return class_status(cls) == CLASS_FROZEN && cls->source.offset && source_is_searched(GET(cls->source));
}
static inline bool class_is_withdrawn(const Class *cls) { return cls && class_status(cls) == CLASS_WITHDRAWN; }

/* False if it has thawed meanwhile. Follow any number of these with withdraw_dependents. */
bool withdraw_class(Class *cls);
/* Withdraws the frozen classes that are built on withdrawn ones, and adds them to `added` unless that is NULL. */
void withdraw_dependents(ClassVec *added);
/* Whether a supertype, an array's component or a link of a VM-made class is withdrawn. */
bool class_is_built_on_withdrawn(const Class *cls);
/* Drops every link to a withdrawn class, and invalidates the code that has one. No other thread may be running, and no
 * Java code at all if a core class is among them. */
void unlink_withdrawn(void);

/* Adoption: see vm/core/frozen/adopt.h. */
static inline bool class_has_no_loader(const Class *cls) { return GET(cls->loader) == loader_builtin(LOADER_NONE); }
/* Gives a class that has no bytes of its own, and its arrays, to the loader of its host or element. `cls` may be NULL.
 */
void adopt_companion(Class *cls, const Class *host);
