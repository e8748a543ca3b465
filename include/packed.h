/* Class files that are known by their deflated bytes. A program's own loader must read and inflate a class before it
 * can adopt the stored one, and unpacking LZ4 from the snapshot takes a fifth of that time. Any thread may call in. */
#pragma once
#include "base/hash.h"
#include "content.h"

/* One call of zlib: the room that it had for output, and how much it read and wrote. */
typedef struct {
    uint32_t room, read, written;
} InflateStep;

typedef struct {
    ContentHash input, content; /* Of the bytes that the inflater was given, and of the class file. */
    uint32_t input_used;
    uint32_t length, packed_length;
    uint32_t step_count; /* 0 unless the program can watch its Inflater. */
    InflateStep steps[]; /* The packed bytes follow. */
} PackedClass;

static inline size_t packed_size(const PackedClass *file) {
    return sizeof *file + file->step_count * sizeof *file->steps + file->packed_length;
}

/* A snapshot's. Its records lie together, from `start` to `end`. */
typedef struct {
    HashLink by_input; /* By the first word of `input`. Null if there is no record. */
    uint32_t start, end;
} PackedTable;
void packed_adopt(const PackedTable *table);

/* NULL if the snapshot has nothing for this input. `first_room` is that of the first step, or 0 for a record with none.
 */
const PackedClass *packed_find(Bytes input, uint32_t first_room);
bool packed_has_any(void);
/* False if the bytes cannot be had after all. */
bool packed_unpack(const PackedClass *file, uint8_t *class_file, size_t length);

/* In a training run, remembers what inflating `input` gave, if that is a class file. */
void packed_note(Bytes input, size_t input_used, Bytes output, const InflateStep *steps, uint32_t step_count);

/* The snapshot's and this run's, for the caller to free. The world is stopped. */
typedef VEC(const PackedClass *) PackedVec;
PackedVec packed_all(void);
