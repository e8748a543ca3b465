/* Working on a copy of the VM. The writer guesses links, adds guards and changes flags in the classes that it reads,
 * which no running program may see, so it runs in a child process.
 *
 * The program cannot tell. No atfork or signal handler of its libraries runs, it gets no SIGCHLD, wait does not find
 * the child, and the child has closed the program's files before the world resumes. However the child dies, it prints
 * nothing and dumps no core. */
#pragma once
#include "base/error.h"
#include "types.h"

typedef struct {
    bool (*work)(const void *argument, Error *error);
    const void *argument;
    bool keeps_stderr; /* The other standard streams are /dev/null. */
} ForkedJob;

/* Stops the world just long enough to fork, and waits, blocked, for the job to finish in the child. There the world
 * stays stopped, and no mutex of the VM is held. The child ends if the VM does. If it cannot start or dies, the error
 * is ERR_PROCESS_LOST. `t` is NULL before Java runs. */
bool fork_and_run(Thread *t, const ForkedJob *job, Error *error);
/* The same, but the job runs on in a session of its own and is not waited for. It holds `kept_file` open. */
bool fork_and_detach(Thread *t, const ForkedJob *job, int kept_file, Error *error);
