/* The VM's part in ScopedValue. */
#pragma once
#include "vm/core/threads/thread.h"

/* Whether local 1 of the method has the bindings that hold while it runs. Compiled code must keep that local. */
bool scoped_values_are_bound_by(const Method *method);

/* An error that can strike anywhere may also cut short the code that ends a binding. After this the library looks for
 * the thread's bindings on its stack. */
void scoped_values_forget(Thread *t);
