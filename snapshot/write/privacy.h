/* A snapshot holds the names, numbers and code of its classes. So only its owner may read it, unless whoever could get
 * to it could read all of them anyway. The world is stopped. */
#pragma once
#include "loader.h"

/* Whether a program made the class, or read it from where the VM cannot tell. What the JDK generates does not count, as
 * it holds only what other classes do. */
bool privacy_is_generated(const Class *cls);

/* Judges classes for a snapshot at one path. For one thread. */
typedef struct {
    char *snapshot_folder, *last_public;
} Privacy;

Privacy privacy_begin(const char *path);
/* NULL if there is none. */
const char *privacy_reason_to_hide(Privacy *privacy, const Class *cls);
void privacy_end(Privacy *privacy);

/* Whether a snapshot of `classes` at `path` must be private. */
bool privacy_is_needed(const ClassVec *classes, const char *path);
