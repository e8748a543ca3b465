/* Class files that are known by their deflated bytes. A program's own loader must read and inflate a class before it
 * can adopt the stored one, and unpacking LZ4 from the snapshot takes a fifth of that time. Any thread may call in. */
#pragma once
#include "base/hash.h"
#include "content.h"

typedef struct {
    ContentHash input, content; /* Of the bytes that the inflater was given, and of the class file. */
    uint32_t input_used;
    uint32_t length, packed_length;
    uint8_t packed[];
} PackedClass;

static inline size_t packed_size(const PackedClass *file) { return sizeof *file + file->packed_length; }

/* A snapshot's. Its records lie together, from `start` to `end`. */
typedef struct {
    HashLink by_input; /* By the first word of `input`. Null if there is no record. */
    uint32_t start, end;
} PackedTable;
void packed_adopt(const PackedTable *table);

/* NULL if the snapshot has nothing for this input. */
const PackedClass *packed_find(Bytes input);
/* False if the bytes cannot be had after all. */
bool packed_unpack(const PackedClass *file, uint8_t *class_file, size_t length);

/* In a training run, remembers what inflating `input` gave, if that is a class file. */
void packed_note(Bytes input, size_t input_used, Bytes output);

/* The snapshot's and this run's, for the caller to free. The world is stopped. */
typedef VEC(const PackedClass *) PackedVec;
PackedVec packed_all(void);
