/* Starting and ending the VM. */
#pragma once
#include "process.h"
#include "vm/core/threads/thread.h"

/* Maps the JDK's image. */
bool boot_open_jdk(Error *error);
/* Sets up heap and compiler. Call after space_reserve, and after restoring a snapshot. */
bool boot_prepare(Error *error);
/* Brings the class library up on the main thread. On failure it has printed the cause. */
bool boot_java(Thread *t);

void boot_end_phase(const char *phase);

_Noreturn void boot_halt(Thread *t, int status);
/* After main: waits for the other threads, runs the shutdown hooks, and halts. */
_Noreturn void boot_shut_down(Thread *t, int status);
/* The same in two steps, for a process that carries on. The second runs the exit hook, and gives its status. */
void boot_end_java(Thread *t);
int boot_finish(Thread *t, int status);
