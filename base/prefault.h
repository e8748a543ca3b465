/* Has another processor fault in memory that is about to be used. The kernel takes about a millisecond to give out a
 * megabyte of small pages, and up to as long for one huge page in a virtual machine. */
#pragma once
#include <stddef.h>

/* Until this is called, requests are ignored. */
void prefault_enable(void);
/* For writable memory in the one reservation. Only advice: it changes no byte, and may be dropped. Takes no lock. */
void prefault(void *start, size_t size);
