/* Results as tables on stdout and as JSON. docs/benchmarks.md explains the columns and the fields. */
#pragma once
#include "measure.h"

typedef VEC(Result) Results;

void report_job(const Result *result);
/* Prints nothing for a single job, or where no peer ran. */
void report_means(const Results *results);
void report_json(const Setup *setup, const Results *results, const char *path);
