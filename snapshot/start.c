/* What each -Xsnapshot option means: which file is restored at the start, and which is written at the end. */
#include "frozen.h"
#include "snapshot.h"
#include "snapshot/destination.h"
#include "snapshot/report.h"
#include "snapshot/request.h"
#include "snapshot/restore.h"
#include "snapshot/write.h"
#include "vm/jdk/boot.h"
#include "vm/options.h"
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const SnapshotOptions *chosen;
static bool writes_at_exit;

static bool write_now(Thread *t, Error *error) {
    if (!snapshot_write(t, chosen, error))
        return error_wrap(error, "cannot write snapshot %s", snapshot_write_path(chosen));
    report("wrote %s", snapshot_write_path(chosen));
    return true;
}

static int finish(Thread *t, int status) {
    report_phase("exit");
    report_classes();
    Error error;
    if (!writes_at_exit || write_now(t, &error)) return status;
    fprintf(stderr, "%s: %s\n", chosen->write ? "Error" : "Warning", error.message);
    return chosen->write && status == EXIT_SUCCESS ? EXIT_FAILURE : status;
}

static Restored restore(const char *path, Scrutiny scrutiny, Error *error) {
    const Restored restored = snapshot_restore(path, scrutiny, error);
    if (restored == RESTORED_ALL)
        report("using %s", path);
    else
        report("%s %s: %s", restored == RESTORED_PART ? "using part of" : "not using", path, error->message);
    return restored;
}

/* It lies beside the executable's folder, so the installed tree can be moved. */
static void restore_default(void) {
    char program[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", program, sizeof program);
    const char *slash = length > 0 ? memrchr(program, '/', (size_t)length) : NULL;
    if (!slash) return;
    char *path = memory_format("%.*s/../lib/default.snapshot", (int)(slash - program), program);
    Error ignored;
    restore(path, CHECK_RUN, &ignored);
    free(path);
}

/* A run that could not write the file does not train for it. */
static void restore_or_train(const char *path) {
    Error error;
    const Restored restored = restore(path, CHECK_OWNER, &error);
    if (restored == RESTORED_ALL) return;
    writes_at_exit = destination_check(path, &error);
    if (writes_at_exit) return;
    fprintf(stderr, "Warning: cannot write snapshot %s: %s\n", path, error.message);
    if (restored == RESTORED_NOTHING) restore_default();
}

/* A run that trains starts without the default snapshot: stored code keeps no profile, so the writer would not know
 * which of its methods ran. */
bool snapshot_start(const SnapshotOptions *options, Error *error) {
    chosen = options;
    writes_at_exit = options->write;
    vm_options.fixed_salt = options->write;
    if (options->write) vm_options.compile_in_foreground = true;
    if (options->verbose) {
        report_enable();
        boot_set_phase_hook(report_phase);
    }
    if (options->off) {
        report("not using any: -Xsnapshot:off");
    } else if (options->restore) {
        if (restore(options->restore, CHECK_RUN, error) != RESTORED_ALL)
            return error_wrap(error, "cannot use snapshot %s", options->restore);
    } else if (options->automatic) {
        restore_or_train(options->automatic);
    } else if (!options->write) {
        restore_default();
    }
    if (options->write || (options->automatic && !options->off)) {
        snapshot_prepare_to_write(writes_at_exit ? SIZE_MAX : 0);
        request_accept(snapshot_write_path(options), write_now);
    }
    loaders_keep_metadata = writes_at_exit;
    boot_set_exit_hook(finish);
    report_phase("restore");
    return true;
}
