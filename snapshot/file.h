/* Snapshot files: saving one whole or not at all, and mapping one that is undamaged. */
#pragma once
#include "snapshot/format.h"

/* Fills in the header's magic, checksum and stored sizes. Replaces only an empty file or a snapshot. */
bool snapshot_file_save(const char *path, SnapshotHeader *header, const uint8_t *const images[IMAGE_COUNT],
                        Error *error);

/* Maps the images of a file that is whole and was made for this run, and gives its header. With `check_owner`, the file
 * must be the user's or root's, and not writable by all. */
bool snapshot_file_map(const char *path, bool check_owner, SnapshotHeader *header, Error *error);
