/* The class files in the folders of the class path. `folder` ends in a slash. */
#pragma once
#include "ram_class.h"

/* Where `folder` would have `cls`. For the caller to free. */
char *folder_file_of(const char *folder, const Class *cls);
/* Whether the loader's search for `cls` would end there; and whether it would then read the same bytes. */
bool folder_has(const char *folder, const Class *cls);
bool folder_gives(const char *folder, const Class *cls);
