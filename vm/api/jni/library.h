/* Native libraries. The class library loads them and keeps each loader's list; the VM searches those lists. */
#pragma once
#include "types.h"

/* Loads the JDK's libjava, in which boot classes' natives are looked for next after the VM's own. Before any Java runs.
 */
bool library_load_java(Error *error);

/* dlopen, for a library that may change the floating-point mode, or count on what HotSpot has loaded. */
void *library_open(const char *path);
/* An agent's library serves the natives of every loader, after the loader's own. */
void library_add_agent(void *library);

/* The C function for a native method, by its JNI names, in the libraries of its class's loader. Runs Java. NULL with an
 * exception pending: if there is none, an UnsatisfiedLinkError with a suppressed one that tells where the VM looked. */
void *library_find_native(Thread *t, const Method *method);
