/* Whether the JDK's image still has the bytes that gave the stored classes. Its version cannot tell: jlink makes images
 * that differ only in an application's classes. */
#pragma once
#include "snapshot/file/file_stamp.h"
#include "snapshot/file/format.h"

const char *jdk_image_path(void);
/* Of the image as it was at the first call, which must come before the program runs. */
FileStamp jdk_image_stamp(void);

typedef VEC(FileExtent) FileExtents;
/* Where `classes` lie in the image, for the caller to free, and the digest of those bytes. */
FileExtents jdk_image_extents(const ClassVec *classes, uint64_t *digest);

/* For a snapshot that is in place. */
bool jdk_image_check(const SnapshotRoots *roots, Error *error);
