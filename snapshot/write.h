/* Writing a snapshot of the running VM. */
#pragma once
#include "snapshot.h"
#include "snapshot/class_path.h"

/* Stops the world while it reads. `class_path` is what a scan gave before the run began. */
bool snapshot_write(Thread *t, const char *path, const SnapshotOptions *options, const ClassPath *class_path,
                    Error *error);
