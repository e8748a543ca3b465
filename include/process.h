/* The running VM as the snapshot sees it: its phases, and what it takes to copy the process safely. */
#pragma once
#include "types.h"

/* The hook is told as each phase of the process ends, on whichever thread ends it. */
void boot_set_phase_hook(void (*hook)(const char *phase));
/* Runs once the boot layer is made, while only classes of java.base have loaded. */
void boot_set_layer_hook(void (*hook)(Thread *t));
/* Runs once as the process ends, on a running thread and after Java's shutdown hooks. Returns the exit status. */
void boot_set_exit_hook(int (*hook)(Thread *t, int status));

/* Returns once every other thread is stopped or blocked. Another thread's stop may come first. Stops nest. */
void world_stop(Thread *t);
void world_resume(Thread *t);
/* For the VM's end: every other thread stops for good, at its next poll or its next step into the VM. It does not wait
 * for that. A second caller never returns. */
void world_halt(Thread *t);

/* Runs `wait`, which touches no object, as a blocked thread. `t` is NULL if the VM does not know the thread. */
void thread_run_blocked(Thread *t, void (*wait)(void *context), void *context);
bool thread_has_exception(const Thread *t);
/* Starts a daemon in the "system" group that runs `body` in C. Leaves no exception if it fails. */
bool thread_try_service(Thread *t, const char *name, void (*body)(Thread *t));
/* Commits the rest of the calling thread's stack, if the VM has started it. False if the system refuses. */
bool os_stack_grow(void);

/* From now on a diagnostic command runs `write`, on the thread that serves it. Keeps `path`, which is where that
 * writes. Before boot. */
void attach_offer_snapshot(const char *path, bool (*write)(Thread *t, Error *error));

/* Sets what the kernel does with a signal, which sigaction does not under libjsig. For a process that is ending. */
void chaining_bypass(int number, void (*handler)(int));
