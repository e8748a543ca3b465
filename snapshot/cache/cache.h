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
