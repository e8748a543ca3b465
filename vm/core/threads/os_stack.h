/* The stacks of the OS threads that the VM starts. Each is reserved whole, but only its top is committed until the
 * thread needs more. */
#pragma once
#include "process.h"
#include <stdbool.h>
#include <stddef.h>

/* Runs `body` on a new thread with `size` bytes of stack, of which `committed` are usable at once. Gives 0 or an
 * errno. */
int os_stack_start_thread(size_t size, size_t committed, void (*body)(void *argument), void *argument);
/* For a SIGSEGV handler: grows the stack if `address` lies in the part that is not committed. */
bool os_stack_absorb_fault(const void *address);
