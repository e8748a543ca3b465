#include "page_cache.h"
#include "tools/common/process.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static bool has_cached_page(int file, const char *path) {
    const size_t size = (size_t)lseek(file, 0, SEEK_END), page_count = (size + getpagesize() - 1) / getpagesize();
    uint8_t *states = memory_allocate(page_count);
    void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0);
    if (mapping == MAP_FAILED || mincore(mapping, size, states)) stop("cannot examine %s: %m", path);
    munmap(mapping, size);
    bool found = false;
    for (size_t i = 0; i < page_count; i++) found |= states[i] & 1;
    free(states);
    return found;
}

bool page_cache_evict(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    /* The advice leaves dirty pages alone. */
    if (file < 0 || fdatasync(file)) stop("cannot flush %s: %m", path);
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    const bool evicted = !has_cached_page(file, path);
    close(file);
    return evicted;
}
