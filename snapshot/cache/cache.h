/* The user's folder of snapshots, which docs/cache.md describes. */
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include <time.h>

/* It need not exist. NULL if the user has no home. For the caller to free. */
char *cache_folder(Error *error);
/* The path for a snapshot, for the caller to free. Makes the folder, and gives NULL unless that is safe from other
 * users. `title` is for people, and may be any text. */
char *cache_path(const char *title, uint64_t key, Error *error);

/* These take a path that cache_path gave. */
bool cache_is_writable(const char *path, Error *error);
/* Removes the least recently used of the other snapshots until the folder is within `limit` bytes, or 0 for the
 * default. */
void cache_trim(const char *path, size_t limit);

typedef struct {
    char *path;
    size_t size;
    struct timespec used, written;
} CacheEntry;
typedef VEC(CacheEntry) CacheEntries;

/* The most recently used come first. The entries are never freed. */
bool cache_list(const char *folder, CacheEntries *entries, Error *error);
/* Waits for the writes that are under way. */
void cache_await_writers(const char *folder);
/* Removes the snapshots and what lies beside them, and nothing else. */
bool cache_clear(const char *folder, Error *error);

/* One snapshot in the cache. Beside NAME.snapshot is a NAME.lock: its writer holds a lock on that, and its length
 * counts the runs that have asked for a better snapshot. A NAME.failed has the cause of the last write's failure. Each
 * function takes a path that cache_path gave. */

#define SNAPSHOT_SUFFIX ".snapshot"
#define LOCK_SUFFIX ".lock"
#define FAILURE_SUFFIX ".failed"

/* Whether a run that finds no fitting snapshot should have one written: not while another process is at it, and after a
 * failure only in its turn. */
bool cache_is_worth_training(const char *path, Error *error);
/* NULL takes the note away. */
void cache_note_failure(const char *path, const char *cause);
void cache_note_use(const char *path);
/* Notes that a run wants the snapshot written, and says whether it is its turn. Turns become rare, as some runs would
 * want that for ever. */
bool cache_take_turn(const char *path);
void cache_reset_turns(const char *path);
/* The descriptor that holds the writer's lock, or -1. */
int cache_lock(const char *path, Error *error);
/* With the lock held: takes away what a new snapshot could not replace. */
void cache_clear_way(const char *path);
