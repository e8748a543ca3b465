/* Where the application loader will search: the jars of the module path, and then each entry of the class path,
 * followed by the jars that its manifest adds. The list ends early where the loader's order is not sure, as after a jar
 * index. */
#pragma once
#include "snapshot/format.h"
#include "vm/classes/source.h"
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

/* Reads today's entries, but stops after `limit`. The result is never freed. */
ClassPath class_path_scan(size_t limit);
/* The same before the program runs, which reads again only to get further than an earlier call did. With a limit of 0
 * it may be called at any time. */
ClassPath class_path_at_start(size_t limit);
/* The index of the entry that a code source URL names on the module path or the class path, as `kind` says; or -1. */
int class_path_find_url(const ClassPath *path, const char *url, SourceKind kind);
