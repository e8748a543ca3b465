/* The cache's policy.
 *
 * A run starts from the best snapshot there is: its program's own, else one that is shared with a program that has
 * the same libraries, else the default one. At its exit it may have a snapshot written, of all that it started from
 * and all that it has loaded since. That takes seconds of processor time and tens of megabytes, so it must pay.
 *
 * - A run misses much if it has parsed a fiftieth as many classes as were stored. An edit to a few classes stays below.
 * - The other classes of a rebuilt jar are only compared, which is cheap but not free. They count as missed once the
 *   jar has stayed the same for some runs, as it is then no longer being worked on.
 * - Only misses that will come again count. A generated class has to have been missed by an earlier run too, as many
 *   differ each time. A class that a write has had the chance to store counts only in ever rarer turns, as it may be
 *   one that cannot be stored, or that two kinds of run drop in turn.
 * - A program that shares a snapshot gets its own if it misses much, times the number of snapshots that it could have
 *   shared. So a small project has one for each module, while the number for a large one grows ever more slowly.
 * - Short of that it adds to the shared one, if that gains much more of the JDK and of libraries than it loses of the
 *   other program's classes. */
#include "snapshot/cache/cached_run.h"
#include "process.h"
#include "snapshot/cache/background.h"
#include "snapshot/cache/cache_key.h"
#include "snapshot/cache/default_snapshot.h"
#include "snapshot/cache/misses.h"
#include "snapshot/cache/sharing.h"
#include "snapshot/file/report.h"
#include "snapshot/restore/stale.h"
#include "snapshot/write/fork.h"
#include "snapshot/write/write.h"
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>

static bool restores_all(const void *path, Error *error) {
    return snapshot_restore(path, CHECK_OWNER, error) == RESTORED_ALL;
}

/* A restore cannot be undone, so a copy of the process tries it first. */
static Restored restore(const char *path, const SnapshotOptions *options, Error *error) {
    if (!options->reproducible || fork_and_run(NULL, &(ForkedJob){.work = restores_all, .argument = path}, error))
        return snapshot_restore_and_report(path, CHECK_OWNER, error);
    report("not using %s: %s", path, error->message);
    return RESTORED_NOTHING;
}

Restored cache_restore(const char *path, const SnapshotOptions *options) { return restore(path, options, &(Error){0}); }

/* A run misses much if it parses this many classes, and one more for each CLASSES_PER_MISS that are stored. */
enum { FEWEST_MISSES = 20, CLASSES_PER_MISS = 50 };
enum { RUNS_UNTIL_SETTLED = 8 }; /* With the same rebuilt jars. */

typedef enum { FROM_DEFAULT, FROM_OWN, FROM_SHARED } Origin;

/* A snapshot that this run may replace, unless another has done so meanwhile. */
typedef struct {
    char *path;
    struct timespec written_at_start;
} Target;

static struct {
    Origin origin;
    Target own, shared;
    History history;
    uint32_t much;         /* The misses that count as such. */
    uint32_t withdrawn;    /* Stored classes that today's class path does not give. */
    uint32_t compared;     /* Those of rebuilt jars, in a run in which they count as missed. */
    uint32_t lender_count; /* When they were last counted. */
} run;

static struct timespec written_at(const char *path) {
    struct stat status;
    return lstat(path, &status) ? (struct timespec){0} : status.st_mtim;
}

static Target target_at(char *path) { return (Target){path, written_at(path)}; }

static uint32_t count_stored_names(void) {
    uint32_t count = 0;
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++) count += GET(loader_builtin(which)->table)->count;
    return count;
}

static void count_withdrawn(__attribute__((unused)) const Class *cls, __attribute__((unused)) const char *file,
                            __attribute__((unused)) Staleness how) {
    run.withdrawn++;
}

/* Adds to what the history says of this run. */
static void note_miss(const char *cause) {
    char *miss = run.history.miss;
    const size_t length = strlen(miss);
    snprintf(miss + length, sizeof run.history.miss - length, "%s%s", length ? "; " : "", cause);
}

