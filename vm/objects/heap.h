/* The Java heap: joins the collector to the VM's roots, object layouts and java.lang.ref. */
#pragma once
#include "vm/types.h"

/* Sets up the collector from vm_options, after space_reserve. */
bool heap_initialize(Error *error);
/* A full collection, as System.gc asks. */
void heap_collect(Thread *t);

typedef struct {
    size_t used, committed, max;
    uint64_t collections, collection_nanos;
} HeapUsage;
HeapUsage heap_usage(void);
