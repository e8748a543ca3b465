#include "base/commit.h"
#include "space.h"
#include <sys/mman.h>

bool commit_memory(void *start, size_t size, size_t slack) {
    void *spare = slack ? mmap(NULL, slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : NULL;
    if (spare == MAP_FAILED) return false;
    const size_t before = (uintptr_t)start % PAGE_BYTES;
    const bool committed = !mprotect((char *)start - before, before + size, PROT_READ | PROT_WRITE);
    if (spare) munmap(spare, slack);
    return committed;
}
