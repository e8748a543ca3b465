/* What the cache remembers of a program's runs. Runs update it with no lock, so that none can hold up another: it
 * guides, and proves nothing. Each function takes the path of the program's snapshot, or of a file beside that. */
#pragma once
#include "base/memory.h"
#include "snapshot/cache/cache.h"

typedef struct {
    uint64_t build;        /* Of Thaw and the JDK. Another starts afresh. */
    uint64_t rebuilt_jars; /* Their digest in the last run (stale.h). */
    uint32_t runs;
    uint32_t runs_since_rebuild;
    uint32_t hits;                  /* Runs that started from its own snapshot or a shared one. */
    uint32_t repeats;               /* Runs that missed much of what had been asked for before. */
    char snapshot[CACHE_NAME_SIZE]; /* The name of the one that the last run used, or empty. */
    bool seeks_lender;              /* The next run should look for a better one. */
    char folder[160];               /* Where the first run was. */
    char miss[400];                 /* Why the last run had less than it needed, or empty. */
} History;

/* A class that a run has missed. All but the lowest bit identify it. */
typedef uint32_t Mark;
enum { MARK_ASKED_FOR = 1 }; /* A write has had the chance to store it. */
typedef VEC(Mark) Marks;

/* Both give zeros if there is none. The second does too if it stems from another build. */
History history_read(const char *path);
History history_of_run(const char *path);
void history_write(const char *path, const History *history);

/* These follow the History in its file, in order. */
Marks history_read_marks(const char *path);
void history_write_marks(const char *path, const Marks *marks);
