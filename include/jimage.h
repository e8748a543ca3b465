/* The JDK's lib/modules, mapped for the life of the process. Any thread may read. */
#pragma once
#include "base/error.h"
#include "base/memory.h"

bool jimage_open(const char *path, Error *error);
/* The same for an image that is in memory already, 4-aligned. */
bool jimage_adopt(Bytes bytes, Error *error);
/* The whole mapping. */
Bytes jimage_bytes(void);
/* The resource /`module`/`name``extension`, such as ("java.base", "java/lang/Object", ".class"). Data is NULL if
 * absent or damaged. One that jlink has compressed is expanded, and lies outside the mapping until it is released. */
Bytes jimage_find(const char *module, const char *name, const char *extension);
/* False if no module has a resource in the folder that `name` is in. The first call reads the whole index. */
bool jimage_may_have_folder_of(Bytes name);
/* Takes any result of jimage_find. */
void jimage_release(Bytes resource);
