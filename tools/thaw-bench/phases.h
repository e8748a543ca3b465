/* Where the time of a Thaw process goes, as -verbose:snapshot tells it. */
#pragma once
#include "samples.h"

enum { PHASE_COUNT = 8 };
/* The VM's own names, and last the time that it cannot see. */
extern const char *const phase_names[PHASE_COUNT];

/* Adds a sample to each phase from the stderr of the last run, which took `milliseconds` in all. */
void phases_add_last_run(Samples phases[PHASE_COUNT], double milliseconds);
