/* The files that the module options name. */
#pragma once
#include "base/memory.h"

/* Whether a module path, an upgrade path or a patch can make the boot layer differ from the JDK's own. */
bool module_path_is_given(void);

/* Visits each file of the module path that could be a modular jar, in the order of the path and then of names. */
void module_path_visit_jars(void (*visit)(const char *path, void *context), void *context);

/* Visits each entry of the jars and folders of --patch-module. `file` is the jar, or the file that `name` means. */
void module_path_visit_patches(void (*visit)(const char *file, Bytes name, void *context), void *context);
