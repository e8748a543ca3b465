/* Writing the table of vm/classfile/packed.h. */
#pragma once
#include "snapshot/choose.h"
#include "snapshot/image.h"

typedef struct {
    PackedVec files;
    Room records, slots;
} ClassFiles;

/* Makes room for the files of those `classes` that a loader will read from a jar. The result owns `files.items`. */
ClassFiles class_files_reserve(Image *image, const ClassVec *classes);
PackedTable class_files_fill(const Image *image, const ClassFiles *class_files);
