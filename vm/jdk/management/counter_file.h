/* The file /tmp/hsperfdata_USER/PID, by which jps finds a VM and from which jstat reads its counters. */
#pragma once
#include "base/memory.h"
#include <sys/types.h>

/* Makes this process's file, and keeps it up to date for ever, on a thread that the VM does not know. It returns if the
 * options want no file, or if none can be made safely. */
void counter_file_keep(void);
/* Asks for an update now. Any thread may call, with any lock held. */
void counter_file_refresh(void);

/* The id that a process has in its own container. */
pid_t counter_file_inner_pid(pid_t pid);
/* Maps the file of any VM, for mapped_file_close. */
bool counter_file_map(pid_t pid, Bytes *contents);
