#include "base/owned_files.h"
#include "base/clock.h"
#include "base/text.h"
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_WAIT_MILLIS = 500 };

/* It has no rank, as a crash may take it under any other. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *paths[OWNED_FILE_COUNT];
static pid_t owner; /* 0 until the first file is made. */
static bool is_over;

bool owned_file_make(OwnedFile which, const char *path, bool (*make)(void)) {
    pthread_mutex_lock(&lock);
    if (!__atomic_exchange_n(&owner, getpid(), __ATOMIC_SEQ_CST)) atexit(owned_files_remove);
    const bool is_made = !__atomic_load_n(&is_over, __ATOMIC_SEQ_CST) && make();
    if (is_made) __atomic_store_n(&paths[which], path, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&lock);
    return is_made;
}

void owned_files_remove(void) {
    __atomic_store_n(&is_over, true, __ATOMIC_SEQ_CST);
    const pid_t maker = __atomic_load_n(&owner, __ATOMIC_SEQ_CST);
    if (!maker || maker != getpid()) return;
    /* The wait is bounded, since the holder may be the thread that has crashed. */
    const struct timespec until = deadline_timespec(deadline_after_millis(LONGEST_WAIT_MILLIS));
    if (!pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC, &until)) pthread_mutex_unlock(&lock);
    for (OwnedFile which = 0; which < OWNED_FILE_COUNT; which++) {
        const char *const path = __atomic_exchange_n(&paths[which], NULL, __ATOMIC_ACQUIRE);
        if (path) unlink(path);
    }
}

void owned_file_remove_unlocked(int folder, const char *name) {
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) || status.st_uid != geteuid()) return;
    if (S_ISSOCK(status.st_mode)) unlinkat(folder, name, 0);
    const int file = S_ISREG(status.st_mode) ? openat(folder, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (file < 0) return;
    if (!flock(file, LOCK_EX | LOCK_NB)) unlinkat(folder, name, 0);
    close(file);
}

static bool names_dead_process(const char *digits) {
    char *end;
    const long pid = strtol(digits, &end, 10);
    return isdigit((unsigned char)*digits) && !*end && pid > 0 && pid <= INT_MAX && kill((pid_t)pid, 0) &&
           errno == ESRCH;
}

/* Unlike readdir, this leaves the C library's allocator alone, which would set up an arena for the calling thread. */
void owned_files_sweep(int folder, const char *prefix) {
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *const entry = (const struct dirent64 *)(entries + at);
            if (text_starts_with(entry->d_name, prefix) && names_dead_process(entry->d_name + strlen(prefix)))
                owned_file_remove_unlocked(folder, entry->d_name);
            at += entry->d_reclen;
        }
    }
}
