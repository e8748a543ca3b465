/* The results on stdout, a row at a time, as a matrix takes minutes. */
#pragma once
#include "result.h"

void table_print_heading(const Job *job);
void table_print_row(const Result *result);
/* Counts the results of each state. */
void table_print_totals(const Results *results);
