/* Heap dumps in the HPROF format, which HotSpot writes and memory analyzers read. They have only live objects, so
 * writing one stops the world and collects garbage. Only the file's owner can read it. */
#pragma once
#include "types.h"
#include <stdio.h>

typedef struct {
    const char *path;
    int gzip_level;  /* 0 for none. */
    bool overwrites; /* Else the file must be new. */
} HeapDumpFile;

/* Whether gzip has such a level. If not, it says so on `out`. */
bool heap_dump_check_level(int64_t level, FILE *out);
/* Tells `out` of its start, and of its end or failure. */
void heap_dump_and_report(Thread *t, const HeapDumpFile *file, FILE *out);
/* The same, to where -XX:HeapDumpPath says, and with the report on stdout. */
void heap_dump_for_operator(void);
