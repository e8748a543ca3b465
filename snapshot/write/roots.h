/* The structures that the writer makes rather than copies, by which a restored VM finds the rest. */
#pragma once
#include "snapshot/file/identity.h"
#include "snapshot/write/choose.h"
#include "snapshot/write/image.h"

typedef struct {
    Room symbols, class_path, tables[LOADER_NONE + 1], segments[BUILTIN_LOADER_COUNT];
    Room jdk_extents;
    FileExtents extents;
} RootRooms;

/* Call once `classes` are in the image, and `roots` has its count of class path entries. */
RootRooms roots_reserve(Image *image, const ClassVec *classes, SnapshotRoots *roots);
/* Call once the image is filled. The caller then frees `rooms->extents.items`. */
void roots_fill(const Image *image, const RootRooms *rooms, const ClassVec *classes, SnapshotRoots *roots);

/* For the table of packed.h. */
typedef struct {
    PackedVec files;
    Room records, slots;
} ClassFiles;

/* Makes room for the files of those `classes` that a loader will read from a jar. The result owns `files.items`. */
ClassFiles class_files_reserve(Image *image, const ClassVec *classes);
PackedTable class_files_fill(const Image *image, const ClassFiles *class_files);
