/* Writing a snapshot of the running VM. */
#pragma once
#include "snapshot.h"
#include "vm/types.h"

/* Notes what the class path and the module path hold before the run reads them. */
void snapshot_prepare_to_write(void);
/* Stops the world while it reads. */
bool snapshot_write(Thread *t, const char *path, const SnapshotOptions *options, Error *error);
