/* Reading what the VM writes under -Xgc:log. */
#pragma once
#include "result.h"

/* Fills the figures, which start as zeros. False unless the log has the line that the VM writes at exit. */
bool gc_log_read(const char *path, uint64_t figures[FIGURE_COUNT]);
