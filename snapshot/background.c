#include "snapshot/background.h"
#include "snapshot/cache.h"
#include "snapshot/cache_entry.h"
#include "vm/runtime/thread.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_LOCK = STDERR_FILENO + 1, NICENESS = 10 };

static void keep_only(int lock) {
    dup2(lock, KEPT_LOCK);
    close_range(KEPT_LOCK + 1, ~0U, 0);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        close(stream);
        open("/dev/null", O_RDWR);
    }
}

/* The VM's handlers need its other threads. */
static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN); /* So that the write fails with its cause. */
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

/* The user's next command comes first. Where Linux schedules by session, only the session's niceness counts. */
static void give_way(void) {
    setpriority(PRIO_PROCESS, 0, NICENESS);
    const int group = open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC);
    dprintf(group, "%d", NICENESS);
    close(group);
}

static void write_and_trim(const BackgroundWrite *job) {
    give_way();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    cache_clear_way(job->path);
    cache_note_failure(job->path, "the writing process ended early");
    Error error;
    const bool written = job->write(job->argument, &error);
    cache_note_failure(job->path, written ? NULL : error.message);
    if (!written) return;
    if (job->resets_turns) cache_reset_turns(job->path);
    cache_trim(job->path, job->cache_limit);
}

/* The VM waits for this process, so it knows that its files are closed, and a host is left with no child to reap. */
static _Noreturn void detach(const BackgroundWrite *job, int lock) {
    setsid();
    keep_only(lock);
    reset_signals();
    if (!fork()) write_and_trim(job);
    _exit(EXIT_SUCCESS);
}

bool background_start(Thread *t, const BackgroundWrite *job, Error *error) {
    const int lock = cache_lock(job->path, error);
    if (lock < 0) return false;
    if (t) world_stop(t);
    const pid_t child = fork();
    if (!child) detach(job, lock);
    if (child < 0) error_from_errno(error, "cannot start the writing process");
    if (t) world_resume(t);
    close(lock);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return child > 0;
}
