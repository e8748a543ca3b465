/* Proofs: the stamps of the files that were found to have the digests that a snapshot expects, so that a start need not
 * read them again. They lie in an extended attribute of the snapshot, whose bytes thus depend on no file's place or
 * time. Losing them costs only time. For one thread, before Java runs or in the writer. */
#pragma once
#include "snapshot/file/file_stamp.h"

/* A slot for the JDK's image is followed by one for each stored entry of the class path. */
enum { PROOF_OF_JDK, PROOF_OF_ENTRIES, PROOF_NONE = -1 };

/* Starts over for the snapshot with this checksum, with the proofs that `descriptor` has. That may be -1. */
void proof_begin(int descriptor, uint64_t checksum);
/* Whether the snapshot itself has not changed since a start found it whole. Until that is so, a start adds the stamp
 * that the file had before it was checked. */
bool proof_find_own(const struct stat *status);
void proof_add_own(FileStamp stamp);
/* The slot whose digest the file is known to have, or PROOF_NONE. */
int proof_find(FileStamp stamp);
void proof_add(size_t slot, FileStamp stamp);
/* Gives the snapshot the proofs that were added, if they save enough and it is ours to change. */
void proof_keep(const char *path, bool is_new);
