/* Which classes a snapshot holds. Everything here needs the world stopped. */
#pragma once
#include "snapshot/class_path.h"

typedef VEC(Class *) ClassVec;

/* Starts a choice. Classes from `class_path` count only up to its first `unchanged_count` entries. Gives each chosen
 * class the source that a snapshot stores, and returns how many entries of the class path they rely on. */
uint32_t choose_begin(const ClassPath *class_path, size_t unchanged_count, bool base_only);
void choose_end(void);

/* Also for arrays and VM-made classes that appear meanwhile. Several threads may ask at once. */
bool choose_is_stored(const Class *cls);
/* The chosen classes, frozen or not, in the order in which they were loaded. For the caller to free. */
ClassVec choose_classes(void);
