/* Restoring a file that the run will write anew unless all of it is current. */
#pragma once
#include "snapshot.h"
#include "snapshot/restore/restore.h"

/* Gives -verbose:snapshot its line. With -Xsnapshot:reproducible it restores all or nothing, since a file that is made
 * from part of another depends on that one. */
Restored cache_restore(const char *path, const SnapshotOptions *options);