/* Starting. */

static bool restore_own(const SnapshotOptions *options) {
    Error error;
    if (!run.own.written_at_start.tv_sec) return false;
    const Restored restored = restore(run.own.path, options, &error);
    if (restored != RESTORED_ALL) note_miss(error.message);
    return restored != RESTORED_NOTHING;
}

/* Takes `path` over. */
static bool restore_shared(char *path) {
    Error error;
    run.shared = target_at(path);
    if (snapshot_restore_and_report(path, CHECK_OWNER, &error) != RESTORED_NOTHING) return true;
    free(path);
    return false;
}

/* Looking for one means hashing every jar, so the last run's choice stands while it serves. */
static bool find_and_restore_shared(void) {
    const char *last = run.history.snapshot;
    if (*last && !run.history.seeks_lender && strcmp(last, basename(run.own.path)) != 0 &&
        restore_shared(cache_sibling(run.own.path, last)))
        return true;
    run.history.seeks_lender = true; /* Until a run has missed little. */
    class_path_extend(SIZE_MAX);
    const Lenders lenders = sharing_find_lenders(run.own.path);
    run.lender_count = lenders.count;
    return lenders.best && restore_shared(lenders.best);
}

/* A reproducible file is made from no other. */
static Origin restore_best(const SnapshotOptions *options) {
    stale_observe(count_withdrawn);
    if (restore_own(options)) return FROM_OWN;
    if (!options->reproducible && find_and_restore_shared()) return FROM_SHARED;
    if (!*run.history.miss) note_miss("it has no snapshot yet");
    if (!options->reproducible) default_snapshot_restore(options);
    return FROM_DEFAULT;
}

/* Turns become rare, as the write may fail or be refused. */
static void note_rebuilt_jars(void) {
    const RebuiltJars rebuilt = stale_rebuilt_jars();
    History *history = &run.history;
    history->runs_since_rebuild = rebuilt.digest == history->rebuilt_jars ? history->runs_since_rebuild + 1 : 1;
    history->rebuilt_jars = rebuilt.digest;
    if (history->runs_since_rebuild >= RUNS_UNTIL_SETTLED && powerof2(history->runs_since_rebuild))
        run.compared = rebuilt.class_count;
}

static void note_start(void) {
    note_rebuilt_jars();
    const char *used = run.origin == FROM_OWN ? run.own.path : run.origin == FROM_SHARED ? run.shared.path : NULL;
    if (used) cache_note_use(used);
    run.much = FEWEST_MISSES + (used ? count_stored_names() / CLASSES_PER_MISS : 0);
    run.history.runs++;
    run.history.hits += !!used;
    run.history.seeks_lender &= run.origin == FROM_SHARED;
    snprintf(run.history.snapshot, sizeof run.history.snapshot, "%s", used ? basename(used) : "");
}

bool cached_run_start(SnapshotOptions *options) {
    Error error;
    char *path = cache_key_program_path(&error);
    if (!path) {
        report("not using the cache: %s", error.message);
        default_snapshot_restore(options);
        return false;
    }
    run.own = target_at(path);
    run.history = history_of_run(path);
    *run.history.miss = '\0';
    run.origin = restore_best(options);
    note_start();
    if (cache_is_writable(path, &error) && (run.origin != FROM_DEFAULT || cache_is_worth_training(path, &error))) {
        options->automatic = path;
    } else {
        report_background(path, &error);
        note_miss(error.message);
        if (options->reproducible && run.origin == FROM_DEFAULT) default_snapshot_restore(options);
    }
    history_write(path, &run.history);
    return options->automatic &&
           (run.origin == FROM_DEFAULT || run.withdrawn + run.compared >= run.much || run.history.seeks_lender);
}

/* Finishing. */

static uint32_t count_lenders(void) {
    const Lenders lenders = sharing_find_lenders(run.own.path);
    free(lenders.best);
    return lenders.count;
}

static const Target *refuse(Error *error, const char *cause) {
    error_set(error, ERR_SNAPSHOT, "%s", cause);
    return NULL;
}

