/* Writing the table of include/packed.h. */
#pragma once
#include "snapshot/write/choose.h"
#include "snapshot/write/image.h"

typedef struct {
    PackedVec files;
    Room records, slots;
} ClassFiles;

/* Makes room for the files of those `classes` that a loader will read from a jar. The result owns `files.items`. */
ClassFiles class_files_reserve(Image *image, const ClassVec *classes);
PackedTable class_files_fill(const Image *image, const ClassFiles *class_files);
