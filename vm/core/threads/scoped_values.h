/* The VM's part in ScopedValue. */
#pragma once
#include "vm/core/threads/thread.h"

/* An error that can strike anywhere may also cut short the code that ends a binding. After this the library looks for
 * the thread's bindings on its stack. */
void scoped_values_forget(Thread *t);
