#include "snapshot/write/image.h"
#include "snapshot/file/format.h"

/* Every block starts on a word, so one table entry for each word can forward any address inside any block. An entry is
 * the part, plus one, above the word's index in that part. */
enum { WORD = 4, PART_SHIFT = 28, CHUNK_SIZE = SPACE_MB, CHUNK_COUNT = (SPACE_CARDS - SPACE_LOADERS) / CHUNK_SIZE };

typedef struct {
    Block block;
    size_t owner;     /* For messages: the index of the block that owns it, and the link there. */
    const char *link; /* NULL for a class, which has no owner. */
} Placed;

struct Image {
    uint32_t *chunks[CHUNK_COUNT]; /* The table, made where it is needed, as a limit on memory counts all of it. */
    VEC(Placed) blocks;
    VEC(const Symbol *) symbols;
    size_t sizes[PART_COUNT];
    uint32_t bases[PART_COUNT];
    uint8_t *bytes;
    size_t length;
};

typedef struct {
    Visitor visitor;
    Image *image;
    size_t index;       /* Of the block being described. */
    const Block *block; /* While copying. */
    uint8_t *copy;
    size_t described;
    Error *error;
    bool failed;
} Pass;

Image *image_new(void) { return memory_allocate(sizeof(Image)); }

void image_free(Image *image) {
    for (size_t i = 0; i < CHUNK_COUNT; i++) free(image->chunks[i]);
    free(image->blocks.items);
    free(image->symbols.items);
    free(image->bytes);
    free(image);
}

static uint32_t word_at(const Image *image, uint32_t offset) {
    const uint32_t *chunk = image->chunks[(offset - SPACE_LOADERS) / CHUNK_SIZE];
    return chunk ? chunk[offset % CHUNK_SIZE / WORD] : 0;
}

static void set_word(Image *image, uint32_t offset, uint32_t word) {
    uint32_t **chunk = &image->chunks[(offset - SPACE_LOADERS) / CHUNK_SIZE];
    if (!*chunk) *chunk = memory_allocate(CHUNK_SIZE);
    (*chunk)[offset % CHUNK_SIZE / WORD] = word;
}

Room image_reserve(Image *image, Part part, size_t size) {
    const size_t start = ALIGN_UP(image->sizes[part], part == PART_STATE || part == PART_INDEXES ? 8 : WORD);
    image->sizes[part] = start + size;
    return (Room){part, (uint32_t)start};
}

/* With room to spare, so that a search for what is not there ends soon, and a run can add some values in place. */
static size_t table_room(size_t count) { return count + count / 4 + 32; }

Room image_reserve_table(Image *image, size_t count) {
    return image_reserve(image, PART_INDEXES, hash_size_for(table_room(count)));
}

HashTable *image_start_table(const Image *image, Room room, size_t count, HashLink *link) {
    link->offset = image_room_offset(image, room);
    return hash_format(image_at(image, link->offset), table_room(count));
}

static void add_block(Pass *pass, const char *link, Block block) {
    Image *image = pass->image;
    if (!block.start || !block.size || word_at(image, space_offset(block.start))) return;
    const Room room = image_reserve(image, block.part, block.size);
    for (uint32_t i = 0; i < ALIGN_UP(block.size, WORD) / WORD; i++)
        set_word(image, space_offset(block.start) + i * WORD,
                 (block.part + 1U) << PART_SHIFT | (room.start / WORD + i));
    if (block.part == PART_STATE) return;
    VEC_PUSH(&image->blocks, (Placed){block, pass->index, link});
    if (block.part == PART_NAMES || block.part == PART_SYMBOLS) VEC_PUSH(&image->symbols, block.start);
    Pass inner = {.visitor = pass->visitor, .image = image, .index = image->blocks.count - 1};
    if (block.describe) block.describe(&inner.visitor, block.start, block.size, block.parent);
}

static void add_owned(Visitor *v, __attribute__((unused)) const void *field, const char *name, Block block) {
    add_block((Pass *)v, name, block);
}

void image_add_class(Image *image, const Class *cls) {
    Pass pass = {.visitor = {.owned = add_owned}, .image = image};
    add_block(&pass, NULL, describe_class(cls));
}

const Symbol *const *image_symbols(const Image *image, size_t *count) {
    *count = image->symbols.count;
    return image->symbols.items;
}

