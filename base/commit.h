/* Making reserved address space writable. RLIMIT_DATA and strict overcommit count writable pages, used or not, so each
 * area commits as it grows. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* What malloc must still be able to get after a growth that could have been refused with an OutOfMemoryError. The VM
 * cannot survive a failure there. */
enum { COMMIT_SLACK = 16 * 1024 * 1024 };

/* Commits the pages that the range touches, but only if `slack` more bytes could be committed as well. Finding that out
 * takes two system calls now and then. False with errno set. */
bool commit_memory(void *start, size_t size, size_t slack);
