/* Java code that touches a mapped file beyond its end, through Unsafe or a buffer, gets an InternalError at its next
 * poll. Until then each instruction that faults is left out. The mapping stays as it is, as other threads may use it.
 */
#pragma once
#include "types.h"
#include <ucontext.h>

/* For the SIGBUS handler. True if the thread may go on. */
bool mapping_fault_absorb(const void *address, ucontext_t *context);
/* False with the InternalError pending if the thread has faulted. */
bool mapping_fault_check(Thread *t);
