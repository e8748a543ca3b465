/* A class constant that once failed to resolve fails in the same way ever after (JVMS 5.4.3). Failures belong to the
 * process, not to a snapshot. Any thread may call in. */
#pragma once
#include "vm/classfile/class.h"

/* Notes the pending exception, if it is a LinkageError. */
void failure_remember(Thread *t, const Class *from, const PoolEntry *entry);
/* Whether the entry has failed before. If so, and unless `t` is NULL, throws an error like the first. */
bool failure_repeat(Thread *t, const PoolEntry *entry);
/* For class unloading. */
void failure_forget_dead(void);
