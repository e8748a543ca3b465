#include "snapshot/file/file_stamp.h"
#include "snapshot/file/checksum.h"
#include <sys/param.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { PIECE_SIZE = 64 * 1024 };

/* A time in whole seconds is too coarse, or was made up by an image builder. */
static bool is_settled(struct timespec changed) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return changed.tv_nsec &&
           (now.tv_sec - changed.tv_sec) * 1000 + (now.tv_nsec - changed.tv_nsec) / 1000000 > FILE_TICK_MILLIS;
}

/* A device's number differs from boot to boot and among containers, so it counts only where the times say little. */
FileStamp file_stamp_of(const struct stat *status) {
    const uint64_t facts[] = {status->st_ino,         status->st_size,
                              status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                              status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec ?: status->st_dev};
    return (FileStamp){XXH3_64bits(facts, sizeof facts) | 1, (uint64_t)status->st_size, is_settled(status->st_ctim)};
}

FileStamp file_stamp_of_descriptor(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) ? (FileStamp){0} : file_stamp_of(&status);
}

uint64_t digest_add_bytes(uint64_t digest, Bytes bytes) {
    for (size_t done = 0; done < bytes.length; done += PIECE_SIZE)
        digest = checksum_add((Bytes){bytes.data + done, MIN(bytes.length - done, PIECE_SIZE)}, digest);
    return digest;
}

/* Reading costs less than mapping, leaves no pages resident, and survives a file that shrinks meanwhile. */
bool digest_add_file(uint64_t *digest, int descriptor, uint64_t offset, uint64_t length) {
    uint8_t *buffer = memory_resize(NULL, PIECE_SIZE);
    bool is_whole = true;
    for (uint64_t done = 0; is_whole && done < length; done += PIECE_SIZE) {
        const size_t size = MIN(length - done, PIECE_SIZE);
        is_whole = pread(descriptor, buffer, size, (off_t)(offset + done)) == (ssize_t)size;
        if (is_whole) *digest = checksum_add((Bytes){buffer, size}, *digest);
    }
    free(buffer);
    return is_whole;
}
