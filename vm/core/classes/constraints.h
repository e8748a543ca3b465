/* Loader constraints (JVMS 5.3.4): two loaders whose classes share a member must mean the same class by each name in
 * its descriptor. None are kept among the built-in loaders, which delegate to each other before they define.
 * These load nothing, and fail with a LinkageError pending. */
#pragma once
#include "loader.h"

/* For a field that `from` resolves. With a NULL thread it adds no constraint, and gives true only if none is needed. */
bool constraints_impose_on_field(Thread *t, const Class *from, const Field *field);
/* The same for a method that `from` resolves. */
bool constraints_impose_on_call(Thread *t, const Class *from, const Method *method);
/* For each method of a supertype that `cls` selects another method for (JVMS 5.4.2). */
bool constraints_impose_on_overrides(Thread *t, const Class *cls);
/* loader_record, or NULL if `loader` is bound to mean another class by that name. */
Class *constraints_record(Thread *t, Loader *loader, Class *cls);
/* The same check for a class that its loader's table has had all along, and that is about to thaw. */
bool constraints_admit_frozen(Thread *t, Class *cls);
/* For class unloading. Loaders that were bound through a dead one stay bound to each other. */
void constraints_forget_dead(void);
