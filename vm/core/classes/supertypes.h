/* The supertypes of a class that is being defined (JVMS 5.3.5, steps 3 and 4). These may run Java and collect garbage.
 */
#pragma once
#include "loader.h"

typedef Class *SupertypeLoader(Thread *t, Loader *loader, const Symbol *name);

/* Loads and links them. A stored class has its links already: false with no exception if the loader now gives another
 * class. */
bool supertypes_link(Thread *t, Loader *loader, Class *draft, SupertypeLoader *load);
/* Gives `draft` its loader and package, and throws unless it may have those supertypes. */
bool supertypes_check(Thread *t, Loader *loader, Class *draft);
