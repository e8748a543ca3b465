/* Snapshot files: saving one whole or not at all, and mapping one that is undamaged. */
#pragma once
#include "snapshot/file/format.h"

/* Fills in the header's magic, checksum and stored sizes. Replaces only an empty file or a snapshot. */
bool snapshot_file_save(const char *path, SnapshotHeader *header, const uint8_t *const images[IMAGE_COUNT],
                        Error *error);

/* Each includes those before it. */
typedef enum {
    CHECK_FILE,  /* It is whole, and this build wrote it. */
    CHECK_RUN,   /* It fits this JDK and these options. */
    CHECK_OWNER, /* It is the user's or root's, and not writable by all. */
} Scrutiny;

/* Maps the images of a file that passes, and gives its header. */
bool snapshot_file_map(const char *path, Scrutiny scrutiny, SnapshotHeader *header, Error *error);

typedef union {
    SnapshotHeader header;
    uint8_t bytes[SNAPSHOT_PAGE];
} HeaderPage;
/* `stored` has the images as they are in the file. */
uint64_t snapshot_file_checksum(const HeaderPage *page, const uint8_t *const stored[IMAGE_COUNT]);
