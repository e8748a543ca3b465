/* The input is changes to a valid header, and then the images; an odd first byte says that they are compressed. The
 * checksum is made right, as are the magic, the build id and the length. What the images hold is trusted, as an
 * executable is, and so is not followed. */
#include "snapshot/file/file.h"
#include "snapshot/file/identity.h"
#include "test/fuzz/fuzz.h"
#include <sys/mman.h>
#include <unistd.h>

enum { CHANGES_SIZE = 512 };
_Static_assert(sizeof(SnapshotHeader) <= CHANGES_SIZE, "every field can change");

static void touch(const void *table, size_t size) {
    if (size) (void)((const volatile char *)table)[0], (void)((const volatile char *)table)[size - 1];
}

static void map(const HeaderPage *page, Bytes images) {
    const int file = memfd_create("snapshot", 0);
    if (write(file, page, sizeof *page) < 0 || write(file, images.data, images.length) < 0) fatal("cannot write");
    char *path = memory_format("/proc/self/fd/%d", file);
    SnapshotHeader header;
    Error error;
    if (snapshot_file_map(path, CHECK_FILE, &header, &error)) {
        const SnapshotRoots *roots = &header.roots;
        touch(GET(roots->symbols), sizeof(HashTable));
        touch(GET(roots->code_ranges), roots->code_range_count * sizeof(CodeRange));
        touch(GET(roots->class_path), roots->class_path_count * sizeof(EntryIdentity));
        touch(GET(roots->jdk_extents), roots->jdk_extent_count * sizeof(FileExtent));
        touch(space_at(SPACE_STORED_CODE), header.images[IMAGE_CODE].size);
    }
    free(path);
    close(file);
}

static SnapshotHeader valid_header(bool is_compressed, size_t stored_size) {
    SnapshotHeader header = {.is_compressed = is_compressed, .images = {{SNAPSHOT_PAGE, (uint32_t)stored_size}}};
    SnapshotRoots *roots = &header.roots;
    roots->symbols.offset = roots->code_ranges.offset = SPACE_CLASSES;
    roots->class_path.offset = roots->jdk_extents.offset = SPACE_CLASSES;
    for (size_t i = 0; i < COUNT_OF(roots->tables); i++) roots->tables[i].offset = SPACE_CLASSES;
    for (size_t i = 0; i < COUNT_OF(roots->segments); i++) roots->segments[i].offset = SPACE_CLASSES;
    return header;
}

void fuzz_one(Bytes input) {
    if (input.length < CHANGES_SIZE) return;
    const Bytes images = {input.data + CHANGES_SIZE, input.length - CHANGES_SIZE};
    HeaderPage page = {.bytes = {0}};
    SnapshotHeader *header = &page.header;
    *header = valid_header(input.data[0] & 1, images.length);
    for (size_t i = 0; i < sizeof *header; i++) page.bytes[i] ^= input.data[i];
    memcpy(header->magic, SNAPSHOT_MAGIC, sizeof header->magic);
    header->identity = identity_of_build();
    const uint32_t split = header->images[IMAGE_CLASSES].stored_size;
    if (split <= images.length) {
        header->images[IMAGE_CODE].stored_size = (uint32_t)(images.length - split);
        header->checksum = snapshot_file_checksum(&page, (const uint8_t *[]){images.data, images.data + split});
    }
    map(&page, images);
}
