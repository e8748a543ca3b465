/* What each -Xsnapshot option means: which file is restored at the start, and which is written at the end. */
#include "frozen.h"
#include "options.h"
#include "process.h"
#include "snapshot.h"
#include "snapshot/cache/cached_run.h"
#include "snapshot/cache/default_snapshot.h"
#include "snapshot/file/destination.h"
#include "snapshot/file/report.h"
#include "snapshot/restore/restore.h"
#include "snapshot/write/write.h"
#include <stdio.h>

static SnapshotOptions chosen;
static bool writes_at_exit, is_cached;

static bool write_now(Thread *t, Error *error) {
    if (!snapshot_write(t, &chosen, error))
        return error_wrap(error, "cannot write snapshot %s", snapshot_write_path(&chosen));
    report("wrote %s", snapshot_write_path(&chosen));
    return true;
}

/* The world halts first, or the program would get to do more because the exit waits for a write. */
static int finish(Thread *t, int status) {
    world_halt(t);
    report_phase("exit");
    report_classes();
    if (is_cached && chosen.automatic) cached_run_finish(t, &chosen);
    Error error;
    if (is_cached || !writes_at_exit || write_now(t, &error)) return status;
    /* Nothing is wrong with the program or its options if the writer dies, and the next run tries again. */
    if (!chosen.write && error.kind == ERR_PROCESS_LOST)
        report("%s", error.message);
    else
        fprintf(stderr, "%s: %s\n", chosen.write ? "Error" : "Warning", error.message);
    return chosen.write && status == EXIT_SUCCESS ? EXIT_FAILURE : status;
}

/* A run that could not write the file does not train for it. */
static void restore_or_train(const char *path) {
    Error error;
    const Restored restored = cache_restore(path, &chosen);
    if (restored == RESTORED_ALL) return;
    writes_at_exit = destination_check(path, &error);
    if (writes_at_exit) return;
    fprintf(stderr, "Warning: cannot write snapshot %s: %s\n", path, error.message);
    if (restored == RESTORED_NOTHING) default_snapshot_restore(&chosen);
}

/* A run that trains for a named file starts without the default snapshot: stored code keeps no profile, so the writer
 * would not know which of its methods ran. */
bool snapshot_start(const SnapshotOptions *options, Error *error) {
    chosen = *options;
    /* A file that is written on purpose may be shipped. The other options keep a cache, where only speed counts. */
    chosen.reproducible |= options->write && !options->keeps_profile;
    writes_at_exit = options->write;
    if (options->verbose) {
        report_enable();
        boot_set_phase_hook(report_phase);
    }
    if (options->off) {
        report("not using any: -Xsnapshot:off");
    } else if (options->restore) {
        if (snapshot_restore_and_report(options->restore, CHECK_RUN, error) != RESTORED_ALL)
            return error_wrap(error, "cannot use snapshot %s", options->restore);
    } else if (options->automatic) {
        restore_or_train(options->automatic);
    } else if (options->packed) {
        snapshot_restore_and_report(options->packed, CHECK_RUN, error);
    } else if ((options->cached || options->cached_unasked) && !options->write) {
        is_cached = true;
        writes_at_exit = cached_run_start(&chosen);
    } else if (!options->write) {
        default_snapshot_restore(&chosen);
    }
    if (options->write || (chosen.automatic && !options->off)) {
        snapshot_prepare_to_write(writes_at_exit ? SIZE_MAX : 0);
        attach_offer_snapshot(snapshot_write_path(&chosen), write_now);
    }
    vm_options.is_training = writes_at_exit;
    /* Which methods run must depend neither on the order of a Set.of nor on when the compiler finishes. */
    if (options->write || (writes_at_exit && chosen.reproducible))
        vm_options.fixed_salt = vm_options.compile_in_foreground = true;
    boot_set_exit_hook(finish);
    report_phase("restore");
    return true;
}
