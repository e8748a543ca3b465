/* Which classes a snapshot holds, and on what terms. Everything here needs the world stopped. */
#pragma once
#include "snapshot/class_path/class_path.h"

/* False if a patch has replaced a core class: the compiler knows some of those by heart, so no code could be stored. */
bool choose_is_possible(Error *error);
/* Starts a choice. Returns how many entries of the class path's plan the chosen classes rely on. With a
 * `public_path`, none is chosen that would make a snapshot there private. */
uint32_t choose_begin(bool base_only, const char *public_path);
void choose_end(void);

/* These also answer for arrays and VM-made classes that appear meanwhile. Several threads may ask at once. */
bool choose_is_stored(const Class *cls);
/* Stored, but with no loader: see vm/core/frozen/adopt.h. */
bool choose_is_adoptable(const Class *cls);
/* Whether a name that meant `target` to `from` will mean it in every run that uses the snapshot. */
bool choose_link_is_certain(const Class *from, const Class *target);
/* The source to store for a chosen class. */
const struct ClassSource *choose_source(const Class *cls);

/* The chosen classes, frozen or not, in the order in which they were loaded. For the caller to free. */
ClassVec choose_classes(void);
