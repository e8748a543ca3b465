/* Results as tables on stdout, as JSON and as a chart. docs/benchmarks.md explains the columns and the fields. */
#pragma once
#include "figures.h"

void report_job(const Result *result);
/* Prints only the figures that were measured. */
void report_summary(const Results *results);
/* The first job is the baseline. */
void report_class_costs(const Results *results);

void report_json(const Setup *setup, const Results *results, const char *path);
void report_svg(const Results *results, const char *path);
