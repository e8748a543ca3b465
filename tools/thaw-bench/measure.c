#include "measure.h"
#include "page_cache.h"
#include <err.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_EXTRA_ROUNDS = 5 };

const char *const row_state_names[] = {[ROW_OK] = "ok", [ROW_ABSENT] = "absent", [ROW_FAILED] = "failed"};

/* The state of one call of measure. */
typedef struct {
    const Setup *setup;
    const Job *job;
    char *java[JDK_COUNT];               /* The launchers; NULL until that JDK has run the job. */
    Outcome expected[JDK_COUNT];         /* What they made of the run arguments. */
    Outcome expected_in_training;        /* What Thaw's JDK made of those arguments, once it has any outputs. */
    Words for_peers, for_peers_training; /* The lines of the workload's files of those names. */
    Result result;
} Trial;

static Usage run_quietly(const char *const *words) {
    Command command = {.folder = ".", .stdout_path = "/dev/null", .stderr_path = "/dev/null"};
    words_add_list(&command.words, words);
    return process_run(command);
}

static Row *row_of(Trial *trial, const Vm *vm) { return &trial->result.rows[vm - vms]; }

static void fail_row(Trial *trial, const Vm *vm, char *problem) {
    warnx("%s on %s: %s", trial->job->name, vm->name, problem);
    job_show_errors();
    Row *row = row_of(trial, vm);
    free(row->times.items), free(row->response_times.items), free(row->uncached_times.items);
    for (size_t i = 0; i < PHASE_COUNT; i++) free(row->phases[i].items);
    *row = (Row){ROW_FAILED, .problem = problem};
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

/* A line "OLD -> NEW" replaces an argument. */
static const char *replaced(const Trial *trial, const Words *lines, const char *argument) {
    static const char arrow[] = " -> ";
    const size_t length = strlen(argument);
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i], *middle = strstr(line, arrow);
        if (!middle) stop("%s/for-peers: '%s' is not of the form 'OLD -> NEW'", trial->job->source, line);
        if (middle == line + length && !strncmp(line, argument, length)) return middle + strlen(arrow);
    }
    return argument;
}

/* A trained peer gets the form of the program that suits its archive. */
static const char *argument_for(const Trial *trial, const Vm *vm, const Words *arguments, size_t index) {
    const char *argument = arguments->items[index];
    if (vm->is_thaw || !vm->train_option) return argument;
    if (arguments == &trial->job->train_arguments) argument = replaced(trial, &trial->for_peers_training, argument);
    return replaced(trial, &trial->for_peers, argument);
}

