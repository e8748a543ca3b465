/* Trains each chosen VM on a job, runs them in turn and checks every run against HotSpot. */
#pragma once
#include "phases.h"
#include "tools/common/job.h"
#include "vms.h"

enum { KB = 1024, MB = KB * KB };

typedef enum { ROW_NOT_CHOSEN, ROW_OK, ROW_ABSENT, ROW_FAILED } RowState;
extern const char *const row_state_names[];

/* One VM on one job. Times are in milliseconds. What was not measured is zero, as is all if the state is not ROW_OK. */
typedef struct {
    RowState state;
    char *problem;          /* Why it is absent or failed. */
    Samples times;          /* Of the whole process, in the order of the runs. */
    Samples response_times; /* Of the same runs, until a server's first response. */
    Samples uncached_times; /* Of runs that had to read the trained file from the disk. */
    Samples phases[PHASE_COUNT];
    long peak_rss_kb;
    double training_milliseconds;
    size_t file_size;
    size_t classes_loaded, classes_from_snapshot; /* When Thaw runs the training job again. */
} Row;

typedef struct {
    const char *job_name;
    bool is_server;
    Row rows[VM_COUNT];
} Result;

typedef VEC(Result) Results;

Result measure(const Setup *setup, const Job *job);
