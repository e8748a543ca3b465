/* make/vm.mk gives jemalloc's functions a prefix, and renames some of its imports to the functions here. So all its
 * address space is known, and a block's address tells which allocator it came from. That matters because the C library
 * allocates for its callers too, in strdup, realpath, getline and many more. */
#include "base/allocator.h"
#include "base/check.h"
#include "base/lock.h"
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>

/* jemalloc reads this as it starts. One arena and small thread caches touch the fewest pages: by default each thread's
 * first allocation sets up an arena, and fills a cache of up to 200 blocks for every size that it uses. */
const char *malloc_conf = "narenas:1,tcache_nslots_small_max:20";

void *jemalloc_realloc(void *block, size_t size);
void jemalloc_free(void *block);
void *process_realloc(void *block, size_t size) __asm__("__real_realloc");
void process_free(void *block) __asm__("__real_free");

void *vm_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void vm_free(void *block) __asm__("__wrap_free");
void *jemalloc_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);
int jemalloc_munmap(void *at, size_t size);
int jemalloc_pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));
char *jemalloc_secure_getenv(const char *name);
ssize_t jemalloc_readlink(const char *path, char *target, size_t size);

/* jemalloc keeps what it has mapped, and maps ever larger regions, so they are few. */
enum { MOST_REGIONS = 1024 };
static struct {
    uintptr_t start;
    size_t size;
} regions[MOST_REGIONS];
static size_t region_count;
static MUTEX(RANK_MALLOC) regions_lock;

static bool is_jemalloc_block(const void *block) {
    for (size_t i = __atomic_load_n(&region_count, __ATOMIC_ACQUIRE); i--;)
        if ((uintptr_t)block - regions[i].start < regions[i].size) return true;
    return false;
}

void *vm_realloc(void *block, size_t size) {
    return (!block || is_jemalloc_block(block) ? jemalloc_realloc : process_realloc)(block, size);
}

void vm_free(void *block) {
    if (block) (is_jemalloc_block(block) ? jemalloc_free : process_free)(block);
}

void *jemalloc_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    if (flags & MAP_FIXED) return mmap(at, size, protection, flags, file, offset); /* Within a region. */
    mutex_lock(&regions_lock);
    errno = ENOMEM;
    void *region = region_count < MOST_REGIONS ? mmap(at, size, protection, flags, file, offset) : MAP_FAILED;
    if (region != MAP_FAILED) {
        regions[region_count].start = (uintptr_t)region;
        regions[region_count].size = size;
        __atomic_store_n(&region_count, region_count + 1, __ATOMIC_RELEASE);
    }
    mutex_unlock(&regions_lock);
    return region;
}

/* The addresses stay taken, so that the other allocator never gets them. */
int jemalloc_munmap(void *at, size_t size) {
    return mmap(at, size, PROT_NONE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == at ? 0 : -1;
}

/* MALLOC_CONF and /etc/malloc.conf are meant for a jemalloc that the user has preloaded. */
char *jemalloc_secure_getenv(__attribute__((unused)) const char *name) { return NULL; }

ssize_t jemalloc_readlink(__attribute__((unused)) const char *path, __attribute__((unused)) char *target,
                          __attribute__((unused)) size_t size) {
    errno = ENOENT;
    return -1;
}

static void (*before_fork)(void), (*after_fork_in_parent)(void), (*after_fork_in_child)(void);

int jemalloc_pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    before_fork = before;
    after_fork_in_parent = in_parent;
    after_fork_in_child = in_child;
    return pthread_atfork(allocator_before_fork, allocator_after_fork_in_parent, allocator_after_fork_in_child);
}

void allocator_before_fork(void) {
    if (before_fork) before_fork();
    mutex_lock(&regions_lock);
}

void allocator_after_fork_in_parent(void) {
    mutex_unlock(&regions_lock);
    if (after_fork_in_parent) after_fork_in_parent();
}

void allocator_after_fork_in_child(void) {
    mutex_unlock(&regions_lock);
    if (after_fork_in_child) after_fork_in_child();
}
