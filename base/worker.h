/* Threads that work for the VM and run no Java. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Starts a detached thread that takes no signal but its own faults. `name` has at most 15 bytes. False if the system
 * refuses, so the work must be optional. */
bool worker_start(const char *name, size_t stack_size, void *(*body)(void *argument), void *argument);
