/* A run that uses the cache: which snapshot it starts from, and whether it has one written. Whatever is wrong with the
 * cache, only -verbose:snapshot and the program's history say so. */
#pragma once
#include "snapshot.h"
#include "snapshot/restore/restore.h"
#include "types.h"

/* Restores what it can, and sets `options->automatic` to the program's file if this run may write it. True if the run
 * trains: it is likely to write, and so keeps all that a writer could use. */
bool cached_run_start(SnapshotOptions *options);
/* At exit, if the run may write. */
void cached_run_finish(Thread *t, const SnapshotOptions *options);

/* Restores a file that the run will write anew unless all of it is current. Gives -verbose:snapshot its line. With
 * -Xsnapshot:reproducible it restores all or nothing, since a file that is made from part of another depends on that
 * one. */
Restored cache_restore(const char *path, const SnapshotOptions *options);
