/* The axes that are crossed, and the cells that a job runs. */
#pragma once
#include "tools/common/job.h"

typedef enum { AXIS_WRITE, AXIS_RESTORE, AXIS_MODE, AXIS_STRESS, AXIS_FORCE, AXIS_COUNT } Axis;

/* The other values of AXIS_FORCE have "mark" or "move" in them, and give -Xgc:stress= that word. */
#define FORCE_NONE "none"

/* As in the options, a workload's `matrix` file and the reports. */
extern const char *const axis_names[AXIS_COUNT];

/* An axis with no values is not set. */
typedef struct {
    Words values[AXIS_COUNT];
} Matrix;

typedef enum { STEP_REFERENCE, STEP_WRITE, STEP_RESTORE } Step;
extern const char *const step_names[STEP_RESTORE + 1];

/* One run of the VM. The reference has no values, and a write only the first. */
typedef struct {
    Step step;
    const char *values[AXIS_COUNT];
} Cell;
typedef VEC(Cell) Cells;

/* Sets an axis from a list with commas, or stops with a message that starts with `origin`. */
void matrix_set(Matrix *matrix, Axis axis, const char *list, const char *origin);

/* Each axis as `chosen` has it, else as the job's `matrix` file does, else the default. Stops at a bad file. */
Matrix matrix_for_job(const Matrix *chosen, const Job *job);

/* The reference, and then each write followed by its restores. With `quick`, only enough to use each value once. */
Cells matrix_cells(const Matrix *matrix, bool quick);

/* "restore write=nogc restore=marksweep mode=int stress=0 force=none". Release it with free. */
char *cell_name(const Cell *cell);
