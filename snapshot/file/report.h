/* The lines of -verbose:snapshot, on stderr. Without it these do nothing. */
#pragma once
#include "base/error.h"

void report_enable(void);
void report(const char *format, ...) PRINTF_LIKE(1);
/* That a file of the cache is being written in the background, or else `obstacle` to that. */
void report_background(const char *path, const Error *obstacle);
/* Gives the time since the previous phase ended. */
void report_phase(const char *name);
/* For each built-in loader, the classes thawed, still frozen, and loaded without the snapshot. */
void report_classes(void);
