/* Reading and writing archives, through libarchive. A failure to write stops the tool. */
#pragma once
#include "base/memory.h"
#include <archive.h>
#include <archive_entry.h>

/* `set_format` is one of libarchive's archive_write_set_format functions. */
struct archive *archive_create(const char *path, int (*set_format)(struct archive *));
/* Every entry belongs to root and has the same time. `mode` has the type too, and a link's content is its target. */
void archive_add(struct archive *archive, const char *name, mode_t mode, Bytes content);
void archive_add_file(struct archive *archive, const char *name, mode_t mode, const char *path);
void archive_finish(struct archive *archive);

typedef struct {
    void (*visit)(Bytes class_file, void *context);
    void *context;
} ClassVisitor;
/* Visits all the class files below `folder`: loose ones, and those in jars and in jars within them. */
void archive_visit_classes(const char *folder, ClassVisitor visitor);
