/* What is derived from the measurements: ratios between VMs on one job, and their means over all jobs. */
#pragma once
#include "measure.h"

/* One quantity of a row, or 0 if it was not measured. */
typedef double Quantity(const Row *row);
Quantity row_time, row_uncached_time, row_response_time, row_snapshot_share;

/* A figure for one VM on one job, or 0 if something that it needs was not measured. */
typedef double Figure(const Result *result, VmId vm);
Figure figure_speedup; /* The fastest peer's time divided by the VM's. */

/* NULL if no peer ran. */
const Vm *fastest_peer(const Result *result);

typedef struct {
    const char *key, *description;
    Figure *figure;
    VmId vm;
    bool less_is_better, is_share;
} Headline;

enum { HEADLINE_COUNT = 8 };
extern const Headline headlines[HEADLINE_COUNT];

/* Over the jobs that have the figure. The rest is zero if there are none. */
typedef struct {
    size_t job_count;
    double mean; /* Geometric. */
    double worst;
    const char *worst_job;
} Summary;

Summary summarize(const Results *results, const Headline *headline);

/* What each class beyond those of the baseline adds to a trained Thaw. */
typedef struct {
    double run_microseconds, training_microseconds, rss_bytes, file_bytes;
} ClassCost;

/* False unless both jobs ran, and `result` loaded more classes. */
bool class_cost(const Result *baseline, const Result *result, ClassCost *cost);
