#include "figures.h"
#include <math.h>

static double ratio(double dividend, double divisor) { return divisor > 0 ? dividend / divisor : 0; }

double row_time(const Row *row) { return samples_median(&row->times); }
double row_uncached_time(const Row *row) { return samples_median(&row->uncached_times); }
double row_response_time(const Row *row) { return samples_median(&row->response_times); }
double row_snapshot_share(const Row *row) {
    return ratio((double)row->classes_from_snapshot, (double)row->classes_loaded);
}
static double row_memory(const Row *row) { return (double)row->peak_rss_kb; }
static double row_training_time(const Row *row) { return row->training_milliseconds; }

static bool is_peer(const Vm *vm) { return !vm->is_thaw; }
static bool is_jdk25(const Vm *vm) { return vm->jdk == JDK_25; }

/* The VM among `rivals` with the least of the quantity, or NULL. */
static const Vm *best(const Result *result, bool (*rivals)(const Vm *vm), Quantity *quantity) {
    const Vm *winner = NULL;
    double least = INFINITY;
    for (VmId vm = 0; vm < VM_COUNT; vm++) {
        const double value = quantity(&result->rows[vm]);
        if (!rivals(&vms[vm]) || value <= 0 || value >= least) continue;
        winner = &vms[vm];
        least = value;
    }
    return winner;
}

const Vm *fastest_peer(const Result *result) { return best(result, is_peer, row_time); }

static double share_of_best(const Result *result, VmId vm, bool (*rivals)(const Vm *vm), Quantity *quantity) {
    const Vm *rival = best(result, rivals, quantity);
    return rival ? quantity(&result->rows[vm]) / quantity(&result->rows[rival - vms]) : 0;
}

static double speedup_in(const Result *result, VmId vm, Quantity *time) {
    return ratio(1, share_of_best(result, vm, is_peer, time));
}

double figure_speedup(const Result *result, VmId vm) { return speedup_in(result, vm, row_time); }
static double uncached_speedup(const Result *result, VmId vm) { return speedup_in(result, vm, row_uncached_time); }
static double response_speedup(const Result *result, VmId vm) { return speedup_in(result, vm, row_response_time); }
static double memory(const Result *result, VmId vm) { return share_of_best(result, vm, is_peer, row_memory); }
static double training(const Result *result, VmId vm) { return share_of_best(result, vm, is_jdk25, row_training_time); }
static double snapshot_share(const Result *result, VmId vm) { return row_snapshot_share(&result->rows[vm]); }
static double plain_speedup(const Result *result, VmId vm) {
    return ratio(row_time(&result->rows[VM_JDK17]), row_time(&result->rows[vm]));
}

const Headline headlines[HEADLINE_COUNT] = {
    {"speedup", "speed-up over the fastest peer", figure_speedup, .vm = VM_THAW},
    {"first_response_speedup", "the same, to the first response", response_speedup, .vm = VM_THAW},
    {"uncached_speedup", "the same, out of the page cache", uncached_speedup, .vm = VM_THAW},
    {"auto_speedup", "the same, trained by -Xsnapshot=FILE", figure_speedup, .vm = VM_THAW_AUTO},
    {"memory", "peak RSS against the leanest peer", memory, VM_THAW, .less_is_better = true},
    {"training", "training time against java 25", training, VM_THAW, .less_is_better = true},
    {"snapshot_share", "classes from the snapshot", snapshot_share, VM_THAW, .is_share = true},
    {"default_speedup", "default snapshot's speed-up over java 17", plain_speedup, .vm = VM_THAW_DEFAULT},
};

Summary summarize(const Results *results, const Headline *headline) {
    Summary summary = {0};
    double log_sum = 0;
    for (const Result *result = results->items; result < results->items + results->count; result++) {
        const double value = headline->figure(result, headline->vm);
        if (value <= 0) continue;
        log_sum += log(value);
        const bool is_worse = headline->less_is_better ? value > summary.worst : value < summary.worst;
        if (summary.job_count++ && !is_worse) continue;
        summary.worst = value;
        summary.worst_job = result->job_name;
    }
    if (summary.job_count) summary.mean = exp(log_sum / (double)summary.job_count);
    return summary;
}

bool class_cost(const Result *baseline, const Result *result, ClassCost *cost) {
    const Row *small = &baseline->rows[VM_THAW], *large = &result->rows[VM_THAW];
    if (!small->classes_loaded || large->classes_loaded <= small->classes_loaded) return false;
    const double classes = (double)(large->classes_loaded - small->classes_loaded);
    *cost = (ClassCost){1e3 * (row_time(large) - row_time(small)) / classes,
                        1e3 * (row_training_time(large) - row_training_time(small)) / classes,
                        KB * (row_memory(large) - row_memory(small)) / classes,
                        ((double)large->file_size - (double)small->file_size) / classes};
    return true;
}
