/* The results on stdout, a row at a time, as a matrix takes minutes. */
#pragma once
#include "result.h"

extern const char *const state_names[CELL_STATE_COUNT];

void table_print_heading(const Job *job);
void table_print_row(const Result *result);
/* Counts the results of each state. */
void table_print_totals(const Results *results);
