/* Withdrawing a frozen class that was stored by name: its file has changed, or the program has defined another class by
 * that name first. A withdrawn class stays frozen, and its loader forgets it. Every link to a class of the class path
 * or the module path is guarded (guard.h), so nothing else need change. For a class of the JDK, see unlink.h. Nothing
 * here collects garbage or runs Java. */
#pragma once
#include "loader.h"
#include "vm/core/frozen/source.h"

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

/* loader_find, for a caller that will thaw the class. It first withdraws one that the loader's search would not give
 * now. This alone may run Java, and give NULL with an exception pending. */
Class *loader_find_current(Thread *t, const Loader *loader, const Symbol *name);
