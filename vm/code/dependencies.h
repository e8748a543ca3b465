/* Taking compiled code out of use, stored code too, because something that it depends on has changed. */
#pragma once
#include "vm/core/dependency.h"
#include "vm/core/threads/thread.h"

/* Invalidates the code that depends on `broken` or, given a test, on anything of that kind which passes it. No
 * instruction of that code runs again: calls go to the method as it is now, and frames are deoptimized when control
 * returns to them. A compilation that is under way starts over. It neither collects garbage nor runs Java.
 *
 * The world must be stopped, or not yet started. This reads the dependencies of all JIT code, and for a body or a class
 * those of stored code too. So a subject that can change often, or cheaply, remembers whether it has any dependents. */
void dependencies_invalidate(Dependency broken, DependencyTest *test);

/* Likewise for the code that has a body which passes the test, unless it keeps all locals for a debugger. */
void dependencies_require_locals(DependencyTest *test);

/* Deoptimizes the frames of a stopped thread that may hold the result of a memory session's liveness check. */
void dependencies_forget_session_checks(const Thread *t);
