/* Trains each chosen VM on a job, runs them in turn and checks every run against HotSpot. */
#pragma once
#include "tools/common/job.h"
#include "vms.h"

typedef enum { ROW_NOT_CHOSEN, ROW_OK, ROW_ABSENT, ROW_FAILED } RowState;

/* One VM on one job. The figures count only if the state is ROW_OK. */
typedef struct {
    RowState state;
    char *problem;            /* Why it is absent or failed. */
    VEC(double) milliseconds; /* Of each timed run, in order. */
    double median, least, most;
    double spread; /* The interquartile range as a share of the median. */
    long peak_rss_kb;
    double speedup; /* The fastest peer's median divided by this one; 0 if no peer ran. */
    double training_milliseconds;
    size_t file_size;
    size_t classes_loaded, classes_from_snapshot; /* When Thaw runs the training job again. */
} Row;

typedef struct {
    const char *job_name;
    Row rows[VM_COUNT];
    const Vm *fastest_peer; /* NULL if no peer ran. */
} Result;

Result measure(const Setup *setup, const Job *job);
