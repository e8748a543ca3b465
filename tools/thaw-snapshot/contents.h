/* What a snapshot holds, read from its mapped images. One snapshot is mapped at a time. */
#pragma once
#include "snapshot/file/format.h"
#include <jansson.h>

typedef struct {
    const Class *cls;
    const char *loader;
    uint32_t compiled_count, code_size;
} StoredClass;

typedef struct {
    SnapshotHeader header;
    VEC(StoredClass) classes; /* By name, without arrays and primitives. */
} Contents;

/* Stops unless the file is a whole snapshot from this build. */
Contents contents_map(const char *path);

/* A row of the `classes` command. */
json_t *contents_describe_class(const StoredClass *stored);
/* What the run that wrote it had, as an object. */
json_t *contents_describe_origin(const Contents *contents);
/* A row for each entry of the class path. */
json_t *contents_describe_class_path(const Contents *contents);

/* With dots. */
json_t *json_name(const Symbol *name);