/* `file_option` names the VM's trained file, and `extra_option` follows it. Either may be NULL. */
static Outcome run_vm(const Trial *trial, const Vm *vm, const char *file_option, const char *extra_option,
                      const Words *arguments) {
    char *file = job_scratch_path(vm->name);
    char *option = file_option ? memory_format("%s%s", file_option, file) : NULL;
    Words words = {0};
    VEC_PUSH(&words, vm->is_thaw ? trial->setup->thaw : trial->java[vm->jdk]);
    words_add_list(&words, vm->options);
    /* A warning about its archive must not fail a peer, whose stdout is compared. */
    if (option && !vm->is_thaw) WORDS_ADD(&words, "-Xlog:disable", "-Xlog:all=warning:stderr");
    if (option) VEC_PUSH(&words, option);
    if (extra_option) VEC_PUSH(&words, extra_option);
    for (size_t i = 0; i < arguments->count; i++) VEC_PUSH(&words, argument_for(trial, vm, arguments, i));
    const Outcome outcome = job_run(trial->job, words, &(Words){0});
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

static const Outcome *expected_in_training(Trial *trial) {
    const Job *job = trial->job;
    if (job->train_arguments.items == job->run_arguments.items) return expected_on(trial, trial->setup->library);
    if (!trial->expected_in_training.outputs.count)
        trial->expected_in_training = run_hotspot(trial, trial->setup->library, &job->train_arguments);
    return &trial->expected_in_training;
}

/* Only Thaw's output is checked here, because HotSpot reports on its archive on stdout. */
static void train(Trial *trial, const Vm *vm) {
    Row *row = row_of(trial, vm);
    const Words *arguments = &trial->job->train_arguments;
    const Outcome *expected = vm->is_thaw ? expected_in_training(trial) : NULL;
    Outcome outcome = run_vm(trial, vm, vm->train_option, NULL, arguments);
    row->training_milliseconds = outcome.usage.milliseconds;
    if (expected) check(trial, vm, "training", expected, &outcome);
    outcome_release(&outcome);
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

/* On a JDK that Thaw was not built with, a first run has the default snapshot made in the background. Listing the cache
 * waits for that. */
static void await_default_snapshot(const Trial *trial) {
    char *tool = memory_format("%s-snapshot", trial->setup->thaw);
    if (!access(tool, X_OK)) {
        run_quietly((const char *[]){trial->setup->thaw, "-version", NULL});
        run_quietly((const char *[]){tool, "cache", NULL});
    }
    free(tool);
}

static void enter(Trial *trial, const Vm *vm) {
    Row *row = row_of(trial, vm);
    const Jdk jdk = vm_jdk(trial->setup, vm);
    if (!trial->setup->jdks[jdk]) {
        *row = (Row){ROW_ABSENT, .problem = memory_format("JDK %d is not installed", jdk_release(jdk))};
        return;
    }
    row->state = ROW_OK;
    /* A JDK on which the program dies early must not count as fast. */
    const int status = expected_on(trial, jdk)->usage.status;
    if (status != trial->expected[trial->setup->library].usage.status)
        fail_row(trial, vm, memory_format("plain JDK %d exits with status %d", jdk_release(jdk), status));
    else if (vm->train_option)
        train(trial, vm);
    else if (vm == &vms[VM_THAW_DEFAULT])
        await_default_snapshot(trial);
}

/* False if the run was wrong. */
static bool run_checked(Trial *trial, const Vm *vm, const char *extra_option, Usage *usage) {
    Outcome outcome = run_vm(trial, vm, vm->restore_option, extra_option, &trial->job->run_arguments);
    check(trial, vm, "run", &trial->expected[vm_jdk(trial->setup, vm)], &outcome);
    *usage = outcome.usage;
    outcome_release(&outcome);
    return row_of(trial, vm)->state == ROW_OK;
}

static void run_to_fill_cache(Trial *trial, const Vm *vm) { run_checked(trial, vm, vm->strict_option, &(Usage){0}); }

static void run_timed(Trial *trial, const Vm *vm) {
    Row *row = row_of(trial, vm);
    Usage usage;
    if (!run_checked(trial, vm, vm->strict_option, &usage)) return;
    VEC_PUSH(&row->times, usage.milliseconds);
    if (usage.awaited_milliseconds > 0) VEC_PUSH(&row->response_times, usage.awaited_milliseconds);
    if (usage.peak_rss_kb > row->peak_rss_kb) row->peak_rss_kb = usage.peak_rss_kb;
}

static void run_for_phases(Trial *trial, const Vm *vm) {
    Usage usage;
    if (vm->is_thaw && run_checked(trial, vm, "-verbose:snapshot", &usage))
        phases_add_last_run(row_of(trial, vm)->phases, usage.milliseconds);
}

static void run_uncached(Trial *trial, const Vm *vm) {
    char *file = job_scratch_path(vm->name);
    Usage usage;
    if (vm->train_option && page_cache_evict(file) && run_checked(trial, vm, vm->strict_option, &usage))
        VEC_PUSH(&row_of(trial, vm)->uncached_times, usage.milliseconds);
    free(file);
}

/* Each round starts with another VM, so that none always runs first. */
static void take_turns(Trial *trial, unsigned rounds, void (*run)(Trial *trial, const Vm *vm)) {
    for (unsigned round = 0; round < rounds; round++) {
        for (unsigned i = 0; i < VM_COUNT; i++) {
            const Vm *vm = &vms[(round + i) % VM_COUNT];
            if (row_of(trial, vm)->state == ROW_OK) run(trial, vm);
        }
    }
}

/* A child's peak starts from this process's, so one no higher than that of `true` may not be the child's own. */
static void drop_inherited_peaks(Result *result) {
    const long inherited = run_quietly((const char *[]){"true", NULL}).peak_rss_kb;
    for (Row *row = result->rows; row < result->rows + VM_COUNT; row++)
        if (row->peak_rss_kb <= inherited) row->peak_rss_kb = 0;
}

static void require_a_right_run(Trial *trial) {
    const Job *job = trial->job;
    const int release = jdk_release(trial->setup->library);
    const Usage *usage = &expected_on(trial, trial->setup->library)->usage;
    if (usage->status != 0) {
        job_show_errors();
        stop("%s exits with status %d on JDK %d, so there is nothing to compare", job->name, usage->status, release);
    }
    if (job->response_line && usage->awaited_milliseconds <= 0)
        stop("%s prints no line that starts with '%s' on JDK %d", job->name, job->response_line, release);
}

Result measure(const Setup *setup, const Job *job) {
    Trial trial = {setup, job, .result = {job->name, .is_server = job->response_line != NULL}};
    trial.for_peers = job_read_file(job, "for-peers");
    trial.for_peers_training = job_read_file(job, "for-peers-training");
    job_prepare(job, setup->jdks[setup->library]);
    require_a_right_run(&trial);
    for (VmId vm = 0; vm < VM_COUNT; vm++)
        if (setup->chosen[vm]) enter(&trial, &vms[vm]);
    const unsigned extra_rounds = setup->runs < MOST_EXTRA_ROUNDS ? setup->runs : MOST_EXTRA_ROUNDS;
    take_turns(&trial, 1, run_to_fill_cache);
    take_turns(&trial, setup->runs, run_timed);
    take_turns(&trial, extra_rounds, run_for_phases);
    take_turns(&trial, extra_rounds, run_uncached);
    drop_inherited_peaks(&trial.result);
    for (Jdk jdk = 0; jdk < JDK_COUNT; jdk++) free(trial.java[jdk]), outcome_release(&trial.expected[jdk]);
    outcome_release(&trial.expected_in_training);
    free(trial.for_peers.items), free(trial.for_peers_training.items);
    return trial.result;
}
