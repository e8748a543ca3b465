/* Heap dumps in the HPROF format, which HotSpot writes and memory analyzers read. They have only live objects. */
#pragma once
#include "base/error.h"

/* Both need the world stopped, and collect garbage. The file must be new. */
bool heap_dump_write(const char *path, Error *error);
/* Writes to where -XX:HeapDumpPath says, and reports on stdout. */
void heap_dump_for_operator(void);
