/* Writing a snapshot of the running VM. */
#pragma once
#include "snapshot.h"
#include "types.h"
#include <stddef.h>

/* NULL if the options name no file to write. */
static inline const char *snapshot_write_path(const SnapshotOptions *options) {
    return options->write ?: options->automatic;
}

/* Notes what the first entries of snapshot/class_path/class_path.h hold before the run reads them. A class from further
 * on than that, or than restoring has looked, is stored by content. */
void snapshot_prepare_to_write(size_t class_path_limit);
/* Blocks, and the program goes on meanwhile. */
bool snapshot_write(Thread *t, const SnapshotOptions *options, Error *error);
/* The work itself, for a forked copy of the stopped VM. `argument` is the SnapshotOptions. */
bool snapshot_write_stopped(const void *argument, Error *error);
