/* The class path as the application loader will search it: each entry followed by the jars that its manifest adds. */
#pragma once
#include "snapshot/format.h"
#include <sys/stat.h>

typedef struct {
    SourceLocation location;
    char *path; /* As the loader's URL has it. */
    EntryIdentity identity;
    bool is_signed;
    dev_t device;
    ino_t inode;
} ClassPathEntry;
typedef VEC(ClassPathEntry) ClassPath;

/* Reads today's class path, but stops after `limit` entries. The result is never freed. */
ClassPath class_path_scan(size_t limit);
/* The same before the program runs, which reads again only to get further than an earlier call did. With a limit of 0
 * it may be called at any time. */
ClassPath class_path_at_start(size_t limit);
/* The index of the entry that a loader's code source URL names, or -1. */
int class_path_find_url(const ClassPath *path, const char *url);
