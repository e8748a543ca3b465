#include "snapshot/cache/background.h"
#include "base/clock.h"
#include "options.h"
#include "snapshot/cache/cache.h"
#include "snapshot/write/fork.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 10 };

/* The user's next command comes first. Where Linux schedules by session, only the session's niceness counts. */
static void give_way(void) {
    vm_options.processor_count = (vm_options.processor_count + 1) / 2; /* For the compiler's threads. */
    setpriority(PRIO_PROCESS, 0, NICENESS);
    const int group = open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC);
    dprintf(group, "%d", NICENESS);
    close(group);
}

/* The writers' file. Whoever works locks its first byte. Each writer locks one of the next MOST_WRITERS, and the byte
 * of its subject. The file holds the time at which the work done so far will have been paid for: a leaky bucket. */

enum { WORKING_BYTE = 0, FIRST_PLACE = 1, MOST_WRITERS = 4, FIRST_SUBJECT = FIRST_PLACE + MOST_WRITERS };
/* A second of processor time is paid for by this many of the clock's, and so many may be had in advance. */
enum { PRICE = 4, SECONDS_IN_ADVANCE = 120 };
static const int64_t MOST_DEBT = (int64_t)PRICE * SECONDS_IN_ADVANCE * NANOS_PER_SECOND;

static bool lock_byte(int writers, int command, off_t byte) {
    return !fcntl(writers, command, &(struct flock){.l_type = F_WRLCK, .l_start = byte, .l_len = 1});
}

/* On a file system without such locks there is always room. */
static bool take_byte(int writers, off_t byte) {
    return lock_byte(writers, F_OFD_SETLK, byte) || (errno != EAGAIN && errno != EACCES);
}

static bool take_place(int writers, uint32_t subject, Error *error) {
    if (subject && !take_byte(writers, (off_t)FIRST_SUBJECT + subject))
        return error_set(error, ERR_SNAPSHOT, "a snapshot of the same libraries is being written");
    for (off_t place = FIRST_PLACE; place < FIRST_PLACE + MOST_WRITERS; place++)
        if (take_byte(writers, place)) return true;
    return error_set(error, ERR_SNAPSHOT, "too many other snapshots are being written");
}

/* No write runs up twice the limit, so then the clock has been set back. */
static int64_t debt(int writers) {
    const int64_t now = clock_nanos(CLOCK_REALTIME);
    int64_t paid_at;
    const bool is_known = pread(writers, &paid_at, sizeof paid_at, 0) == sizeof paid_at;
    return is_known && paid_at > now && paid_at - now < 2 * MOST_DEBT ? paid_at - now : 0;
}

static int64_t nanos_of(struct timeval time) { return time.tv_sec * NANOS_PER_SECOND + time.tv_usec * 1000; }

static void charge(int writers) {
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    const int64_t used =
        clock_nanos(CLOCK_PROCESS_CPUTIME_ID) + nanos_of(children.ru_utime) + nanos_of(children.ru_stime);
    const int64_t paid_at = clock_nanos(CLOCK_REALTIME) + debt(writers) + PRICE * used;
    (void)!pwrite(writers, &paid_at, sizeof paid_at, 0);
}

/* The descriptor that holds a place among the writers, or -1. */
static int join_writers(const BackgroundWrite *job, Error *error) {
    const int writers = cache_open_writers(job->path);
    if (writers < 0) {
        error_from_errno(error, "cannot join the other writers");
        return -1;
    }
    if ((debt(writers) < MOST_DEBT ||
         error_set(error, ERR_SNAPSHOT, "writers have had their share of the processor")) &&
        take_place(writers, job->subject, error))
        return writers;
    close(writers);
    return -1;
}

/* The watchdog of fork.c would take the wait for a deadlock. */
static void await_turn(int writers) {
    const unsigned watchdog = alarm(0);
    while (!lock_byte(writers, F_OFD_SETLKW, WORKING_BYTE) && errno == EINTR) continue;
    alarm(watchdog);
}

static bool write_and_trim(const BackgroundWrite *job, Error *error) {
    cache_clear_way(job->path);
    cache_note_failure(job->path, "the writing process ended early");
    const bool written = job->write(job->argument, error);
    cache_note_failure(job->path, written ? NULL : error->message);
    if (written) cache_trim(job->path, job->cache_limit);
    return written;
}

/* Its place is given up when the process ends. */
static bool write_in_turn(const void *argument, Error *error) {
    const BackgroundWrite *job = argument;
    give_way();
    const int writers = join_writers(job, error);
    if (writers < 0) return false;
    await_turn(writers);
    const bool written = write_and_trim(job, error);
    charge(writers);
    return written;
}

/* The fork keeps only the snapshot's lock, so the writer asks for a place again. */
bool background_start(Thread *t, const BackgroundWrite *job, Error *error) {
    const int writers = join_writers(job, error);
    if (writers < 0) return false;
    close(writers);
    const int lock = cache_lock(job->path, error);
    if (lock < 0) return false;
    const bool started = fork_and_detach(t, &(ForkedJob){.work = write_in_turn, .argument = job}, lock, error);
    close(lock);
    return started;
}
