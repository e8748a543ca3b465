/* Native libraries. */
#pragma once
#include "vm/types.h"

/* Loads the JDK's libjava, in which boot classes' natives are looked for next after the VM's own. Before any Java runs.
 */
bool library_load_java(Error *error);
