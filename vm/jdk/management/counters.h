/* The counters that jps and jstat read, in the layout of HotSpot's hsperfdata file. They lie in private memory, where
 * the library adds its own; counter_file.h shows a copy to other processes. Nothing here collects garbage or runs Java.
 */
#pragma once
#include "base/memory.h"

enum { COUNTERS_SIZE = 16 * 1024 };
/* Its text starts with 1 if tools may attach. */
#define CAPABILITIES_COUNTER "sun.rt.jvmCapabilities"

/* Both are numbered as jdk.internal.perf.Perf has them. */
typedef enum { COUNTER_CONSTANT = 1, COUNTER_MONOTONIC, COUNTER_VARIABLE } CounterVariability;
typedef enum { UNIT_NONE = 1, UNIT_BYTES, UNIT_TICKS, UNIT_EVENTS, UNIT_STRING, UNIT_HERTZ } CounterUnit;

typedef struct {
    const char *name;
    CounterVariability variability;
    CounterUnit unit;
    uint32_t text_size; /* With its closing zero. 0 for a number, which has 64 bits. */
} CounterKind;

/* Gives the address of the new counter's value, which starts as `initial` and then zeros, and lasts for ever. NULL if
 * the name is taken. One that finds no room works all the same, but no tool sees it. */
void *counters_add(const CounterKind *kind, Bytes initial);
/* All COUNTERS_SIZE bytes. */
Bytes counters_bytes(void);
/* Updates a copy that readers may be looking at, and that starts as zeros. */
void counters_copy_to(void *copy);

/* The text of a counter in any process's file, or NULL. The file is not trusted. */
const char *counters_find_text(Bytes file, const char *name);

/* Brings the VM's own counters up to date, and makes them at the first call. The caller is running, or has pinned the
 * world. Says whether any has changed, apart from the clock. */
bool vm_counters_update(void);
