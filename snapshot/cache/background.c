#include "snapshot/cache/background.h"
#include "snapshot/cache/cache.h"
#include "snapshot/write/fork.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 10 };

/* The user's next command comes first. Where Linux schedules by session, only the session's niceness counts. */
static void give_way(void) {
    setpriority(PRIO_PROCESS, 0, NICENESS);
    const int group = open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC);
    dprintf(group, "%d", NICENESS);
    close(group);
}

static bool write_and_trim(const void *argument, Error *error) {
    const BackgroundWrite *job = argument;
    give_way();
    cache_clear_way(job->path);
    cache_note_failure(job->path, "the writing process ended early");
    const bool written = job->write(job->argument, error);
    cache_note_failure(job->path, written ? NULL : error->message);
    if (!written) return false;
    if (job->resets_turns) cache_reset_turns(job->path);
    cache_trim(job->path, job->cache_limit);
    return true;
}

bool background_start(Thread *t, const BackgroundWrite *job, Error *error) {
    const int lock = cache_lock(job->path, error);
    if (lock < 0) return false;
    const bool started = fork_and_detach(t, &(ForkedJob){.work = write_and_trim, .argument = job}, lock, error);
    close(lock);
    return started;
}
