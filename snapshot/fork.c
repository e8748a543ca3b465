#include "snapshot/fork.h"
#include "vm/runtime/thread.h"
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared, as the exit status is lost to a program that ignores SIGCHLD. */
typedef struct {
    bool succeeded;
    Error error;
} Outcome;

/* A connection that the program closes must close. The signal that ends the child is one that the last steps of a write
 * can hold off. */
static void detach_from(pid_t parent) {
    close_range(STDERR_FILENO + 1, ~0U, 0);
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGPWR);
    signal(SIGPWR, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &ending, NULL);
    prctl(PR_SET_PDEATHSIG, SIGPWR);
    if (getppid() != parent) _exit(EXIT_FAILURE);
}

static bool await(Thread *t, pid_t child, const Outcome *outcome, Error *error) {
    int status = 0;
    thread_block(t);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    thread_unblock(t);
    if (outcome->succeeded) return true;
    if (outcome->error.kind) return error_set(error, outcome->error.kind, "%s", outcome->error.message);
    return error_set(error, ERR_SNAPSHOT, "the writing process ended early: %s",
                     WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : "no cause is known");
}

bool fork_and_run(Thread *t, bool (*work)(const void *argument, Error *error), const void *argument, Error *error) {
    Outcome *outcome = mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcome == MAP_FAILED) return error_from_errno(error, "cannot start the writing process");
    const pid_t parent = getpid();
    world_stop(t);
    const pid_t child = fork();
    if (!child) {
        detach_from(parent);
        outcome->succeeded = work(argument, &outcome->error);
        _exit(EXIT_SUCCESS);
    }
    if (child < 0) error_from_errno(error, "cannot start the writing process");
    world_resume(t);
    const bool succeeded = child > 0 && await(t, child, outcome, error);
    munmap(outcome, sizeof *outcome);
    return succeeded;
}
