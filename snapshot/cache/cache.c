#include "snapshot/cache/cache.h"
#include "snapshot/file/destination.h"
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRITERS_FILE "writers"

enum { RAREST_TURN = 16 };

static char *path_beside(const char *path, const char *suffix) {
    return memory_format("%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
}

static int open_file(const char *name, int flags) {
    return open(name, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
}

int cache_open_beside(const char *path, const char *suffix, int flags) {
    char *name = path_beside(path, suffix);
    const int file = open_file(name, flags);
    free(name);
    return file;
}

char *cache_sibling(const char *path, const char *name) {
    return memory_format("%.*s%s", (int)(strrchr(path, '/') + 1 - path), path, name);
}

int cache_open_writers(const char *path) {
    char *name = cache_sibling(path, WRITERS_FILE);
    const int file = open_file(name, O_RDWR | O_CREAT);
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
    const int lock = cache_open_beside(path, LOCK_SUFFIX, O_RDWR);
    const bool is_free = (lock < 0 && errno == ENOENT) || try_lock(lock, LOCK_SH, error);
    if (lock >= 0) close(lock);
    return is_free;
}

int cache_lock(const char *path, Error *error) {
    const int lock = cache_open_beside(path, LOCK_SUFFIX, O_RDWR | O_CREAT);
    if (try_lock(lock, LOCK_EX, error)) return lock;
    if (lock >= 0) close(lock);
    return -1;
}

/* Touching the snapshot itself would change its stamp, and the next start would check all of it again. */
void cache_note_use(const char *path) {
    const int lock = cache_open_beside(path, LOCK_SUFFIX, O_RDONLY | O_CREAT);
    if (lock < 0) return;
    futimens(lock, NULL);
    close(lock);
}

/* Turns become rare, as some writes would fail for ever. */
static bool take_turn(const char *path) {
    const int lock = cache_open_beside(path, LOCK_SUFFIX, O_WRONLY | O_CREAT | O_APPEND);
    if (lock < 0) return false;
    const off_t count = write(lock, ".", 1) == 1 ? lseek(lock, 0, SEEK_CUR) : 0;
    close(lock);
    return count > 0 && (powerof2(count) || !(count % RAREST_TURN));
}

static void reset_turns(const char *path) {
    const int lock = cache_open_beside(path, LOCK_SUFFIX, O_WRONLY | O_TRUNC);
    if (lock >= 0) close(lock);
}

void cache_note_failure(const char *path, const char *cause) {
    if (!cause) {
        reset_turns(path);
        return remove_beside(path, FAILURE_SUFFIX);
    }
    const int note = cache_open_beside(path, FAILURE_SUFFIX, O_WRONLY | O_CREAT | O_TRUNC);
    if (note < 0) return;
    dprintf(note, "%s", cause);
    close(note);
}

bool cache_is_worth_training(const char *path, Error *error) {
    if (!is_idle(path, error)) return false;
    const int note = cache_open_beside(path, FAILURE_SUFFIX, O_RDONLY);
    if (note < 0) return true;
    char cause[sizeof error->message];
    const ssize_t length = read(note, cause, sizeof cause);
    close(note);
    return take_turn(path) ||
           error_set(error, ERR_SNAPSHOT, "the last write failed: %.*s", length > 0 ? (int)length : 0, cause);
}

void cache_clear_way(const char *path) {
    struct stat status;
    Error ignored;
    if (!lstat(path, &status) && (!S_ISREG(status.st_mode) || !destination_check(path, &ignored))) unlink(path);
}

static void cache_evict(const char *path) {
    unlink(path);
    remove_beside(path, LOCK_SUFFIX);
    remove_beside(path, FAILURE_SUFFIX);
    remove_beside(path, LIBRARIES_SUFFIX);
}

/* So that a file which someone else put there is never removed. */
#define NAME_PATTERN "*-????????????????"

enum { DEFAULT_LIMIT = 1 << 30, LONGEST_TITLE = 80, KEY_DIGITS = 8, MOST_HISTORIES = 1000 };
_Static_assert(LONGEST_TITLE + 2 * KEY_DIGITS + sizeof "-" SNAPSHOT_SUFFIX <= CACHE_NAME_SIZE, "names fit");

static const char *absolute_variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value == '/' ? value : NULL;
}

char *cache_folder(Error *error) {
    const char *base = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
    if (base) return memory_format("%s/thaw", base);
    const struct passwd *user = home ? NULL : getpwuid(geteuid());
    if (user) home = user->pw_dir;
    if (home && !access(home, X_OK)) return memory_format("%s/.cache/thaw", home);
    error_set(error, ERR_SNAPSHOT, "the user has no home folder, and XDG_CACHE_HOME names no other");
    return NULL;
}

static char *parent_of(const char *path) {
    char *copy = memory_format("%s", path), *parent = memory_format("%s", dirname(copy));
    free(copy);
    return parent;
}

/* Under sudo, HOME can be another user's, who must not be left with folders of root's. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each missing name in the path. */
static bool make_own_folder(const char *path, struct stat *status, Error *error) {
    if (stat(path, status)) {
        if (errno != ENOENT) return error_from_errno(error, "cannot look at %s", path);
        char *parent = parent_of(path);
        const bool has_parent = make_own_folder(parent, status, error);
        free(parent);
        if (!has_parent) return false;
        if ((mkdir(path, S_IRWXU) && errno != EEXIST) || stat(path, status))
            return error_from_errno(error, "cannot make %s", path);
    }
    if (!S_ISDIR(status->st_mode)) return error_set(error, ERR_SNAPSHOT, "%s is no folder", path);
    return !status->st_uid || status->st_uid == geteuid() ||
           error_set(error, ERR_SNAPSHOT, "another user owns %s", path);
}

static bool open_folder(const char *folder, Error *error) {
    struct stat status;
    return make_own_folder(folder, &status, error) &&
           (!(status.st_mode & S_IWOTH) || error_set(error, ERR_SNAPSHOT, "anyone may write to %s", folder));
}

char *cache_path(const char *title, CacheKey key, Error *error) {
    char name[LONGEST_TITLE + 1] = "";
    for (size_t i = 0; i < LONGEST_TITLE && title[i]; i++)
        name[i] = (char)((title[i] > 0 && isalnum(title[i])) || (i && strchr(".-", title[i])) ? title[i] : '_');
    char *folder = cache_folder(error), *path = NULL;
    if (folder && open_folder(folder, error))
        path = memory_format("%s/%s-%08" PRIx32 "%08" PRIx32 SNAPSHOT_SUFFIX, folder, name, key.platform, key.program);
    free(folder);
    return path;
}

bool cache_is_writable(const char *path, Error *error) {
    char *folder = parent_of(path);
    const bool is_writable = !access(folder, W_OK) || error_from_errno(error, "cannot write to %s", folder);
    free(folder);
    return is_writable;
}

/* A folder that is not there has no files. */
static bool find_files(const char *folder, const char *pattern, CachePaths *paths, Error *error) {
    DIR *listing = opendir(folder);
    if (!listing) return errno == ENOENT || error_from_errno(error, "cannot read %s", folder);
    for (const struct dirent *file; (file = readdir(listing));)
        if (!fnmatch(pattern, file->d_name, 0)) VEC_PUSH(paths, memory_format("%s/%s", folder, file->d_name));
    closedir(listing);
    return true;
}

void cache_free_paths(CachePaths *paths) {
    while (paths->count) free(paths->items[--paths->count]);
    free(paths->items);
}

CachePaths cache_find_kin(const char *path) {
    const char *platform = strrchr(path, '-') + 1;
    char *folder = parent_of(path), *pattern = memory_format("*-%.*s????????" SNAPSHOT_SUFFIX, KEY_DIGITS, platform);
    CachePaths paths = {0};
    Error ignored;
    find_files(folder, pattern, &paths, &ignored);
    free(pattern);
    free(folder);
    return paths;
}

static int by_latest_use(const void *a, const void *b) {
    const struct timespec left = ((const CacheEntry *)a)->used, right = ((const CacheEntry *)b)->used;
    const long difference = right.tv_sec - left.tv_sec ?: right.tv_nsec - left.tv_nsec;
    return (difference > 0) - (difference < 0);
}

/* A file's last use is the time of the one beside it with `use_suffix`. */
static bool list(const char *folder, const char *pattern, const char *use_suffix, CacheEntries *entries, Error *error) {
    CachePaths paths = {0};
    if (!find_files(folder, pattern, &paths, error)) return false;
    for (size_t i = 0; i < paths.count; i++) {
        char *path = paths.items[i], *witness = path_beside(path, use_suffix);
        struct stat status, use;
        if (!lstat(path, &status))
            VEC_PUSH(entries, (CacheEntry){path, (size_t)status.st_size,
                                           lstat(witness, &use) ? status.st_mtim : use.st_mtim, status.st_mtim});
        free(witness);
    }
    free(paths.items);
    if (entries->count) qsort(entries->items, entries->count, sizeof(CacheEntry), by_latest_use);
    return true;
}

bool cache_list_snapshots(const char *folder, CacheEntries *entries, Error *error) {
    return list(folder, NAME_PATTERN SNAPSHOT_SUFFIX, LOCK_SUFFIX, entries, error);
}

bool cache_list_histories(const char *folder, CacheEntries *entries, Error *error) {
    return list(folder, NAME_PATTERN HISTORY_SUFFIX, HISTORY_SUFFIX, entries, error);
}

void cache_trim(const char *path, size_t limit) {
    char *folder = parent_of(path);
    CacheEntries snapshots = {0}, histories = {0};
    Error ignored;
    cache_note_use(path);
    cache_list_snapshots(folder, &snapshots, &ignored);
    size_t total = 0;
    for (size_t i = 0; i < snapshots.count; i++) total += snapshots.items[i].size;
    for (size_t i = snapshots.count; i-- > 0 && total > (limit ?: DEFAULT_LIMIT);) {
        /* Without its lock file, a waiting writer could be neither awaited nor kept from getting a twin. */
        if (!strcmp(snapshots.items[i].path, path) || !is_idle(snapshots.items[i].path, &ignored)) continue;
        cache_evict(snapshots.items[i].path);
        total -= snapshots.items[i].size;
    }
    cache_list_histories(folder, &histories, &ignored);
    for (size_t i = MOST_HISTORIES; i < histories.count; i++) unlink(histories.items[i].path);
    free(histories.items);
    free(snapshots.items);
    free(folder);
}

void cache_await_writers(const char *folder) {
    CachePaths locks = {0};
    Error ignored;
    find_files(folder, NAME_PATTERN LOCK_SUFFIX, &locks, &ignored);
    for (size_t i = 0; i < locks.count; i++) {
        const int lock = open_file(locks.items[i], O_RDONLY);
        if (lock < 0) continue;
        flock(lock, LOCK_SH);
        close(lock);
    }
    cache_free_paths(&locks);
}

bool cache_clear(const char *folder, Error *error) {
    static const char *const patterns[] = {NAME_PATTERN SNAPSHOT_SUFFIX "*", NAME_PATTERN LIBRARIES_SUFFIX,
                                           NAME_PATTERN HISTORY_SUFFIX,      NAME_PATTERN FAILURE_SUFFIX,
                                           NAME_PATTERN LOCK_SUFFIX,         WRITERS_FILE};
    CachePaths paths = {0};
    bool cleared = true;
    for (size_t i = 0; cleared && i < COUNT_OF(patterns); i++) cleared = find_files(folder, patterns[i], &paths, error);
    for (size_t i = 0; i < paths.count; i++)
        if (unlink(paths.items[i]) && errno != ENOENT)
            cleared = error_from_errno(error, "cannot remove %s", paths.items[i]);
    cache_free_paths(&paths);
    return cleared;
}
