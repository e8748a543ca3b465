/* What the harness was asked for, and what it found. */
#pragma once
#include "matrix.h"
#include "tools/common/request.h"

enum { DEFAULT_TOLERANCE = 25 };

typedef struct {
    Request request;
    Matrix chosen;
    const char *junit_path, *baseline_path;
    unsigned repeats, expected_status;
    unsigned tolerance; /* Percent. */
    bool quick, verify, keep;
} Settings;

typedef enum { COLLECTIONS, TOTAL_PAUSE_US, LONGEST_PAUSE_US, PEAK_HEAP_KB, FIGURE_COUNT } Figure;
extern const char *const figure_names[FIGURE_COUNT];

typedef enum { CELL_PASSED, CELL_REGRESSED, CELL_FAILED, CELL_SKIPPED, CELL_STATE_COUNT } CellState;
extern const char *const state_names[CELL_STATE_COUNT];

typedef struct {
    const Job *job;
    Cell cell;
    CellState state;
    uint64_t figures[FIGURE_COUNT]; /* The largest over its runs. */
    unsigned runs;
    double milliseconds; /* Of all its runs. */
    char *problem;       /* NULL if it passed. */
    char *errors;        /* The start of a failed run's stderr. */
    char *reproduction;  /* A shell command, if it failed or regressed. */
} Result;
typedef VEC(Result) Results;

static inline bool result_has_figures(const Result *result) { return result->state <= CELL_REGRESSED; }
