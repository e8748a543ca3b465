#include "space.h"
#include <sys/mman.h>

enum { HUGE_PAGE = 2 * SPACE_MB, HEADROOM = 8 * SPACE_MB };

typedef struct {
    size_t next;
    const size_t end;
    const char *const name;
} Area;

char *space_base;
static Area meta = {SPACE_CLASSES, (size_t)SPACE_CARDS, "class space"};
static Area state = {SPACE_STATE, (size_t)SPACE_CLASSES, "class state space"};

bool space_reserve(size_t heap_size, Error *error) {
    const size_t size = (size_t)SPACE_HEAP + heap_size;
    char *range = mmap(NULL, size + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) return error_from_errno(error, "cannot reserve %zu MB of address space", size / SPACE_MB);
    space_base = range + (-(uintptr_t)range & (HUGE_PAGE - 1));
    if (mprotect(space_base + (size_t)SPACE_LOADERS, size - (size_t)SPACE_LOADERS, PROT_READ | PROT_WRITE) ||
        mprotect(space_base + (size_t)SPACE_RUNTIME_TABLE, 4096, PROT_READ | PROT_WRITE))
        return error_from_errno(error, "cannot commit %zu MB of address space", size / SPACE_MB);
    return true;
}

static void *allocate(Area *area, size_t size) {
    size = ALIGN_UP(size, 8);
    const size_t start = __atomic_fetch_add(&area->next, size, __ATOMIC_RELAXED);
    if (start + size > area->end) fatal("the %s is full", area->name);
    return space_base + start;
}

void *space_allocate_meta(size_t size) { return allocate(&meta, size); }
void *space_allocate_state(size_t size) { return allocate(&state, size); }

bool space_has_room(size_t size) { return meta.next + size + HEADROOM < meta.end && state.next + HEADROOM < state.end; }
size_t space_meta_used(void) { return meta.next - (size_t)SPACE_CLASSES; }
size_t space_state_used(void) { return state.next - SPACE_STATE; }

void space_set_aside(size_t meta_size, size_t state_size) {
    ASSERT(!space_meta_used() && !space_state_used(), "class space is already in use");
    meta.next += ALIGN_UP(meta_size, 4096);
    state.next += ALIGN_UP(state_size, 8);
}
