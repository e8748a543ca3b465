/* The plan: where the application loader is expected to search. It has the jars of the module path, and then each entry
 * of the class path, followed by those that its manifest adds. It ends early where the loader's order is not known, as
 * after a jar index.
 *
 * The plan is made before Java runs, and is a forecast: opening.h confirms each entry before any class relies on it. */
#pragma once
#include "snapshot/file/file_stamp.h"
#include "snapshot/file/format.h"
#include "source.h"

/* A jar as it was at the start. The entries that lead to one file share this. */
typedef struct {
    FileStamp stamp;
    uint64_t digest;
    JarSurvey survey; /* Its `opened_parts` are copies, of what lay at these offsets. */
    size_t part_offsets[JAR_OPENED_PARTS];
    bool is_plain; /* The snapshot says so of a jar with this digest. */
} PlannedJar;

typedef struct {
    char *path; /* As the loader will spell it. A folder's ends in a slash. */
    uint64_t path_hash;
    EntryKind kind;
    const PlannedJar *jar; /* NULL unless it could be read as one. */
    const char *link;      /* Its URL in the manifest of the entry `parent`; NULL for an element of the class path. */
    int parent;
    bool is_plain; /* The library is sure to make of it what the plan says, if the file is still the same. */
} ClassPathEntry;
typedef VEC(ClassPathEntry) ClassPath;

/* Both are for before the program runs. The first gives the entries of the snapshot that is in place, and the second
 * plans on until there are `limit` entries, or no more. */
void class_path_expect(const EntryIdentity *stored, size_t count);
void class_path_extend(size_t limit);
const ClassPath *class_path_plan(void);

/* `indexes` has the place in the plan of each entry of the snapshot, or -1. It is kept. */
void class_path_set_places(const int *indexes);
/* The place in the plan of the entry that gave a class, stored or not; or -1 if it is from no such entry. */
int class_path_index_of(const Class *cls);

/* The module that has this location, or -1. */
int class_path_find_module(const char *url);
/* Whether the library gives the kernel these very bytes for the text that they are in modified UTF-8. */
bool class_path_is_native(const char *text);
