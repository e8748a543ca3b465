/* The two ways to know a file: a digest of its bytes, and a stamp, which is far cheaper and shows that it is still the
 * same file with the same bytes. Any thread may call in. */
#pragma once
#include "base/memory.h"
#include <sys/stat.h>

/* The kernel's file times follow its tick, and so lag its clock by less than this. */
enum { FILE_TICK_MILLIS = 20 };

typedef struct {
    uint64_t hash; /* Of inode, size, and the times of modification and change. 0 for no file. */
    uint64_t size;
    /* Whether any later change must give the file another time. Only then does the stamp prove
     * anything to a later run. */
    bool is_settled;
} FileStamp;

FileStamp file_stamp_of(const struct stat *status);
FileStamp file_stamp_of_descriptor(int descriptor);

/* Both carry `digest` on over more bytes, and agree. The second is false if the file does not have them all. */
uint64_t digest_add_bytes(uint64_t digest, Bytes bytes);
bool digest_add_file(uint64_t *digest, int descriptor, uint64_t offset, uint64_t length);
