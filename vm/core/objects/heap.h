/* The Java heap: joins the collector to the VM's roots, object layouts and java.lang.ref.
 * A new thread's GcBuffer is all zero, and a thread that ends has nothing to give back. */
#pragma once
#include "gc.h"
#include "types.h"

/* Sets up the collector from vm_options, after space_reserve. */
bool heap_initialize(Error *error);
