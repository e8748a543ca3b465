/* A constant or call site that once failed to resolve fails in the same way ever after (JVMS 5.4.3). Failures belong to
 * the process, not to a snapshot. Any thread may call in. A `key` is an address in the class space of `from`. */
#pragma once
#include "ram_class.h"

/* Notes the pending exception, if it is a LinkageError. Runs no Java. */
void failure_remember(Thread *t, const Class *from, const void *key);
/* The same for a MethodType, MethodHandle or Dynamic constant, which names itself if the error has no message. */
void failure_remember_constant(Thread *t, const Class *from, uint16_t index, const void *key);
/* Ends an attempt at a class constant that has `found` a class, or has an exception pending. The first to end with a
 * class or a LinkageError decides for all threads. Gives that class, or NULL with the error pending. */
Class *failure_settle(Thread *t, const Class *from, PoolEntry *entry, Class *found);
/* Whether `key` has failed before. If so, and unless `t` is NULL, throws an error like the first. */
bool failure_repeat(Thread *t, const void *key);
/* Whether a class constant with this name has failed in any class of `loader`. */
bool failure_is_on_name(const Loader *loader, const Symbol *name);
/* Its error as Throwable.toString gives it, for the caller to free. NULL if it has not failed. */
char *failure_describe(const void *key);
/* For class unloading. */
void failure_forget_dead(void);
