/* Putting a whole new snapshot file in place. Whatever befalls the writer, and however many there are, the path has the
 * old file or a whole new one. A symbolic link is followed, and stays. */
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include <sys/types.h>

/* Where the file will be once links are followed. For the caller to free. */
char *destination_folder(const char *path);

/* Fails unless the folder is writable, and the path has nothing, an empty file or a snapshot. */
bool destination_check(const char *path, Error *error);

/* The VM checks, and then forks the writing process on the same thread. */
bool destination_begin(const char *path, Error *error);
/* That process writes the parts as one read-only file. It must have one thread. */
bool destination_replace(const char *path, mode_t mode, const Bytes *parts, size_t count, Error *error);
/* If it failed or was killed, the VM's thread takes away what it left. */
void destination_tidy(const char *path);
