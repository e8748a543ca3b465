#include "snapshot.h"

bool snapshot_start(const SnapshotOptions *options, Error *error) {
    if (!options->automatic && !options->restore && !options->write) return true;
    return error_set(error, ERR_SNAPSHOT, "this build cannot use snapshots");
}
