#include "table.h"
#include "tools/common/text.h"

static void print_cell(const char *step, const char *const values[AXIS_COUNT]) {
    static const int widths[AXIS_COUNT] = {12, 12, 5, 7, 9};
    printf("  %-9s", step);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) printf(" %-*s", widths[axis], values[axis] ?: "-");
}

void table_print_heading(const Job *job) {
    printf("%s\n", job->name);
    print_cell("step", axis_names);
    printf(" collections  pauses ms  longest ms  peak MB  result\n");
}

void table_print_row(const Result *result) {
    const uint64_t *figures = result->figures;
    print_cell(step_names[result->cell.step], result->cell.values);
    if (result_has_figures(result))
        printf(" %11.0f %10.1f %11.2f %8.1f", (double)figures[COLLECTIONS], (double)figures[TOTAL_PAUSE_US] / 1000,
               (double)figures[LONGEST_PAUSE_US] / 1000, (double)figures[PEAK_HEAP_KB] / 1024);
    else
        printf(" %11s %10s %11s %8s", "-", "-", "-", "-");
    printf("  %s", state_names[result->state]);
    if (result->problem)
        printf(": %s", result->problem);
    else if (result->cell.step == STEP_RESTORE && result->runs > 1)
        printf(" %u times", result->runs);
    putchar('\n');
    if (result->errors) text_print_indented(stdout, result->errors);
    if (result->reproduction) printf("  reproduce: %s\n", result->reproduction);
    fflush(stdout);
}

void table_print_totals(const Results *results) {
    size_t counts[CELL_STATE_COUNT] = {0};
    for (size_t i = 0; i < results->count; i++) counts[results->items[i].state]++;
    printf("%zu cells", results->count);
    for (CellState state = 0; state < CELL_STATE_COUNT; state++)
        printf("%s %zu %s", state ? "," : ":", counts[state], state_names[state]);
    putchar('\n');
}
