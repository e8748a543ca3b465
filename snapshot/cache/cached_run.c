#include "snapshot/cache/cached_run.h"
#include "snapshot/cache/background.h"
#include "snapshot/cache/cache.h"
#include "snapshot/cache/cache_key.h"
#include "snapshot/cache/default_snapshot.h"
#include "snapshot/file/report.h"
#include "snapshot/write/fork.h"
#include "snapshot/write/write.h"
#include <sys/stat.h>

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

/* A run misses much if it parses this many classes, and one more for each CLASSES_PER_MISS that are stored. */
enum { FEWEST_MISSES = 20, CLASSES_PER_MISS = 50 };

static struct timespec written_at_start;
static uint32_t miss_limit;

static struct timespec written_at(const char *path) {
    struct stat status;
    return lstat(path, &status) ? (struct timespec){0} : status.st_mtim;
}

static uint32_t count_stored_names(void) {
    uint32_t count = 0;
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++) count += GET(loader_builtin(which)->table)->count;
    return count;
}

bool cached_run_start(SnapshotOptions *options) {
    Error error;
    char *path = cache_key_program_path(&error);
    if (!path) {
        report("not using the cache: %s", error.message);
        default_snapshot_restore(options);
        return false;
    }
    written_at_start = written_at(path);
    const Restored restored = cache_restore(path, options);
    if (restored == RESTORED_ALL) {
        cache_note_use(path);
        miss_limit = FEWEST_MISSES + count_stored_names() / CLASSES_PER_MISS;
    }
    if (cache_is_writable(path, &error) && (restored == RESTORED_ALL || cache_is_worth_training(path, &error))) {
        options->automatic = path;
        return restored != RESTORED_ALL;
    }
    report_background(path, &error);
    if (restored == RESTORED_NOTHING) default_snapshot_restore(options);
    free(path);
    return false;
}

static bool is_due(const char *path, bool has_trained, Error *error) {
    const struct timespec written = written_at(path);
    if (written.tv_sec != written_at_start.tv_sec || written.tv_nsec != written_at_start.tv_nsec)
        return error_set(error, ERR_SNAPSHOT, "it has changed since this run began");
    return has_trained || cache_take_turn(path) ||
           error_set(error, ERR_SNAPSHOT, "earlier runs missed much too, so it is put off");
}

void cached_run_finish(Thread *t, const SnapshotOptions *options, bool has_trained) {
    /* What a restored run adds to a file depends on the runs before it. */
    if (!has_trained && (options->reproducible || __atomic_load_n(&classes_parsed, __ATOMIC_RELAXED) < miss_limit))
        return;
    const BackgroundWrite job = {options->automatic, options->cache_limit, snapshot_write_stopped, options,
                                 .resets_turns = has_trained};
    Error error;
    const bool started = is_due(job.path, has_trained, &error) && background_start(t, &job, &error);
    report_background(job.path, started ? NULL : &error);
}
