/* What each -Xsnapshot option means: which file is restored at the start, and which is written at the end. */
#include "frozen.h"
#include "snapshot.h"
#include "snapshot/report.h"
#include "snapshot/restore.h"
#include "snapshot/write.h"
#include "vm/jdk/boot.h"
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const SnapshotOptions *chosen;
static const char *write_path; /* NULL when this run writes nothing. */

static int finish(Thread *t, int status) {
    report_phase("exit");
    report_classes();
    if (!write_path) return status;
    Error error;
    if (snapshot_write(t, write_path, chosen, &error)) {
        report("wrote %s", write_path);
        return status;
    }
    fprintf(stderr, "%s: cannot write snapshot %s: %s\n", chosen->write ? "Error" : "Warning", write_path,
            error.message);
    return chosen->write && status == EXIT_SUCCESS ? EXIT_FAILURE : status;
}

static bool restore(const char *path, bool check_owner, Error *error) {
    const Restored restored = snapshot_restore(path, check_owner, error);
    if (restored == RESTORED_ALL) {
        report("using %s", path);
        return true;
    }
    report("%s %s: %s", restored == RESTORED_PART ? "using part of" : "not using", path, error->message);
    return error_wrap(error, "cannot use snapshot %s", path);
}

/* It lies beside the executable's folder, so the installed tree can be moved. */
static void restore_default(void) {
    char program[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", program, sizeof program);
    const char *slash = length > 0 ? memrchr(program, '/', (size_t)length) : NULL;
    if (!slash) return;
    char *path = memory_format("%.*s/../lib/default.snapshot", (int)(slash - program), program);
    Error ignored;
    restore(path, false, &ignored);
    free(path);
}

/* A run that trains starts without the default snapshot: stored code keeps no profile, so the writer would not know
 * which of its methods ran. */
bool snapshot_start(const SnapshotOptions *options, Error *error) {
    chosen = options;
    write_path = options->write;
    if (options->verbose) {
        report_enable();
        boot_set_phase_hook(report_phase);
    }
    if (options->off) {
        report("not using any: -Xsnapshot:off");
    } else if (options->restore) {
        if (!restore(options->restore, false, error)) return false;
    } else if (options->automatic) {
        if (!restore(options->automatic, true, error) && !write_path) write_path = options->automatic;
    } else if (!write_path) {
        restore_default();
    }
    if (write_path) snapshot_prepare_to_write();
    loaders_keep_metadata = write_path;
    boot_set_exit_hook(finish);
    report_phase("restore");
    return true;
}
