/* Runs the cells of one job, in the order that matrix_cells gives them, and judges each against the reference. */
#pragma once
#include "result.h"

typedef struct {
    const Settings *settings;
    const Job *job;
    Outcome expected, expected_in_training;
    const char *obstacle; /* Why the next cells cannot run, or NULL. */
} Trial;

/* Stops if the job has an option of its own that would override a cell's. */
void trial_check_job(const Job *job);

Trial trial_begin(const Settings *settings, const Job *job);
Result trial_run(Trial *trial, const Cell *cell);
void trial_end(Trial *trial);
