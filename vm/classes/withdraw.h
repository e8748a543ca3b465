/* Withdrawing stored classes of the class path: their files have changed, or the program has defined another class by
 * the same name first. A withdrawn class stays frozen, and its loader forgets it. Nothing else need change, as every
 * link to such a class is guarded (guard.h), but for its subclasses'. Nothing here collects garbage or runs Java. */
#pragma once
#include "vm/classes/source.h"

static inline bool class_may_be_withdrawn(const Class *cls) {
    return class_status(cls) == CLASS_FROZEN && cls->source.offset && GET(cls->source)->kind == SOURCE_CLASS_PATH;
}

/* False if it has thawed meanwhile. Follow any number of these with withdraw_subclasses. */
bool withdraw_class(Class *cls);
void withdraw_subclasses(void);
