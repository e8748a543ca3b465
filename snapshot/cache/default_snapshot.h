/* The default snapshot, of the JDK's common classes. */
#pragma once
#include "snapshot.h"

/* Restores the installed one, or else the one in the cache. If neither fits, has one made there for later runs. */
void default_snapshot_restore(const SnapshotOptions *options);
