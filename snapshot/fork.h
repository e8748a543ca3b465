/* Working on a copy of the VM. The writer guesses links, adds guards and changes flags in the classes that it reads,
 * which no running program may see, so it runs in a child process. */
#pragma once
#include "base/error.h"
#include "vm/types.h"

/* Stops the world just long enough to fork, and waits, blocked, for `work` to finish in the child. There the world
 * stays stopped, and no mutex of the VM is held. The child ends if the VM does. */
bool fork_and_run(Thread *t, bool (*work)(const void *argument, Error *error), const void *argument, Error *error);
