/* The user's folder of snapshots, which docs/cache.md describes. Each program has a NAME there, for these files:
 *
 *     NAME.snapshot   unless it does without one of its own
 *     NAME.libraries  what other programs could use of that snapshot (sharing.h)
 *     NAME.lock       locked by its writer. Its time is the last use; its length, the runs since a write failed
 *     NAME.failed     the cause of that failure
 *     NAME.history    what its runs have found and missed (history.h)
 *
 * Only the snapshot can affect a program, and a restore checks that. The others may be missing, stale or torn. */
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include <time.h>

#define SNAPSHOT_SUFFIX ".snapshot"
#define LIBRARIES_SUFFIX ".libraries"
#define LOCK_SUFFIX ".lock"
#define FAILURE_SUFFIX ".failed"
#define HISTORY_SUFFIX ".history"

enum { CACHE_NAME_SIZE = 112 }; /* Enough for a snapshot's name without its folder. */

typedef struct {
    uint32_t platform; /* Equal for the programs that could use each other's snapshots. */
    uint32_t program;
} CacheKey;

typedef struct {
    char *path;
    size_t size;
    struct timespec used, written;
} CacheEntry;
typedef VEC(CacheEntry) CacheEntries;
typedef VEC(char *) CachePaths;

/* It need not exist. NULL if the user has no home. For the caller to free. */
char *cache_folder(Error *error);
/* The most recently used come first. The entries' paths are never freed. */
bool cache_list_snapshots(const char *folder, CacheEntries *entries, Error *error);
bool cache_list_histories(const char *folder, CacheEntries *entries, Error *error);
/* Waits for the writes that are under way. */
void cache_await_writers(const char *folder);
/* Removes the snapshots and what lies beside them, and nothing else. */
bool cache_clear(const char *folder, Error *error);

/* The path for a snapshot, for the caller to free. Makes the folder, and gives NULL unless that is safe from other
 * users. `title` is for people, and may be any text. */
char *cache_path(const char *title, CacheKey key, Error *error);

/* The rest take such a path. */

bool cache_is_writable(const char *path, Error *error);
/* Both give a descriptor or -1. The second is of the one file that all writers share (background.c). */
int cache_open_beside(const char *path, const char *suffix, int flags);
int cache_open_writers(const char *path);
/* The path of another file in the folder, for the caller to free. */
char *cache_sibling(const char *path, const char *name);
/* The snapshots with the same platform key. */
CachePaths cache_find_kin(const char *path);
void cache_free_paths(CachePaths *paths);

/* Whether a run that has no snapshot of its own should have one written: not while another process is at it, and after
 * a failure ever more rarely. */
bool cache_is_worth_training(const char *path, Error *error);
/* NULL takes the note away. */
void cache_note_failure(const char *path, const char *cause);
void cache_note_use(const char *path);
/* The descriptor that holds the writer's lock, or -1. */
int cache_lock(const char *path, Error *error);
/* With the lock held: takes away what a new snapshot could not replace. */
void cache_clear_way(const char *path);
/* Removes the least recently used of the other snapshots that have no writer, until all are within `limit`
 * bytes, or 0 for the default; and the oldest histories, if there are very many. */
void cache_trim(const char *path, size_t limit);
