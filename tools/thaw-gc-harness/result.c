#include "result.h"

const char *const figure_names[FIGURE_COUNT] = {"collections", "total_pause_us", "longest_pause_us", "peak_heap_kb"};
const char *const state_names[CELL_STATE_COUNT] = {"passed", "regressed", "failed", "skipped"};
