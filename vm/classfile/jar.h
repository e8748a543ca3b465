/* What the VM needs to know of a jar before Java can read it. Zip64, comments and a script in front are understood.
 * Any thread may call in. Nothing here collects garbage or runs Java. */
#pragma once
#include "base/error.h"
#include "base/memory.h"

typedef struct {
    uint64_t hash[2]; /* XXH3 of the central directory, which has each entry's name, size and CRC. */
    bool is_signed;   /* Has a signature file in META-INF. */
    bool has_index;   /* Has META-INF/INDEX.LIST. */
    bool has_prefix;  /* Something has been put in front of it. */
} JarIdentity;

/* Appends an entry of at most 16 MB to `out`. A missing one is no error. Case does not count under META-INF/. */
bool jar_read_entry(const char *path, const char *name, ByteVec *out, bool *found, Error *error);
/* Gives `visit` the name of each entry. */
bool jar_visit_names(const char *path, void (*visit)(const char *path, Bytes name, void *context), void *context,
                     Error *error);

/* For a jar that is in memory. */
bool jar_identity_in(Bytes jar, JarIdentity *out, Error *error);
bool jar_read_entry_in(Bytes jar, const char *name, ByteVec *out, bool *found, Error *error);
