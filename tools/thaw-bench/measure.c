#include "measure.h"
#include <err.h>
#include <sys/stat.h>

/* The state of one call of measure. */
typedef struct {
    const Setup *setup;
    const Job *job;
    char *java[JDK_COUNT];       /* The launchers; NULL until that JDK has run the job. */
    Outcome expected[JDK_COUNT]; /* What they made of the run arguments. */
    Result result;
} Trial;

static Row *row_of(Trial *trial, const Vm *vm) { return &trial->result.rows[vm - vms]; }

static void fail_row(Trial *trial, const Vm *vm, char *problem) {
    warnx("%s on %s: %s", trial->job->name, vm->name, problem);
    job_show_errors();
    row_of(trial, vm)->state = ROW_FAILED;
    row_of(trial, vm)->problem = problem;
}

static Outcome run_hotspot(const Trial *trial, Jdk jdk, const Words *arguments) {
    Words words = {0};
    VEC_PUSH(&words, trial->java[jdk]);
    return job_run(trial->job, words, arguments);
}

static const Outcome *expected_on(Trial *trial, Jdk jdk) {
    if (!trial->java[jdk]) {
        trial->java[jdk] = memory_format("%s/bin/java", trial->setup->jdks[jdk]);
        trial->expected[jdk] = run_hotspot(trial, jdk, &trial->job->run_arguments);
    }
    return &trial->expected[jdk];
}

/* `file_option` names the VM's trained file, and `extra_option` follows it. Either may be NULL. */
static Outcome run_vm(const Trial *trial, const Vm *vm, const char *file_option, const char *extra_option,
                      const Words *arguments) {
    char *file = job_scratch_path(vm->name);
    char *option = file_option ? memory_format("%s%s", file_option, file) : NULL;
    Words words = {0};
    VEC_PUSH(&words, vm->is_thaw ? trial->setup->thaw : trial->java[vm->jdk]);
    words_add_list(&words, vm->options);
    WORDS_ADD(&words, option, extra_option);
    const Outcome outcome = job_run(trial->job, words, arguments);
    free(option), free(file);
    return outcome;
}

static void check(Trial *trial, const Vm *vm, const char *phase, const Outcome *expected, const Outcome *actual) {
    char *difference = outcome_difference(expected, actual);
    if (difference) fail_row(trial, vm, memory_format("%s: %s", phase, difference));
    free(difference);
}

static void count_snapshot_classes(Trial *trial, const Vm *vm) {
    Outcome outcome = run_vm(trial, vm, vm->restore_option, "-verbose:class", &trial->job->train_arguments);
    row_of(trial, vm)->classes_loaded = job_count_lines("[class,load] ");
    row_of(trial, vm)->classes_from_snapshot = job_count_lines(" source: snapshot\n");
    outcome_release(&outcome);
}

/* Only Thaw's output is checked here, because HotSpot reports on its archive on stdout. */
static void train(Trial *trial, const Vm *vm) {
    Row *row = row_of(trial, vm);
    const Words *arguments = &trial->job->train_arguments;
    Outcome expected = vm->is_thaw ? run_hotspot(trial, vm->jdk, arguments) : (Outcome){0};
    Outcome outcome = run_vm(trial, vm, vm->train_option, NULL, arguments);
    row->training_milliseconds = outcome.usage.milliseconds;
    if (vm->is_thaw) check(trial, vm, "training", &expected, &outcome);
    outcome_release(&expected), outcome_release(&outcome);
    if (row->state != ROW_OK) return;

    char *file = job_scratch_path(vm->name);
    struct stat status;
    if (stat(file, &status)) {
        fail_row(trial, vm, memory_format("training wrote no file"));
    } else {
        row->file_size = (size_t)status.st_size;
        if (vm->is_thaw) count_snapshot_classes(trial, vm);
    }
    free(file);
}

static void enter(Trial *trial, const Vm *vm) {
    Row *row = row_of(trial, vm);
    if (!trial->setup->jdks[vm->jdk]) {
        *row = (Row){ROW_ABSENT, .problem = memory_format("JDK %d is not installed", jdk_release(vm->jdk))};
        return;
    }
    row->state = ROW_OK;
    /* A JDK on which the program dies early must not count as fast. */
    const int status = expected_on(trial, vm->jdk)->usage.status;
    if (status != trial->expected[JDK_17].usage.status)
        fail_row(trial, vm, memory_format("plain JDK %d exits with status %d", jdk_release(vm->jdk), status));
    else if (vm->train_option)
        train(trial, vm);
}

static void run_once(Trial *trial, const Vm *vm, bool timed) {
    Row *row = row_of(trial, vm);
    if (row->state != ROW_OK) return;
    Outcome outcome = run_vm(trial, vm, vm->restore_option, vm->strict_option, &trial->job->run_arguments);
    check(trial, vm, "run", &trial->expected[vm->jdk], &outcome);
    if (timed) {
        VEC_PUSH(&row->milliseconds, outcome.usage.milliseconds);
        if (outcome.usage.peak_rss_kb > row->peak_rss_kb) row->peak_rss_kb = outcome.usage.peak_rss_kb;
    }
    outcome_release(&outcome);
}

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Interpolates between the two nearest of the sorted values. */
static double quantile(const double *sorted, size_t count, double share) {
    const double position = share * (double)(count - 1);
    const size_t below = (size_t)position;
    if (below + 1 == count) return sorted[below];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

static void summarize(Row *row) {
    const size_t count = row->milliseconds.count;
    double *sorted = memcpy(memory_allocate(count * sizeof *sorted), row->milliseconds.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    row->least = sorted[0];
    row->most = sorted[count - 1];
    row->median = quantile(sorted, count, 0.5);
    row->spread = (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) / row->median;
    free(sorted);
}

static void compare_with_fastest_peer(Result *result) {
    const Row *fastest = NULL;
    for (size_t i = 0; i < VM_COUNT; i++) {
        Row *row = &result->rows[i];
        if (row->state != ROW_OK) continue;
        summarize(row);
        if (vms[i].is_thaw || (fastest && fastest->median <= row->median)) continue;
        fastest = row;
        result->fastest_peer = &vms[i];
    }
    for (Row *row = result->rows; fastest && row < result->rows + VM_COUNT; row++)
        if (row->state == ROW_OK) row->speedup = fastest->median / row->median;
}

Result measure(const Setup *setup, const Job *job) {
    Trial trial = {setup, job, .result.job_name = job->name};
    job_prepare(job, setup->jdks[JDK_17]);
    const int status = expected_on(&trial, JDK_17)->usage.status;
    if (status != 0) {
        job_show_errors();
        stop("%s exits with status %d on JDK 17, so there is nothing to compare", job->name, status);
    }
    for (size_t i = 0; i < VM_COUNT; i++)
        if (setup->chosen[i]) enter(&trial, &vms[i]);
    /* Round 0 fills the page cache. Each round starts with another VM, so that none always runs first. */
    for (size_t round = 0; round <= setup->runs; round++)
        for (size_t i = 0; i < VM_COUNT; i++) run_once(&trial, &vms[(round + i) % VM_COUNT], round > 0);
    compare_with_fastest_peer(&trial.result);
    for (Jdk jdk = 0; jdk < JDK_COUNT; jdk++) free(trial.java[jdk]), outcome_release(&trial.expected[jdk]);
    return trial.result;
}
