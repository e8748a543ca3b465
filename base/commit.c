#include "base/commit.h"
#include "base/space.h"
#include <sys/mman.h>

/* One look at what the system would grant serves for this much growth. */
enum { CREDIT_SIZE = 64 * 1024 * 1024 };

static int64_t credit;

static bool could_commit(size_t size) {
    void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && !munmap(trial, size);
}

static bool leaves_slack(size_t size, size_t slack) {
    if (__atomic_sub_fetch(&credit, (int64_t)size, __ATOMIC_RELAXED) >= 0 || !slack) return true;
    const bool has_plenty = could_commit(size + slack + CREDIT_SIZE);
    __atomic_store_n(&credit, has_plenty ? CREDIT_SIZE : 0, __ATOMIC_RELAXED);
    return has_plenty || could_commit(size + slack);
}

bool commit_memory(void *start, size_t size, size_t slack) {
    const size_t before = (uintptr_t)start % PAGE_BYTES;
    return leaves_slack(size, slack) && !mprotect((char *)start - before, before + size, PROT_READ | PROT_WRITE);
}
