/* Putting a snapshot's frozen classes and code in place. It patches nothing and does no work for each class. */
#pragma once
#include "snapshot/file/file.h"

typedef enum { RESTORED_NOTHING, RESTORED_PART, RESTORED_ALL } Restored;

/* Call before anything is put in class space. Unless it restores all, `error` gets the cause. */
Restored snapshot_restore(const char *path, Scrutiny scrutiny, Error *error);
/* The same, with a line for -verbose:snapshot. */
Restored snapshot_restore_and_report(const char *path, Scrutiny scrutiny, Error *error);
/* Then so must any be that keeps classes of it by content. */
bool restored_snapshot_is_private(void);
