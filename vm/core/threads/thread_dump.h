/* Threads and their stacks as text, in the form that HotSpot's thread dump has and tools read. */
#pragma once
#include "types.h"
#include <stdio.h>

/* Stops the world meanwhile, so `out` should be in memory. Finding the synchronizers that each thread owns takes a full
 * collection. */
void thread_dump_all(Thread *t, bool with_synchronizers, FILE *out);

/* Prints "java.base@17" between the two texts, and nothing for a class of an unnamed module. Never collects. */
void print_class_module(const char *before, const Class *cls, const char *after, FILE *out);
