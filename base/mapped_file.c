#include "base/mapped_file.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int file_open_to_read(const char *path) { return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); }

bool mapped_file_of(int descriptor, const char *path, Bytes *contents, Error *error) {
    struct stat status;
    if (fstat(descriptor, &status)) return error_from_errno(error, "cannot read %s", path);
    if (!S_ISREG(status.st_mode) || !status.st_size)
        return error_set(error, ERR_SYSTEM, "%s is empty or not a file", path);
    const void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) return error_from_errno(error, "cannot map %s", path);
    *contents = (Bytes){data, (size_t)status.st_size};
    return true;
}

bool mapped_file_open(const char *path, Bytes *contents, Error *error) {
    const int descriptor = file_open_to_read(path);
    if (descriptor < 0) return error_from_errno(error, "cannot open %s", path);
    const bool mapped = mapped_file_of(descriptor, path, contents, error);
    close(descriptor);
    return mapped;
}

void mapped_file_close(Bytes contents) { munmap((void *)contents.data, contents.length); }
