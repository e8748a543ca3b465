/* Copying between objects that other threads may be using. */
#pragma once
#include <stddef.h>

/* Like memmove for aligned elements of 2, 4 or 8 bytes, but no element is ever torn (JLS 17.6), which the C library
 * does not promise. `size` is in bytes. */
void copy_elements(void *target, const void *source, size_t size);
