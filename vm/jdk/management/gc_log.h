/* The two logs of the collector: -Xlog:gc* and -verbose:gc in the form of G1's, and -Xgc:log in Thaw's own. */
#pragma once
#include "vm/jdk/management/pauses.h"

/* Opens the files and writes their first lines, once there is a heap. The last lines follow at exit. */
bool gc_log_open(Error *error);
/* The world is stopped. */
void gc_log_begin_pause(void);
void gc_log_end_pause(const Pause *pause);

/* Gives the lines in which G1 sums up its heap, without their line ends. */
void gc_log_describe_heap(void (*take_line)(const char *line, void *context), void *context);
