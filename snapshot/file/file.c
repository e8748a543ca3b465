#include "snapshot/file/file.h"
#include "base/mapped_file.h"
#include "snapshot/file/checksum.h"
#include "snapshot/file/destination.h"
#include "snapshot/file/identity.h"
#include "snapshot/file/proof.h"
#include <errno.h>
#include <lz4hc.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

uint64_t snapshot_file_checksum(const HeaderPage *page, const uint8_t *const stored[IMAGE_COUNT]) {
    const size_t start = offsetof(SnapshotHeader, checksum) + sizeof page->header.checksum;
    uint64_t sum = checksum_add((Bytes){page->bytes + start, sizeof *page - start}, 0);
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++)
        sum = checksum_add((Bytes){stored[kind], page->header.images[kind].stored_size}, sum);
    return sum;
}

static uint8_t *compress(const uint8_t *image, ImageExtent *extent) {
    const int capacity = LZ4_compressBound((int)extent->size);
    uint8_t *packed = memory_allocate((size_t)capacity);
    extent->stored_size = (uint32_t)LZ4_compress_HC((const char *)image, (char *)packed, (int)extent->size, capacity,
                                                    LZ4HC_CLEVEL_DEFAULT);
    return packed;
}

bool snapshot_file_save(const char *path, SnapshotHeader *header, const uint8_t *const images[IMAGE_COUNT],
                        Error *error) {
    memcpy(header->magic, SNAPSHOT_MAGIC, sizeof header->magic);
    const uint8_t *stored[IMAGE_COUNT];
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++) {
        header->images[kind].stored_size = header->images[kind].size;
        stored[kind] = header->is_compressed ? compress(images[kind], &header->images[kind]) : images[kind];
    }
    HeaderPage page = {.bytes = {0}};
    page.header = *header;
    header->checksum = page.header.checksum = snapshot_file_checksum(&page, stored);
    const Bytes parts[] = {{page.bytes, sizeof page},
                           {stored[IMAGE_CLASSES], header->images[IMAGE_CLASSES].stored_size},
                           {stored[IMAGE_CODE], header->images[IMAGE_CODE].stored_size}};
    const mode_t mode = header->is_private ? S_IRUSR : S_IRUSR | S_IRGRP | S_IROTH;
    const bool written = destination_replace(path, mode, parts, COUNT_OF(parts), error);
    for (ImageKind kind = 0; header->is_compressed && kind < IMAGE_COUNT; kind++) free((void *)stored[kind]);
    return written;
}

static bool damaged(Error *error, const char *how) { return error_set(error, ERR_SNAPSHOT, "it is damaged: %s", how); }

static bool is_inside(const SnapshotHeader *header, uint32_t offset, uint64_t size) {
    return offset >= SPACE_CLASSES && !(offset % sizeof(uint32_t)) &&
           offset - SPACE_CLASSES + size <= header->images[IMAGE_CLASSES].size;
}

static bool are_roots_inside(const SnapshotHeader *header) {
    const SnapshotRoots *roots = &header->roots;
    bool inside = is_inside(header, roots->symbols.offset, sizeof(HashTable)) &&
                  is_inside(header, roots->code_ranges.offset, roots->code_range_count * sizeof(CodeRange)) &&
                  is_inside(header, roots->class_path.offset, roots->class_path_count * sizeof(EntryIdentity)) &&
                  is_inside(header, roots->jdk_extents.offset, roots->jdk_extent_count * sizeof(FileExtent));
    inside &=
        !roots->class_files.by_input.offset || is_inside(header, roots->class_files.by_input.offset, sizeof(HashTable));
    for (BuiltinLoader which = 0; which <= LOADER_NONE; which++)
        inside &= is_inside(header, roots->tables[which].offset, sizeof(HashTable));
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        inside &= is_inside(header, roots->segments[which].offset, sizeof(Segment));
    return inside && roots->state_size <= SPACE_CLASSES - SPACE_STATE;
}

static bool read_header(int file, const struct stat *status, HeaderPage *page, Error *error) {
    const ssize_t length = S_ISREG(status->st_mode) ? pread(file, page, sizeof *page, 0) : 0;
    if (length < (ssize_t)sizeof page->header.magic ||
        memcmp(page->header.magic, SNAPSHOT_MAGIC, sizeof page->header.magic) != 0)
        return error_set(error, ERR_SNAPSHOT, "it is not a snapshot");
    if (length != sizeof *page) return damaged(error, "it ends in its header");
    if (!identity_check_build(&page->header.identity, error)) return false;
    uint64_t size = sizeof *page;
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++) {
        const ImageExtent *extent = &page->header.images[kind];
        if (extent->size > image_limit(kind) || extent->size % SNAPSHOT_PAGE ||
            extent->stored_size > LZ4_COMPRESSBOUND(extent->size) ||
            (!page->header.is_compressed && extent->stored_size != extent->size))
            return damaged(error, "its header is wrong");
        size += extent->stored_size;
    }
    if (!are_roots_inside(&page->header)) return damaged(error, "its header is wrong");
    return size == (uint64_t)status->st_size || damaged(error, "its length is wrong");
}

