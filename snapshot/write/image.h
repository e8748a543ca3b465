/* Laying out the class image afresh. First say what it holds, then fix its layout, then copy. */
#pragma once
#include "base/memory.h"
#include "snapshot/write/describe.h"

typedef struct Image Image;

Image *image_new(void);
void image_free(Image *image);

/* Adds a class and all that it owns. */
void image_add_class(Image *image, const Class *cls);

/* Room in a part, for something that the writer makes itself. */
typedef struct {
    Part part;
    uint32_t start;
} Room;
Room image_reserve(Image *image, Part part, size_t size);

/* The symbols added so far. */
const Symbol *const *image_symbols(const Image *image, size_t *count);

/* Fixes the layout, and copies what was added. Fails if a required link leaves the image, or a field is not described.
 */
bool image_fill(Image *image, Error *error);

/* The rest work once the image is filled. Offsets are those that the restored VM will see. */
uint32_t image_room_offset(const Image *image, Room room);
/* 0 for a byte that is not stored. */
uint32_t image_forward(const Image *image, uint32_t offset);
void *image_at(const Image *image, uint32_t offset);
Bytes image_bytes(const Image *image); /* A whole number of pages. */
uint32_t image_part_size(const Image *image, Part part);

/* Room for a hash table of `count` values; and, once the image is filled, that table, empty, with `link` set to it. */
Room image_reserve_table(Image *image, size_t count);
HashTable *image_start_table(const Image *image, Room room, size_t count, HashLink *link);
