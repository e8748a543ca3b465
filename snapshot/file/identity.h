/* Telling whether a snapshot was made for this VM, this JDK and these options. Identity is content: no path or file
 * time counts. */
#pragma once
#include "snapshot/file/file_stamp.h"
#include "snapshot/file/format.h"

/* Only `vm_build`. */
RunIdentity identity_of_build(void);
RunIdentity identity_of_run(bool base_only);
/* Whether any of them would be refused without --enable-preview. */
bool identity_needs_preview(const ClassVec *classes);

bool identity_check_build(const RunIdentity *stored, Error *error);
/* Fails with the first difference in JDK or options. */
bool identity_check_run(const SnapshotHeader *header, Error *error);

/* Whether the JDK's image still has the bytes that gave the stored classes. Its version cannot tell: jlink makes images
 * that differ only in an application's classes. */

const char *jdk_image_path(void);
/* Of the image as it was at the first call, which must come before the program runs. */
FileStamp jdk_image_stamp(void);

typedef VEC(FileExtent) FileExtents;
/* Where `classes` lie in the image, for the caller to free, and the digest of those bytes. */
FileExtents jdk_image_extents(const ClassVec *classes, uint64_t *digest);

/* For a snapshot that is in place. */
bool jdk_image_check(const SnapshotRoots *roots, Error *error);
