/* A job is a Java command to train on and one to time. A workload's job runs in a scratch copy of its folder. */
#pragma once
#include "process.h"
#include <stdio.h>

typedef struct {
    const char *name;
    const char *source; /* The workload's folder; NULL for a bare command, which runs in the current folder. */
    Words train_arguments, run_arguments;
    Words unchecked;           /* Patterns of written files whose content differs from run to run. */
    const char *response_line; /* How the line starts that a server's driver prints at its first response, or NULL. */
} Job;

typedef struct {
    char *name; /* "stdout", or the path of a written file. */
    uint64_t hash;
} Output;

/* What a run did. It holds hashes, because a child's peak RSS starts from this process's. */
typedef struct {
    Usage usage;
    VEC(Output) outputs;
} Outcome;

Job job_from_workload(const char *folder);
/* The lines of a file in the workload's folder; none if there is no such file or folder. */
Words job_read_file(const Job *job, const char *name);

/* Copies the workload to the scratch folder, which one job uses at a time, and builds its driver. */
void job_prepare(const Job *job, const char *jdk);

/* A file in the scratch folder, which is removed at exit. Release the path with free. */
char *job_scratch_path(const char *name);
/* Leaves the scratch folder as the last job left it. */
void job_keep_scratch(void);

/* Runs the launcher and options in `vm` with `arguments`, on an empty out/. Releases `vm`. */
Outcome job_run(const Job *job, Words vm, const Words *arguments);

/* The last run's stderr. Release it with fclose. */
FILE *job_open_errors(void);
/* How many lines of the last run's stdout contain the text. */
size_t job_count_lines(const char *text);
/* The start of what the last run wrote to stderr. Release it with free. */
char *job_errors(void);
void job_show_errors(void);

/* NULL if the status and outputs are the same. Otherwise the first difference, to release with free. */
char *outcome_difference(const Outcome *expected, const Outcome *actual);
void outcome_release(Outcome *outcome);
