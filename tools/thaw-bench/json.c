#include "report.h"
#include "tools/common/text.h"
#include <unistd.h>

static void set_if_measured(json_t *object, const char *key, double value) {
    if (value > 0) json_object_set_new(object, key, json_real(value));
}

static json_t *phases_json(const Row *row) {
    if (!row->phases->count) return NULL;
    json_t *phases = json_object();
    for (size_t i = 0; i < PHASE_COUNT; i++)
        json_object_set_new(phases, phase_names[i], json_real(samples_median(&row->phases[i])));
    return phases;
}

static json_t *row_json(const Result *result, VmId vm) {
    const Row *row = &result->rows[vm];
    const char *state = row_state_names[row->state];
    if (row->state != ROW_OK) return json_pack("{ss so}", "state", state, "problem", json_text(row->problem));
    json_t *runs = json_array();
    for (size_t i = 0; i < row->times.count; i++) json_array_append_new(runs, json_real(row->times.items[i]));
    json_t *object = json_pack("{ss sf sf sf sf so so*}", "state", state, "median_ms", row_time(row), "min_ms",
                               samples_quantile(&row->times, 0), "max_ms", samples_quantile(&row->times, 1), "spread",
                               samples_spread(&row->times), "runs_ms", runs, "phases_ms", phases_json(row));
    if (row->peak_rss_kb) json_object_set_new(object, "peak_rss_kb", json_integer(row->peak_rss_kb));
    set_if_measured(object, "speedup", figure_speedup(result, vm));
    set_if_measured(object, "first_response_ms", row_response_time(row));
    set_if_measured(object, "uncached_ms", row_uncached_time(row));
    if (vms[vm].train_option)
        json_object_update_new(object, json_pack("{sf sI}", "training_ms", row->training_milliseconds, "file_bytes",
                                                 (json_int_t)row->file_size));
    if (row->classes_loaded)
        json_object_update_new(object, json_pack("{sI sI}", "classes_loaded", (json_int_t)row->classes_loaded,
                                                 "classes_from_snapshot", (json_int_t)row->classes_from_snapshot));
    return object;
}

static json_t *class_cost_json(const Result *baseline, const Result *result) {
    ClassCost cost;
    if (!class_cost(baseline, result, &cost)) return NULL;
    return json_pack("{sf sf sf sf}", "run_us", cost.run_microseconds, "training_us", cost.training_microseconds,
                     "rss_bytes", cost.rss_bytes, "file_bytes", cost.file_bytes);
}

static json_t *job_json(const Result *result, json_t *per_class) {
    json_t *rows = json_object();
    for (VmId vm = 0; vm < VM_COUNT; vm++)
        if (result->rows[vm].state != ROW_NOT_CHOSEN) json_object_set_new(rows, vms[vm].name, row_json(result, vm));
    const Vm *fastest = fastest_peer(result);
    return json_pack("{so ss? so so*}", "name", json_text(result->job_name), "fastest_peer",
                     fastest ? fastest->name : NULL, "vms", rows, "per_class", per_class);
}

static json_t *summary_json(const Results *results) {
    json_t *figures = json_object();
    for (const Headline *headline = headlines; headline < headlines + HEADLINE_COUNT; headline++) {
        const Summary summary = summarize(results, headline);
        if (!summary.job_count) continue;
        json_object_set_new(figures, headline->key,
                            json_pack("{si sf sf so}", "jobs", (int)summary.job_count, "geometric_mean", summary.mean,
                                      "worst", summary.worst, "worst_job", json_text(summary.worst_job)));
    }
    return figures;
}

static const char *installed_version(const Setup *setup, Jdk jdk) {
    return setup->jdks[jdk] ? jdk_version(jdk, setup->jdks[jdk]) : NULL;
}

void report_json(const Setup *setup, const Results *results, const char *path) {
    json_t *jobs = json_array();
    for (const Result *result = results->items; result < results->items + results->count; result++)
        json_array_append_new(jobs,
                              job_json(result, setup->per_class ? class_cost_json(results->items, result) : NULL));
    json_t *report = json_pack("{si si ss? ss? ss so so}", "runs", (int)setup->runs, "processors",
                               (int)sysconf(_SC_NPROCESSORS_ONLN), "jdk17", installed_version(setup, JDK_17), "jdk25",
                               installed_version(setup, JDK_25), "library", installed_version(setup, setup->library),
                               "jobs", jobs, "summary", summary_json(results));
    json_save(report, path);
}
