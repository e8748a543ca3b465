/* Has another processor fault in memory that is about to be used. The kernel takes about a millisecond to give out a
 * megabyte of small pages, and up to as long for one huge page in a virtual machine. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Until this is called, requests are ignored. */
void prefault_enable(void);
/* For memory that stays writable. Only advice: it changes no byte, and may be dropped. Takes no lock. */
void prefault(void *start, size_t size);
/* The same, but dropped if `patience` later requests come before its turn. Two threads that fault in one huge page each
 * clear one, so a helper that has fallen behind must not catch up with the user of the memory, but get ahead of it. */
void prefault_unless_late(void *start, size_t size, uint8_t patience);
/* For one long range that is used bit by bit, and so can wait while there are other requests. Call it at most once. */
void prefault_at_leisure(void *start, size_t size);

/* A thread that works beside the program anyway can stand in for the helper, as with both at work on two processors one
 * would take the program's for milliseconds. It calls this between its steps, the last time with false. */
void prefault_stand_in(bool goes_on);
