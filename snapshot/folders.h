/* The class files in the folders of the class path. */
#pragma once
#include "snapshot/class_path.h"

/* Where `folder` would have `cls`. For the caller to free. */
char *folder_file_of(const ClassPathEntry *folder, const Class *cls);
bool folder_file_gives(const char *file, const Class *cls);

/* A program may write a class file into its own class path, and then load it. So from now on a stored class is
 * withdrawn at its first use if a folder has changed or shadowed it since this call. */
void folders_watch(void);
