/* Naming compiled code for Linux's perf, in /tmp/perf-PID.map. For use when vm_options.perf_map is set. Any thread may
 * call. */
#pragma once
#include "stored_code.h"

void perf_map_add(const CodeRange *range);
/* Also moves the code into anonymous memory at the same address, as perf uses the map for nothing else. No thread may
 * be running it. */
void perf_map_add_stored(const CodeRange *ranges, uint32_t count);
