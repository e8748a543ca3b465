#include "snapshot/cache/cache_entry.h"
#include "snapshot/file/destination.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RAREST_TURN = 16 };

static char *path_beside(const char *path, const char *suffix) {
    return memory_format("%.*s%s", (int)(strlen(path) - strlen(SNAPSHOT_SUFFIX)), path, suffix);
}

static int open_beside(const char *path, const char *suffix, int flags) {
    char *name = path_beside(path, suffix);
    const int file = open(name, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
    free(name);
    return file;
}

static void remove_beside(const char *path, const char *suffix) {
    char *name = path_beside(path, suffix);
    unlink(name);
    free(name);
}

static bool try_lock(int lock, int kind, Error *error) {
    if (lock >= 0 && !flock(lock, kind | LOCK_NB)) return true;
    return errno == EWOULDBLOCK ? error_set(error, ERR_SNAPSHOT, "another process is writing it")
                                : error_from_errno(error, "cannot lock it");
}

static bool is_idle(const char *path, Error *error) {
    const int lock = open_beside(path, LOCK_SUFFIX, O_RDWR | O_CREAT);
    const bool is_free = try_lock(lock, LOCK_SH, error);
    if (lock >= 0) close(lock);
    return is_free;
}

int cache_lock(const char *path, Error *error) {
    const int lock = open_beside(path, LOCK_SUFFIX, O_RDWR | O_CREAT);
    if (try_lock(lock, LOCK_EX, error)) return lock;
    if (lock >= 0) close(lock);
    return -1;
}

/* Reading does not set the access time on every mount. */
void cache_note_use(const char *path) {
    utimensat(AT_FDCWD, path, (const struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}}, 0);
}

bool cache_take_turn(const char *path) {
    const int lock = open_beside(path, LOCK_SUFFIX, O_WRONLY | O_CREAT | O_APPEND);
    if (lock < 0) return false;
    const off_t count = write(lock, ".", 1) == 1 ? lseek(lock, 0, SEEK_CUR) : 0;
    close(lock);
    return count > 0 && (!(count & (count - 1)) || !(count % RAREST_TURN));
}

void cache_reset_turns(const char *path) {
    const int lock = open_beside(path, LOCK_SUFFIX, O_WRONLY | O_TRUNC);
    if (lock >= 0) close(lock);
}

void cache_note_failure(const char *path, const char *cause) {
    if (!cause) return remove_beside(path, FAILURE_SUFFIX);
    const int note = open_beside(path, FAILURE_SUFFIX, O_WRONLY | O_CREAT | O_TRUNC);
    if (note < 0) return;
    dprintf(note, "%s", cause);
    close(note);
}

bool cache_is_worth_training(const char *path, Error *error) {
    if (!is_idle(path, error)) return false;
    const int note = open_beside(path, FAILURE_SUFFIX, O_RDONLY);
    if (note < 0) return true;
    char cause[sizeof error->message];
    const ssize_t length = read(note, cause, sizeof cause);
    close(note);
    return cache_take_turn(path) ||
           error_set(error, ERR_SNAPSHOT, "the last write failed: %.*s", length > 0 ? (int)length : 0, cause);
}

void cache_clear_way(const char *path) {
    struct stat status;
    Error ignored;
    if (!lstat(path, &status) && (!S_ISREG(status.st_mode) || !destination_check(path, &ignored))) unlink(path);
}

void cache_evict(const char *path) {
    unlink(path);
    remove_beside(path, LOCK_SUFFIX);
    remove_beside(path, FAILURE_SUFFIX);
}
