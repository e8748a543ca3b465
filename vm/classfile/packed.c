#include "packed.h"
#include "base/lock.h"
#include "options.h"
#include "vm/classfile/parser.h"
#include <lz4.h>
#include <sys/mman.h>

enum { MOST_RESIDENT = SPACE_MB / 2, MOST_NOTED = 128 * SPACE_MB };

static PackedTable stored;
static size_t bytes_resident;

static MUTEX(RANK_INNERMOST) noted_lock;
static PackedVec noted;
static size_t bytes_noted;

void packed_adopt(const PackedTable *table) { stored = *table; }

bool packed_has_any(void) { return stored.by_input.offset; }

const PackedClass *packed_find(Bytes input, uint32_t first_room) {
    if (!packed_has_any()) return NULL;
    const ContentHash key = content_hash_of(input, first_room);
    FOR_HASHED(link, GET(stored.by_input), key.words[0]) {
        const PackedClass *file = space_at(link);
        if (content_equals(&file->input, &key)) return file;
    }
    return NULL;
}

/* Each record is read once, so it need not stay in the process's resident set. */
static void release_pages(size_t newly_read) {
    if (__atomic_add_fetch(&bytes_resident, newly_read, __ATOMIC_RELAXED) < MOST_RESIDENT) return;
    __atomic_store_n(&bytes_resident, 0, __ATOMIC_RELAXED);
    const uint32_t start = ALIGN_UP(stored.start, PAGE_BYTES), end = stored.end / PAGE_BYTES * PAGE_BYTES;
    if (start < end) madvise(space_at(start), end - start, MADV_DONTNEED);
}

/* If the snapshot had to be copied rather than mapped, released pages come back as zeros. The hash tells. */
bool packed_unpack(const PackedClass *file, uint8_t *class_file, size_t length) {
    const int unpacked =
        LZ4_decompress_safe(packed_bytes(file), (char *)class_file, (int)file->packed_length, (int)length);
    const ContentHash content = content_hash_of((Bytes){class_file, length}, 0);
    const bool is_whole = unpacked >= 0 && content_equals(&content, &file->content);
    release_pages(packed_size(file));
    return is_whole;
}

bool packed_wants(Bytes output) {
    return vm_options.is_training && __atomic_load_n(&bytes_noted, __ATOMIC_RELAXED) < MOST_NOTED &&
           output.length >= sizeof CLASS_FILE_MAGIC && read_be32(output.data) == CLASS_FILE_MAGIC;
}

void packed_note(Bytes input, size_t input_used, Bytes output, const InflateCalls *calls) {
    if (!packed_wants(output)) return;
    const int room = LZ4_compressBound((int)output.length);
    const size_t steps_size = calls->steps.count * sizeof(InflateStep),
                 pieces_size = calls->pieces.count * sizeof(ContentHash);
    PackedClass *file = memory_resize(NULL, sizeof *file + steps_size + pieces_size + (size_t)room);
    *file = (PackedClass){.input = content_hash_of(input, steps_size ? calls->steps.items->room : 0),
                          .content = content_hash_of(output, 0),
                          .input_used = (uint32_t)input_used,
                          .length = (uint32_t)output.length,
                          .step_count = (uint16_t)calls->steps.count,
                          .piece_count = (uint16_t)calls->pieces.count};
    if (steps_size) memcpy(file->steps, calls->steps.items, steps_size);
    if (pieces_size) memcpy(packed_pieces(file), calls->pieces.items, pieces_size);
    file->packed_length =
        (uint32_t)LZ4_compress_default((const char *)output.data, packed_bytes(file), (int)output.length, room);
    file = memory_resize(file, packed_size(file));
    mutex_lock(&noted_lock);
    VEC_PUSH(&noted, file);
    __atomic_add_fetch(&bytes_noted, packed_size(file), __ATOMIC_RELAXED);
    mutex_unlock(&noted_lock);
}

PackedVec packed_all(void) {
    PackedVec all = {0};
    for (size_t i = 0; i < noted.count; i++) VEC_PUSH(&all, noted.items[i]);
    for (uint32_t index = 0, link; (link = hash_next(GET(stored.by_input), &index));) VEC_PUSH(&all, space_at(link));
    return all;
}
