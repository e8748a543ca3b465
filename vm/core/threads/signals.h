/* The process's signals: faults, the ones that Java handles, and the thread dump. */
#pragma once
#include "process.h"
#include "types.h"
#include <signal.h>

/* Installs the fault handlers, and survives SIGPIPE and SIGXFSZ. Before any Java runs. */
void signals_install(void);
/* Lets the calling thread take the signals that Java code needs. `before` gets its old mask, and may be NULL. */
void signals_unblock(sigset_t *before);
/* For a signal handler: whether the VM, or a handler that it has displaced, deals with the signal. */
bool signals_claim(int number, siginfo_t *info, void *context);
/* From now on signals reach Signal.dispatch, and SIGQUIT reaches vm_hooks.answer_quit. Part of boot. */
bool signals_start_dispatcher(Thread *t);

/* A launcher whose first thread has nothing else to do saves starting a dispatcher: it calls the first of these before
 * boot, and the second once the main thread is under way. The thread is attached only when a signal comes. */
void signals_offer_thread(void);
_Noreturn void signals_serve(void);
