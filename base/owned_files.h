/* Files in a shared folder that are named after the process and must end with it. Any thread may call in. */
#pragma once
#include <stdbool.h>

typedef enum { OWNED_COUNTERS, OWNED_SOCKET, OWNED_FILE_COUNT } OwnedFile;

/* Runs `make`, and keeps the process from ending meanwhile. If that gives true, `path` is removed at the end; it must
 * last until then. False without a call if the process is ending already. */
bool owned_file_make(OwnedFile which, const char *path, bool (*make)(void));
/* For each way that the VM ends, though exit does it too. A signal handler may call it. In a fork it does nothing. */
void owned_files_remove(void);

/* Removes this user's file, unless some process holds a lock on it. One in another container may have the same id. */
void owned_file_remove_unlocked(int folder, const char *name);
/* Does that for each file whose name is `prefix` and then the id of a process that no longer exists. */
void owned_files_sweep(int folder, const char *prefix);
