/* The results as JUnit XML: a suite for each job, and a case for each cell. */
#pragma once
#include "result.h"

/* Stops if the file cannot be written. */
void junit_save(const Results *results, const char *path);
