/* What each field of the stored structures is. The writer copies only what is described here, never raw memory, and
 * stops at a structure whose description leaves a byte out. */
#pragma once
#include "snapshot/file/format.h"

typedef struct Visitor Visitor;

/* Describes the structure, or array of them, that fills `size` bytes at `block`. `parent` is what owns it. */
typedef void Describe(Visitor *v, const void *block, size_t size, const void *parent);

/* A block of class space that is copied because its owner is. */
typedef struct {
    const void *start;
    size_t size;
    Part part;
    Describe *describe; /* NULL if it has no links. */
    const void *parent;
} Block;

/* Each function classifies the field at `field`, which lies in the block being described. Any may be NULL. */
struct Visitor {
    /* Bytes that mean the same in every process. */
    void (*plain)(Visitor *v, const void *field, size_t size);
    /* A link that is stored as one to the copy of `block`, or as null if that has no start. */
    void (*owned)(Visitor *v, const void *field, const char *name, Block block);
    /* A link into a block that something else owns. If that is not stored, the write stops with the path. */
    void (*required)(Visitor *v, const void *field, const char *name);
    /* The same, but it becomes null, to be resolved again. */
    void (*optional)(Visitor *v, const void *field);
    /* A 32-bit field that belongs to this process, and is stored as `initial`. */
    void (*transient)(Visitor *v, const void *field, uint32_t initial);
};

Block describe_class(const Class *cls);
