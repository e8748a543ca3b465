#include "vm/core/objects/roots.h"
#include "vm/core/objects/collection.h"

enum { CHUNK_SIZE = 1024, CHUNK_SLOTS = 250 };

/* Aligned to CHUNK_SIZE, so that a slot leads to its pool. A released slot is null. */
typedef struct Chunk {
    struct Pool *pool;
    struct Chunk *next;
    size_t count;
    Ref slots[CHUNK_SLOTS];
} Chunk;
_Static_assert(sizeof(Chunk) == CHUNK_SIZE, "a chunk fills its alignment");

typedef struct Pool {
    Chunk *newest;
    VEC(Ref *) released;
} Pool;

static MUTEX(RANK_INNERMOST) lock;
static Pool strong, weak;
static VEC(Ref) noted;
bool roots_are_noted;

static Ref *unused_slot(Pool *pool) {
    if (pool->released.count) return pool->released.items[--pool->released.count];
    if (!pool->newest || pool->newest->count == CHUNK_SLOTS) {
        Chunk *chunk = aligned_alloc(CHUNK_SIZE, CHUNK_SIZE);
        if (!chunk) fatal("out of native memory");
        *chunk = (Chunk){.pool = pool, .next = pool->newest};
        pool->newest = chunk;
    }
    return &pool->newest->slots[pool->newest->count++];
}

static Ref *add(Pool *pool, Ref ref) {
    mutex_lock(&lock);
    Ref *slot = unused_slot(pool);
    mutex_unlock(&lock);
    *slot = ref;
    return slot;
}

Ref *root_global(Ref ref) { return add(&strong, ref); }
Ref *root_weak(Ref ref) { return add(&weak, ref); }

void root_release(Ref *slot) {
    const Chunk *chunk = (const Chunk *)((char *)slot - (uintptr_t)slot % CHUNK_SIZE);
    *slot = 0;
    mutex_lock(&lock);
    VEC_PUSH(&chunk->pool->released, slot);
    mutex_unlock(&lock);
}

static bool has_slot(const Pool *pool, const Ref *address) {
    for (const Chunk *chunk = pool->newest; chunk; chunk = chunk->next)
        if ((uintptr_t)address - (uintptr_t)chunk->slots < chunk->count * sizeof(Ref)) return true;
    return false;
}

bool root_is_slot(const Ref *address) {
    mutex_lock(&lock);
    const bool is_slot = has_slot(&strong, address) || has_slot(&weak, address);
    mutex_unlock(&lock);
    return is_slot;
}

void root_note_slow(Ref ref) {
    mutex_lock(&lock);
    VEC_PUSH(&noted, ref);
    mutex_unlock(&lock);
}

void roots_visit_noted(RefVisitor *visitor) {
    for (size_t i = 0; i < noted.count; i++) visitor->visit(visitor, noted.items[i]);
}

void roots_note_afresh(void) {
    noted.count = 0;
    roots_are_noted = true;
}

static void visit_pool(const Pool *pool, RefVisitor *visitor) {
    for (const Chunk *chunk = pool->newest; chunk; chunk = chunk->next)
        for (size_t i = 0; i < chunk->count; i++) visitor->visit(visitor, chunk->slots[i]);
}

void roots_visit_global(RefVisitor *visitor) { visit_pool(&strong, visitor); }
void roots_visit_weak(RefVisitor *visitor) { visit_pool(&weak, visitor); }

void roots_clear_dead_weak(void) {
    for (Chunk *chunk = weak.newest; chunk; chunk = chunk->next)
        for (size_t i = 0; i < chunk->count; i++)
            if (chunk->slots[i] && !gc_is_live(chunk->slots[i])) chunk->slots[i] = 0;
}
