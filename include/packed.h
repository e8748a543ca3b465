/* Class files that are known by their deflated bytes. A program's own loader must read and inflate a class before it
 * can adopt the stored one, and unpacking LZ4 from the snapshot takes a fifth of that time. Any thread may call in. */
#pragma once
#include "base/hash.h"
#include "base/memory.h"
#include "content.h"

/* One call of zlib: how much input and how much room for output it had, and how much it read and wrote. */
typedef struct {
    uint32_t given, room, read, written;
} InflateStep;

/* The calls that inflated one stream, and the hash of each piece of input that came after the first. */
typedef struct {
    VEC(InflateStep) steps;
    VEC(ContentHash) pieces;
} InflateCalls;

typedef struct {
    ContentHash input, content; /* Of the first bytes that the inflater was given, and of the class file. */
    uint32_t input_used;
    uint32_t length, packed_length;
    uint16_t step_count, piece_count; /* 0 if the stream is inflated in one go, unseen by the program. */
    InflateStep steps[];              /* The pieces' hashes follow, and then the packed bytes. */
} PackedClass;

static inline ContentHash *packed_pieces(const PackedClass *file) {
    return (ContentHash *)(file->steps + file->step_count);
}
static inline char *packed_bytes(const PackedClass *file) { return (char *)(packed_pieces(file) + file->piece_count); }
static inline size_t packed_size(const PackedClass *file) {
    return (size_t)(packed_bytes(file) - (const char *)file) + file->packed_length;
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

/* Whether this is a training run with room left, and `output` starts as a class file does. Four bytes tell. */
bool packed_wants(Bytes output);
/* Remembers what inflating a stream that began with `input` gave, if that is wanted. */
void packed_note(Bytes input, size_t input_used, Bytes output, const InflateCalls *calls);

/* The snapshot's and this run's, for the caller to free. The world is stopped. */
typedef VEC(const PackedClass *) PackedVec;
PackedVec packed_all(void);
