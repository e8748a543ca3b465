/* Sharing signals with the rest of the process: with handlers that were installed before the VM's, and, if the JDK's
 * libjsig.so is loaded, with those that libraries install later. */
#pragma once
#include "process.h"
#include <signal.h>
#include <stdbool.h>

typedef void SignalHandler(int number, siginfo_t *info, void *context);

/* Installs the handler, and remembers what it displaces. With -XX:+AllowUserSignalHandlers another's handler stays. */
void chaining_install(int number, SignalHandler *handler);
/* Signals that are installed between these two stay the VM's under libjsig, which allows one such pair. */
void chaining_begin_claims(void);
void chaining_end_claims(void);
/* For a handler of the VM that does not claim its signal: runs the displaced handler, with its flags and mask. False
 * if there is none. Ignoring counts as handling, but not for a fault, which would only come again. */
bool chaining_pass_on(int number, siginfo_t *info, void *context);
