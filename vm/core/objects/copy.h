/* Copying between objects that other threads may be using. */
#pragma once
#include "types.h"

/* Like memmove for aligned elements of up to 8 bytes, but no element is ever torn (JLS 17.6), which the C library
 * does not promise. `size` is in bytes. */
void copy_elements(void *target, const void *source, size_t size);

/* System.arraycopy. Where that would throw, it gives false, having copied just as much. It also refuses long work. */
bool array_try_copy(Ref source, uint32_t source_index, Ref target, uint32_t target_index, uint32_t length);
/* System.arraycopy, with its exceptions. May collect garbage. */
bool array_copy(Thread *t, Ref source, int32_t source_index, Ref target, int32_t target_index, int32_t length);
