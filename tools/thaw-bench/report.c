#include "report.h"
#include "tools/common/text.h"
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { NAME_WIDTH = 27, KB = 1024, MB = KB * KB };

static const char *const state_names[] = {[ROW_OK] = "ok", [ROW_ABSENT] = "absent", [ROW_FAILED] = "failed"};

/* Over the jobs that the VM ran correctly beside a peer, which `*job_count` counts. */
static double mean_speedup(const Results *results, size_t vm, size_t *job_count) {
    double log_sum = 0;
    *job_count = 0;
    for (size_t i = 0; i < results->count; i++) {
        const double speedup = results->items[i].rows[vm].speedup;
        if (speedup <= 0) continue;
        log_sum += log(speedup);
        ++*job_count;
    }
    return *job_count ? exp(log_sum / (double)*job_count) : 0;
}

static void print_figures(const Vm *vm, const Row *row) {
    printf(" %9.1f %6.1f%% %7.1f", row->median, 100 * row->spread, (double)row->peak_rss_kb / KB);
    if (row->speedup > 0)
        printf(" %8.2fx", row->speedup);
    else
        printf(" %9s", "-");
    if (vm->train_option) printf(" %9.0f %8.1f", row->training_milliseconds, (double)row->file_size / MB);
    if (row->classes_loaded)
        printf("  %.1f%% of %zu", 100 * (double)row->classes_from_snapshot / (double)row->classes_loaded,
               row->classes_loaded);
}

void report_job(const Result *result) {
    printf("%-*s median ms  spread  RSS MB  speed-up  train ms  file MB  classes from snapshot\n", NAME_WIDTH + 2,
           result->job_name);
    for (size_t i = 0; i < VM_COUNT; i++) {
        const Row *row = &result->rows[i];
        if (row->state == ROW_NOT_CHOSEN) continue;
        printf("  %-*s", NAME_WIDTH, vms[i].description);
        if (row->state == ROW_OK)
            print_figures(&vms[i], row);
        else
            printf(" %s (%s)", state_names[row->state], row->problem);
        putchar('\n');
    }
    putchar('\n');
    fflush(stdout);
}

void report_means(const Results *results) {
    const char *heading = "geometric mean of the speed-up over each job's fastest peer\n";
    for (size_t i = 0; i < VM_COUNT && results->count > 1; i++) {
        size_t job_count;
        const double mean = mean_speedup(results, i, &job_count);
        if (!job_count) continue;
        printf("%s  %-*s %8.2fx on %zu of %zu jobs\n", heading, NAME_WIDTH, vms[i].description, mean, job_count,
               results->count);
        heading = "";
    }
}

static json_t *row_json(const Vm *vm, const Row *row) {
    if (row->state != ROW_OK)
        return json_pack("{ss so}", "state", state_names[row->state], "problem", json_text(row->problem));
    json_t *runs = json_array();
    for (size_t i = 0; i < row->milliseconds.count; i++)
        json_array_append_new(runs, json_real(row->milliseconds.items[i]));
    json_t *object = json_pack("{ss sf sf sf sf so sI}", "state", state_names[row->state], "median_ms", row->median,
                               "min_ms", row->least, "max_ms", row->most, "spread", row->spread, "runs_ms", runs,
                               "peak_rss_kb", (json_int_t)row->peak_rss_kb);
    if (row->speedup > 0) json_object_set_new(object, "speedup", json_real(row->speedup));
    if (vm->train_option)
        json_object_update_new(object, json_pack("{sf sI}", "training_ms", row->training_milliseconds, "file_bytes",
                                                 (json_int_t)row->file_size));
    if (row->classes_loaded)
        json_object_update_new(object, json_pack("{sI sI}", "classes_loaded", (json_int_t)row->classes_loaded,
                                                 "classes_from_snapshot", (json_int_t)row->classes_from_snapshot));
    return object;
}

static json_t *job_json(const Result *result) {
    json_t *rows = json_object();
    for (size_t i = 0; i < VM_COUNT; i++)
        if (result->rows[i].state != ROW_NOT_CHOSEN)
            json_object_set_new(rows, vms[i].name, row_json(&vms[i], &result->rows[i]));
    return json_pack("{so ss? so}", "name", json_text(result->job_name), "fastest_peer",
                     result->fastest_peer ? result->fastest_peer->name : NULL, "vms", rows);
}

static json_t *means_json(const Results *results) {
    json_t *means = json_object();
    for (size_t i = 0; i < VM_COUNT; i++) {
        size_t job_count;
        const double mean = mean_speedup(results, i, &job_count);
        if (job_count)
            json_object_set_new(means, vms[i].name, json_pack("{sf si}", "speedup", mean, "jobs", (int)job_count));
    }
    return means;
}

static const char *installed_version(const Setup *setup, Jdk jdk) {
    return setup->jdks[jdk] ? jdk_version(jdk, setup->jdks[jdk]) : NULL;
}

void report_json(const Setup *setup, const Results *results, const char *path) {
    json_t *jobs = json_array();
    for (size_t i = 0; i < results->count; i++) json_array_append_new(jobs, job_json(&results->items[i]));
    json_t *report = json_pack("{si si ss? ss? so so}", "runs", (int)setup->runs, "processors",
                               (int)sysconf(_SC_NPROCESSORS_ONLN), "jdk17", installed_version(setup, JDK_17), "jdk25",
                               installed_version(setup, JDK_25), "jobs", jobs, "geometric_mean", means_json(results));
    json_save(report, path);
}
