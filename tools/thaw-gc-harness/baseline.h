/* The JSON report, which a later run reads as its baseline. Users keep these files, so every release must open every
 * version. docs/gc-harness.md defines the format, and test/fixtures/ holds a file of each version. */
#pragma once
#include "result.h"
#include <jansson.h>

typedef struct {
    json_t *figures; /* By job and cell. NULL when there is no baseline. */
    size_t compared, absent;
} Baseline;

/* Both stop with the cause if the file cannot be used. */
void baseline_save(const Settings *settings, const Results *results);
Baseline baseline_load(const Settings *settings);

/* Marks a passed result as regressed if one of its figures has grown beyond the tolerance. */
void baseline_judge(Baseline *baseline, unsigned tolerance, Result *result);
