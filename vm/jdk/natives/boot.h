/* Starting and ending the VM. */
#pragma once
#include "vm/core/threads/thread.h"

/* Maps the JDK's image. */
bool boot_open_jdk(Error *error);
/* Sets up heap and compiler. Call after space_reserve, and after restoring a snapshot. */
bool boot_prepare(Error *error);
/* Brings the class library up on the main thread. On failure it has printed the cause. */
bool boot_java(Thread *t);

/* The hook is told as each phase of the process ends, on whichever thread ends it. */
void boot_set_phase_hook(void (*hook)(const char *phase));
void boot_end_phase(const char *phase);

/* Runs once the boot layer is made, while only classes of java.base have loaded. */
void boot_set_layer_hook(void (*hook)(Thread *t));

/* Runs once as the process ends, on a running thread and after Java's shutdown hooks. Returns the exit status. */
void boot_set_exit_hook(int (*hook)(Thread *t, int status));
_Noreturn void boot_halt(Thread *t, int status);
/* After main: waits for the other threads, runs the shutdown hooks, and halts. */
_Noreturn void boot_shut_down(Thread *t, int status);
/* The same in two steps, for a process that carries on. The second runs the exit hook, and gives its status. */
void boot_end_java(Thread *t);
int boot_finish(Thread *t, int status);
