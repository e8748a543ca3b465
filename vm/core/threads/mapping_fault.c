#include "vm/core/threads/mapping_fault.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/thread_private.h"
#include <sys/mman.h>

/* One instruction touches at most two pages of its source and two of its target. */
enum { MAX_DISPLACED = 4 };

typedef struct {
    void *home, *shelter;
} DisplacedPage;

static __thread DisplacedPage displaced[MAX_DISPLACED];
static __thread size_t fault_count;

static bool move_page(void *from, void *to) {
    return mremap(from, PAGE_BYTES, PAGE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to;
}

static void *map_zeros(void *at) {
    return mmap(at, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
}

static void put_back(DisplacedPage *page) {
    if (page->home) move_page(page->shelter, page->home);
    page->home = NULL;
}

bool mapping_fault_absorb(const void *address) {
    Thread *const t = thread_current();
    if (!t || t->blocked || (uintptr_t)address - (uintptr_t)space_base < (size_t)SPACE_HEAP) return false;
    DisplacedPage *const page = &displaced[fault_count++ % MAX_DISPLACED];
    put_back(page);
    *page = (DisplacedPage){(char *)address - (uintptr_t)address % PAGE_BYTES, map_zeros(NULL)};
    thread_request_poll(t);
    return move_page(page->home, page->shelter) && map_zeros(page->home) == page->home;
}

bool mapping_fault_check(Thread *t) {
    if (!fault_count) return true;
    fault_count = 0;
    for (size_t i = 0; i < MAX_DISPLACED; i++) put_back(&displaced[i]);
    return throw_new(t, EXC_INTERNAL, "a fault occurred in an unsafe memory access operation");
}
