/* What the VM needs to know of a jar before Java can read it. Zip64, comments and a script in front are understood.
 * Any thread may call in. Nothing here collects garbage or runs Java. */
#pragma once
#include "base/error.h"
#include "base/memory.h"

/* What opening a jar reads of it. */
enum { JAR_START, JAR_MANIFEST, JAR_INDEX, JAR_DIRECTORY, JAR_OPENED_PARTS };

typedef struct {
    size_t prefix_size; /* Of what has been put in front of it, as its directory's offsets tell. */
    bool has_prefix;    /* It does not start with an entry. */
    bool is_signed;     /* Has a signature file in META-INF. */
    bool has_versions;  /* Has entries in META-INF/versions. */
    /* The CRC and size of the class file that has the highest CRC, or 0. This is a MinHash: two jars agree on it about
     * as often as a class of one is in the other. So it nearly always outlasts an edit and a rebuild. */
    uint64_t likeness;
    /* META-INF/MANIFEST.MF and META-INF/INDEX.LIST. `items` is NULL for one that it lacks. */
    ByteVec manifest, index;
    Bytes opened_parts[JAR_OPENED_PARTS]; /* They lie in the jar's own bytes. */
} JarSurvey;

/* Appends an entry of at most 16 MB to `out`. A missing one is no error. Case does not count under META-INF/. */
bool jar_read_entry(const char *path, const char *name, ByteVec *out, bool *found, Error *error);
/* Gives `visit` the name of each entry. */
bool jar_visit_names(const char *path, void (*visit)(const char *path, Bytes name, void *context), void *context,
                     Error *error);

/* The rest are for a jar that is in memory. The caller frees the two texts, even after a failure. */
bool jar_survey(Bytes jar, JarSurvey *out, Error *error);
bool jar_read_entry_in(Bytes jar, const char *name, ByteVec *out, bool *found, Error *error);

/* An open jar that is searched often, for the entries whose names end in `suffix`. NULL if it is no whole jar. */
typedef struct JarIndex JarIndex;
JarIndex *jar_index_open(const char *path, const char *suffix);
void jar_index_close(JarIndex *index);
/* Appends the entry to `out`. False if it is missing or damaged. */
bool jar_index_read(const JarIndex *index, const char *name, ByteVec *out);

/* Takes a line and its continuations off `rest`, and appends their text and a zero to `text`. False at the end, and
 * for lines whose last has no line end, which the library drops. */
bool manifest_take_line(Bytes *rest, ByteVec *text);
/* An attribute of the main section, for the caller to free. It may be empty. `key` ends with its colon and space. */
char *manifest_value(Bytes manifest, const char *key);
