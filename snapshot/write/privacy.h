/* A snapshot holds the names, numbers and code of its classes. So only its owner may read it, unless whoever could get
 * to it could read all of them anyway. The world is stopped. */
#pragma once
#include "loader.h"

/* Whether a program made the class, or read it from where the VM cannot tell. What the JDK generates does not count, as
 * it holds only what other classes do. */
bool privacy_is_generated(const Class *cls);

/* Whether a snapshot of `classes` at `path` must be private. */
bool privacy_is_needed(const ClassVec *classes, const char *path);