uint32_t image_room_offset(const Image *image, Room room) { return image->bases[room.part] + room.start; }

uint32_t image_forward(const Image *image, uint32_t offset) {
    if (offset < SPACE_LOADERS || offset >= SPACE_CARDS) return 0;
    if (offset < SPACE_STATE) return offset; /* The built-in loaders are always there. */
    const uint32_t word = word_at(image, offset);
    if (!word) return 0;
    return image_room_offset(image, (Room){(word >> PART_SHIFT) - 1, word % (1U << PART_SHIFT) * WORD + offset % WORD});
}

void *image_at(const Image *image, uint32_t offset) { return image->bytes + (offset - SPACE_CLASSES); }
Bytes image_bytes(const Image *image) { return (Bytes){image->bytes, image->length}; }
uint32_t image_part_size(const Image *image, Part part) { return (uint32_t)image->sizes[part]; }

static void put(Visitor *v, const void *field, const void *value, size_t size) {
    Pass *pass = (Pass *)v;
    memcpy(pass->copy + ((const char *)field - (const char *)pass->block->start), value, size);
    pass->described += size;
}

static uint32_t put_link(Visitor *v, const void *field, uint32_t target) {
    const uint32_t forwarded = image_forward(((Pass *)v)->image, target);
    put(v, field, &forwarded, sizeof forwarded);
    return forwarded;
}

static void copy_plain(Visitor *v, const void *field, size_t size) { put(v, field, field, size); }
static void copy_owned(Visitor *v, const void *field, __attribute__((unused)) const char *name, Block block) {
    put_link(v, field, block.size ? space_offset(block.start) : 0);
}
static void copy_optional(Visitor *v, const void *field) { put_link(v, field, *(const uint32_t *)field); }
static void copy_transient(Visitor *v, const void *field, uint32_t initial) { put(v, field, &initial, sizeof initial); }

/* Puts the class, and each link from there to the block, before the message. */
static bool wrap_path(const Image *image, size_t index, Error *error) {
    const Placed *placed = &image->blocks.items[index];
    for (; placed->link; placed = &image->blocks.items[placed->owner]) error_wrap(error, "%s", placed->link);
    return error_wrap(error, "class %s", class_name(placed->block.start));
}

static void copy_required(Visitor *v, const void *field, const char *name) {
    Pass *pass = (Pass *)v;
    const uint32_t target = *(const uint32_t *)field;
    if (put_link(v, field, target) || !target || pass->failed) return;
    pass->failed = true;
    error_set(pass->error, ERR_SNAPSHOT, "%s: this link leaves the image", name);
}

static bool copy_block(Image *image, const Block *block, Error *error) {
    /* Every field that refers to the heap lies in this area, whatever its description claims. */
    if (space_offset(block->start) < SPACE_CLASSES)
        return error_set(error, ERR_SNAPSHOT, "this may refer to the heap, and would be stored without being nulled");
    Pass pass = {
        .visitor = {copy_plain, copy_owned, copy_required, copy_optional, copy_transient},
        .image = image,
        .block = block,
        .copy = image_at(image, image_forward(image, space_offset(block->start))),
        .error = error,
    };
    if (block->describe)
        block->describe(&pass.visitor, block->start, block->size, block->parent);
    else
        copy_plain(&pass.visitor, block->start, block->size);
    if (pass.described == block->size) return !pass.failed;
    return error_set(error, ERR_SNAPSHOT, "%zu of its %zu bytes are described", pass.described, block->size);
}

bool image_fill(Image *image, Error *error) {
    for (Part part = 0; part < PART_STATE; part++) {
        image->bases[part] = (uint32_t)(SPACE_CLASSES + image->length);
        image->length += ALIGN_UP(image->sizes[part], 64);
    }
    image->bases[PART_STATE] = SPACE_STATE;
    image->length = ALIGN_UP(image->length, SNAPSHOT_PAGE);
    if (image->length > image_limit(IMAGE_CLASSES) / 2)
        return error_set(error, ERR_SNAPSHOT, "its classes would take over half of class space");
    image->bytes = memory_allocate(image->length);
    for (size_t i = 0; i < image->blocks.count; i++)
        if (!copy_block(image, &image->blocks.items[i].block, error)) return wrap_path(image, i, error);
    return true;
}