static int protection_of(ImageKind kind) { return PROT_READ | (kind == IMAGE_CODE ? PROT_EXEC : PROT_WRITE); }

static bool map_fresh(ImageKind kind, size_t size, int protection) {
    return mmap(space_base + image_base(kind), size, protection,
                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

/* Copies what cannot be mapped: compressed images, and code on a noexec mount. */
static bool place_image(int file, const SnapshotHeader *header, ImageKind kind, const uint8_t *contents, size_t start,
                        Error *error) {
    const ImageExtent *extent = &header->images[kind];
    char *home = space_base + image_base(kind);
    if (!extent->size) return true;
    if (!header->is_compressed &&
        mmap(home, extent->size, protection_of(kind), MAP_FIXED | MAP_PRIVATE, file, (off_t)start) != MAP_FAILED)
        return true;
    if (!map_fresh(kind, extent->size, PROT_READ | PROT_WRITE))
        return error_from_errno(error, "cannot make room for it");
    madvise(home, extent->size, MADV_HUGEPAGE);
    if (!header->is_compressed)
        memcpy(home, contents + start, extent->size);
    else if (LZ4_decompress_safe((const char *)contents + start, home, (int)extent->stored_size, (int)extent->size) !=
             (int)extent->size)
        return damaged(error, "it does not decompress");
    return !mprotect(home, extent->size, protection_of(kind)) || error_from_errno(error, "cannot protect it");
}

static void unmap_images(const SnapshotHeader *header) {
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++)
        if (header->images[kind].size &&
            !map_fresh(kind, header->images[kind].size, kind == IMAGE_CODE ? PROT_NONE : PROT_READ | PROT_WRITE))
            fatal("cannot take back the address range of a snapshot");
}

/* Judging by its last page, which a run seldom touches. */
static bool is_in_page_cache(int file, off_t size) {
    char last;
    return preadv2(file, &(struct iovec){&last, 1}, 1, size - 1, RWF_NOWAIT) == 1 || errno != EAGAIN;
}

/* A file that comes from the disk is checked in any case: reading it in one sweep is faster than by faults. The check
 * reads through a mapping of its own, so that it leaves no pages resident. */
static bool check_and_place(int file, const struct stat *status, const HeaderPage *page, Scrutiny scrutiny,
                            Error *error) {
    proof_begin(file, page->header.checksum);
    const bool is_proven = scrutiny >= CHECK_RUN && proof_find_own(status);
    const bool is_checked = !is_proven || !is_in_page_cache(file, status->st_size);
    if (!is_proven) proof_add_own(file_stamp_of(status));
    const size_t size = (size_t)status->st_size;
    const uint8_t *contents = mmap(NULL, size, PROT_READ, MAP_PRIVATE | (is_checked ? MAP_POPULATE : 0), file, 0);
    if (contents == MAP_FAILED) return error_from_errno(error, "cannot map it");
    const uint8_t *classes = contents + sizeof *page;
    const uint8_t *const stored[IMAGE_COUNT] = {classes, classes + page->header.images[IMAGE_CLASSES].stored_size};
    const bool is_whole = !is_checked || snapshot_file_checksum(page, stored) == page->header.checksum ||
                          damaged(error, "its checksum is wrong");
    bool placed = is_whole;
    for (ImageKind kind = 0; placed && kind < IMAGE_COUNT; kind++)
        placed = place_image(file, &page->header, kind, contents, (size_t)(stored[kind] - contents), error);
    if (is_whole && !placed) unmap_images(&page->header);
    munmap((void *)contents, size);
    return placed;
}

/* The snapshot must be in place, and is taken away again if it does not fit. */
static bool check_jdk_image(const SnapshotHeader *header, Error *error) {
    if (jdk_image_check(&header->roots, error)) return true;
    unmap_images(header);
    return false;
}

static bool is_trustworthy(const struct stat *status, Error *error) {
    if (status->st_uid != 0 && status->st_uid != geteuid())
        return error_set(error, ERR_SNAPSHOT, "another user owns it");
    return !(status->st_mode & S_IWOTH) || error_set(error, ERR_SNAPSHOT, "anyone may write to it");
}

bool snapshot_file_map(const char *path, Scrutiny scrutiny, SnapshotHeader *header, Error *error) {
    const int file = file_open_to_read(path);
    if (file < 0) return error_from_errno(error, "cannot open it");
    struct stat status;
    HeaderPage page = {.bytes = {0}};
    const bool mapped = (!fstat(file, &status) || error_from_errno(error, "cannot look at it")) &&
                        read_header(file, &status, &page, error) &&
                        (scrutiny < CHECK_RUN || identity_check_run(&page.header, error)) &&
                        (scrutiny < CHECK_OWNER || is_trustworthy(&status, error)) &&
                        check_and_place(file, &status, &page, scrutiny, error) &&
                        (scrutiny < CHECK_RUN || check_jdk_image(&page.header, error));
    close(file);
    if (mapped) *header = page.header;
    return mapped;
}