static const Target *choose_for_own(const Misses *misses, Error *error) {
    if (misses->fresh >= run.much) return &run.own;
    if (misses->fresh + misses->repeated < run.much) return refuse(error, "no earlier run has made those classes");
    run.history.repeats++;
    return powerof2(run.history.repeats) ? &run.own : refuse(error, "earlier writes did not keep those classes");
}

static const Target *choose_for_shared(const Misses *misses, Error *error) {
    const uint32_t lasting = misses->fresh + misses->repeated;
    run.history.seeks_lender = lasting >= run.much;
    if (lasting < run.much) return refuse(error, "no earlier run has made those classes");
    run.lender_count = count_lenders();
    if (lasting >= run.much * run.lender_count) return cache_is_worth_training(run.own.path, error) ? &run.own : NULL;
    if (misses->shareable >= run.much + run.withdrawn) return &run.shared;
    return refuse(error, "too few for yet another snapshot of these libraries");
}

static bool write_and_offer(const void *options, Error *error) {
    if (!snapshot_write_stopped(options, error)) return false;
    sharing_offer(snapshot_write_path(options));
    return true;
}

/* The forks of a build would all write much the same. Their next runs can tell whether the first one's is enough. */
static bool is_first_of_its_kind(Error *error) {
    return count_lenders() <= run.lender_count ||
           error_set(error, ERR_SNAPSHOT, "a snapshot of the same libraries has just been written");
}

static bool start_writer(Thread *t, const Target *target, SnapshotOptions options, Error *error) {
    const struct timespec written = written_at(target->path), at_start = target->written_at_start;
    if (written.tv_sec != at_start.tv_sec || written.tv_nsec != at_start.tv_nsec)
        return error_set(error, ERR_SNAPSHOT, "it has changed since this run began");
    options.automatic = target->path;
    const bool is_new = target == &run.own && run.origin != FROM_OWN && !options.reproducible;
    if (is_new && !is_first_of_its_kind(error)) return false;
    const BackgroundWrite job = {target->path, options.cache_limit, write_and_offer, &options,
                                 is_new ? sharing_subject() : 0};
    return background_start(t, &job, error);
}

/* A small program gains little, and many are run only once, so unless the user has asked, it waits. What a restored run
 * adds to a file depends on the runs before it, so that would not be reproducible. */
static bool may_want_write(const SnapshotOptions *options, uint32_t missed) {
    if (options->reproducible) return run.origin == FROM_DEFAULT;
    return missed >= run.much || (run.origin == FROM_DEFAULT && (options->cached || run.history.runs > 1));
}

static void keep_lender(void) {
    if (!run.history.seeks_lender) return;
    run.history.seeks_lender = false;
    history_write(run.own.path, &run.history);
}

void cached_run_finish(Thread *t, const SnapshotOptions *options) {
    const uint32_t parsed = __atomic_load_n(&classes_parsed, __ATOMIC_RELAXED);
    if (!may_want_write(options, parsed + run.compared)) return keep_lender();
    world_stop(t); /* Halting it has only asked the other threads to stop. */
    Misses misses = misses_count(run.origin == FROM_DEFAULT ? (Marks){0} : history_read_marks(run.own.path));
    world_resume(t);
    misses.fresh += run.compared;
    Error error;
    const Target *target = run.origin == FROM_OWN      ? choose_for_own(&misses, &error)
                           : run.origin == FROM_SHARED ? choose_for_shared(&misses, &error)
                                                       : &run.own;
    const bool started = target && start_writer(t, target, *options, &error);
    report_background((target ?: &run.own)->path, started ? NULL : &error);
    char *outcome = memory_format("it missed %u classes, %s%s", parsed + run.compared,
                                  started ? "now being stored" : "not stored: ", started ? "" : error.message);
    note_miss(outcome);
    free(outcome);
    history_write(run.own.path, &run.history);
    const Marks marks = misses_remember(&misses, started);
    history_write_marks(run.own.path, &marks);
    free(marks.items);
}
