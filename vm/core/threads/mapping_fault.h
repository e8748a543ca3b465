/* Java code that touches a mapped file beyond its end, through Unsafe or a buffer, gets an InternalError at its next
 * poll. Until then a page of zeros stands in for the missing one, so any instruction can complete. */
#pragma once
#include "types.h"

/* For the SIGBUS handler. True if the access may be tried again. */
bool mapping_fault_absorb(const void *address);
/* Puts the file's pages back. False with the InternalError pending if the thread had faulted. */
bool mapping_fault_check(Thread *t);
