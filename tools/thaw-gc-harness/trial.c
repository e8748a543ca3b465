#include "trial.h"
#include "gc_log.h"
#include "shell.h"
#include <fnmatch.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

static const char no_reference[] = "the reference failed", no_snapshot[] = "its snapshot was not written";

#define MATCHES(patterns, word) (!fnmatch("@(" patterns ")", word, FNM_EXTMATCH))

static void check_arguments(const Job *job, const Words *arguments) {
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        if (!MATCHES("[-@]*", word) || MATCHES("-m|--module|--module=*", word)) return;
        if (MATCHES("-Xsnapshot*|-Xgcpolicy:*|-Xgc:*|-Xint|-Xcomp|-Xmixed", word))
            stop("%s: leave out %s, as the harness sets it for each cell", job->name, word);
        i += MATCHES("-cp|-classpath|-p|--@(*-path|add-*|*-module?(s)|source|*-access)", word) && !strchr(word, '=');
    }
}

void trial_check_job(const Job *job) {
    check_arguments(job, &job->train_arguments);
    check_arguments(job, &job->run_arguments);
}

Trial trial_begin(const Settings *settings, const Job *job) {
    job_prepare(job, getenv("JAVA_HOME"));
    return (Trial){settings, job, .obstacle = NULL};
}

void trial_end(Trial *trial) { outcome_release(&trial->expected), outcome_release(&trial->expected_in_training); }

typedef VEC(char *) Options;

static Options options_of(const Trial *trial, const Cell *cell, const char *log) {
    Options options = {0};
    char *snapshot = job_scratch_path("snapshot");
    VEC_PUSH(&options, memory_format("-Xgc:log=%s", log));
    if (cell->step == STEP_REFERENCE) {
        VEC_PUSH(&options, memory_format("-Xsnapshot:off"));
    } else {
        const Axis policy = cell->step == STEP_WRITE ? AXIS_WRITE : AXIS_RESTORE;
        VEC_PUSH(&options, memory_format("-Xsnapshot:%s=%s", step_names[cell->step], snapshot));
        VEC_PUSH(&options, memory_format("-Xgcpolicy:%s", cell->values[policy]));
        if (trial->settings->verify) VEC_PUSH(&options, memory_format("-Xgc:verify"));
    }
    if (cell->step == STEP_RESTORE) {
        const char *stress = cell->values[AXIS_STRESS];
        VEC_PUSH(&options, memory_format("-X%s", cell->values[AXIS_MODE]));
        if (strcmp(stress, "0") != 0) VEC_PUSH(&options, memory_format("-Xgc:stress=%s", stress));
        if (strstr(cell->values[AXIS_FORCE], "mark")) VEC_PUSH(&options, memory_format("-Xgc:stress=mark"));
        if (strstr(cell->values[AXIS_FORCE], "move")) VEC_PUSH(&options, memory_format("-Xgc:stress=move"));
    }
    if (cell->step == STEP_WRITE) unlink(snapshot);
    free(snapshot);
    return options;
}

static void show_command(const Words *vm, const Words *arguments) {
    Words words = {0};
    words_append(&words, vm), words_append(&words, arguments);
    char *command = shell_join(&words);
    fprintf(stderr, "+ %s\n", command);
    free(command), free(words.items);
}

static Outcome run_vm(const Trial *trial, const Cell *cell, const Words *arguments, const char *log) {
    const Options options = options_of(trial, cell, log);
    Words vm = {0};
    VEC_PUSH(&vm, trial->settings->request.thaw);
    for (size_t i = 0; i < options.count; i++) VEC_PUSH(&vm, options.items[i]);
    if (trial->settings->keep) show_command(&vm, arguments);
    unlink(log);
    const Outcome outcome = job_run(trial->job, vm, arguments);
    for (size_t i = 0; i < options.count; i++) free(options.items[i]);
    free(options.items);
    return outcome;
}

/* A reference has nothing to be compared with, so only its status can be wrong. */
static char *reference_problem(const Trial *trial, const Outcome *outcome) {
    Outcome wanted = *outcome;
    wanted.usage.status = (int)trial->settings->expected_status;
    return outcome_difference(&wanted, outcome);
}

/* Adds one run to the result, and fails that if it differs from `expected`, which is NULL for a reference. */
static Outcome run_once(const Trial *trial, Result *result, const Words *arguments, const Outcome *expected) {
    char *log = job_scratch_path("gc.log");
    const Outcome outcome = run_vm(trial, &result->cell, arguments, log);
    uint64_t figures[FIGURE_COUNT] = {0};
    result->runs++;
    result->milliseconds += outcome.usage.milliseconds;
    result->problem = expected ? outcome_difference(expected, &outcome) : reference_problem(trial, &outcome);
    if (!result->problem && !gc_log_read(log, figures)) result->problem = memory_format("the GC log is incomplete");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        result->figures[figure] = MAX(result->figures[figure], figures[figure]);
    if (result->problem) result->state = CELL_FAILED, result->errors = job_errors();
    free(log);
    return outcome;
}

static bool trains_on_other_arguments(const Job *job) { return job->train_arguments.items != job->run_arguments.items; }

static void run_reference(Trial *trial, Result *result) {
    if (trains_on_other_arguments(trial->job))
        trial->expected_in_training = run_once(trial, result, &trial->job->train_arguments, NULL);
    if (!result->problem) trial->expected = run_once(trial, result, &trial->job->run_arguments, NULL);
    trial->obstacle = result->problem ? no_reference : NULL;
}

static void run_write(Trial *trial, Result *result) {
    const Outcome *expected = trains_on_other_arguments(trial->job) ? &trial->expected_in_training : &trial->expected;
    Outcome outcome = run_once(trial, result, &trial->job->train_arguments, expected);
    outcome_release(&outcome);
    trial->obstacle = result->problem ? no_snapshot : NULL;
}

static void run_restores(const Trial *trial, Result *result) {
    const unsigned repeats = trial->settings->repeats;
    while (result->runs < repeats && !result->problem) {
        Outcome outcome = run_once(trial, result, &trial->job->run_arguments, &trial->expected);
        outcome_release(&outcome);
    }
    if (!result->problem || repeats == 1) return;
    char *problem = result->problem;
    result->problem = memory_format("run %u of %u: %s", result->runs, repeats, problem);
    free(problem);
}

Result trial_run(Trial *trial, const Cell *cell) {
    Result result = {trial->job, *cell, .state = CELL_PASSED};
    if (cell->step == STEP_WRITE && trial->obstacle == no_snapshot) trial->obstacle = NULL;
    if (trial->obstacle)
        result.state = CELL_SKIPPED, result.problem = memory_format("%s", trial->obstacle);
    else if (cell->step == STEP_REFERENCE)
        run_reference(trial, &result);
    else if (cell->step == STEP_WRITE)
        run_write(trial, &result);
    else
        run_restores(trial, &result);
    return result;
}
