#include "snapshot/cache/default_snapshot.h"
#include "options.h"
#include "snapshot/cache/background.h"
#include "snapshot/cache/cache.h"
#include "snapshot/cache/cache_key.h"
#include "snapshot/file/installation.h"
#include "snapshot/file/report.h"
#include "snapshot/restore/restore.h"
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static char *installed(const char *file) { return memory_format("%s/%s", installation_folder(), file); }

/* The command of make/snapshot.mk. The process ends soon, so nothing is freed. */
static bool train(const void *path, Error *error) {
    char *const words[] = {installed("bin/thaw"),
                           "-Xsnapshot:off",
                           "-Xsnapshot:base",
                           "-Xsnapshot:profile",
                           memory_format("-Xsnapshot:write=%s", (const char *)path),
                           "-cp",
                           installed("lib/warmup.jar"),
                           "Warmup",
                           NULL};
    char *const environment[] = {"LANG=C.UTF-8", memory_format("JAVA_HOME=%s", vm_options.java_home), NULL};
    pid_t trainer;
    int status;
    return (!chdir("/") && !posix_spawn(&trainer, words[0], NULL, NULL, words, environment) &&
            waitpid(trainer, &status, 0) == trainer && !status) ||
           error_set(error, ERR_SNAPSHOT, "the training run failed");
}

static bool rebuild(const char *path, size_t cache_limit, Error *error) {
    return cache_is_writable(path, error) && cache_is_worth_training(path, error) &&
           background_start(NULL, &(BackgroundWrite){path, cache_limit, train, path, 0}, error);
}

static void restore_from_cache(const SnapshotOptions *options) {
    Error error;
    char *path = cache_key_default_path(&error);
    if (!path)
        report("not using the cache: %s", error.message);
    else if (snapshot_restore_and_report(path, CHECK_OWNER, &error) != RESTORED_NOTHING)
        cache_note_use(path);
    else
        report_background(path, rebuild(path, options->cache_limit, &error) ? NULL : &error);
    free(path);
}

static bool can_train(void) {
    char *warmup = installed("lib/warmup.jar");
    const bool is_installed = !access(warmup, R_OK);
    free(warmup);
    return is_installed;
}

void default_snapshot_restore(const SnapshotOptions *options) {
    char *path = installed("lib/default.snapshot");
    Error ignored;
    if (snapshot_restore_and_report(path, CHECK_RUN, &ignored) == RESTORED_NOTHING && can_train())
        restore_from_cache(options);
    free(path);
}
