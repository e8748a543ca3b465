/* The executable has jemalloc to itself: the build sends the VM's malloc, calloc, realloc and free there, and every
 * other library keeps the process's allocator. The VM's free and realloc take the blocks of both. libjvm.so and the
 * sanitizers' build have only the process's. */
#pragma once
#include <stddef.h>
#include <stdlib.h>

/* For a block that native code may free. The build leaves reallocarray alone. NULL if memory has run out. */
static inline void *process_malloc(size_t size) { return reallocarray(NULL, size, 1); }

/* Around a fork that runs no atfork handlers: these keep the VM's own allocator usable in the child. */
void allocator_before_fork(void);
void allocator_after_fork_in_parent(void);
void allocator_after_fork_in_child(void);
