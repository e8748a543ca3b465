#include "snapshot/cache/cache_restore.h"
#include "snapshot/file/report.h"
#include "snapshot/write/fork.h"

static bool restores_all(const void *path, Error *error) {
    return snapshot_restore(path, CHECK_OWNER, error) == RESTORED_ALL;
}

/* A restore cannot be undone, so a copy of the process tries it first. */
Restored cache_restore(const char *path, const SnapshotOptions *options) {
    Error error;
    if (!options->reproducible || fork_and_run(NULL, &(ForkedJob){.work = restores_all, .argument = path}, &error))
        return snapshot_restore_and_report(path, CHECK_OWNER, &error);
    report("not using %s: %s", path, error.message);
    return RESTORED_NOTHING;
}
