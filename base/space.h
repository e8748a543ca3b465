/* The one address range that holds code, class space, card table and Java heap, and the two kinds of 32-bit pointer
 * into it. Any thread may allocate. Nothing here collects garbage or runs Java. */
#pragma once
#include "base/error.h"
#include "base/space_layout.h"
#include <stddef.h>
#include <stdint.h>

extern char *space_base __attribute__((visibility("hidden")));

enum { PAGE_BYTES = 4096 };
#define SPACE_MAX_HEAP ((size_t)30 << 30)

/* Reserves the range. State and class space are committed as they are allocated. The other areas are inaccessible until
 * their owners commit them. */
bool space_reserve(size_t heap_size, Error *error);
size_t space_heap_size(void);

/* A Java object: its offset from the base divided by 8. Zero is null. */
typedef uint32_t Ref;

static inline void *ref_address(Ref ref) { return space_base + ((size_t)ref << SPACE_REF_SHIFT); }
#ifdef __clang_analyzer__
void *space_at(uint32_t offset); /* Opaque, or the analyzer takes every link for one that may be null. */
#else
static inline void *space_at(uint32_t offset) { return offset ? space_base + offset : NULL; }
#endif
static inline uint32_t space_offset(const void *address) {
    return address ? (uint32_t)((const char *)address - space_base) : 0;
}

/* A link from one native structure in the range to another: a byte offset, typed through an array of no size. */
#define LINK(Target)                             \
    struct __attribute__((packed, aligned(4))) { \
        uint32_t offset;                         \
        __typeof__(Target) *type[0];             \
    }
/* A plain load. Where it races with a SET, only what is read through the result is sure to be seen as it was set. */
#define GET(link) ((__typeof__((link).type[0]))space_at((link).offset))
/* The same, with all else that came before the SET. */
#define GET_ACQUIRE(link) ((__typeof__((link).type[0]))space_at(__atomic_load_n(&(link).offset, __ATOMIC_ACQUIRE)))
/* A release store, so a link may publish its target to other threads. */
#define SET(link, target)                                                          \
    ({                                                                             \
        const __typeof__((link).type[0]) target_ = (target);                       \
        __atomic_store_n(&(link).offset, space_offset(target_), __ATOMIC_RELEASE); \
    })

/* Zeroed and 8-aligned, never freed. They stop the VM when the area is full or cannot be committed, so ask
 * space_has_room before work whose size the program chooses. */
void *space_allocate_meta(size_t size) __attribute__((returns_nonnull));
void *space_allocate_state(size_t size) __attribute__((returns_nonnull));
bool space_has_room(size_t size);
size_t space_meta_used(void);
size_t space_state_used(void);

/* Class space that can be given back, for loaders that may be unloaded. Zeroed and 8-aligned too. The size must be a
 * multiple of 8, and a block must be all zero again when it is given back. */
void *space_borrow(size_t size) __attribute__((returns_nonnull));
bool space_can_lend(size_t size);
void space_give_back(void *block, size_t size);
/* Bytes that are borrowed now. They are no part of space_meta_used. */
size_t space_lent(void);
/* Whether these bytes were ever allocated or borrowed as class space, and so can be read. */
bool space_has_meta(uint32_t offset, size_t size);

/* Leaves the start of both areas to a snapshot, which has mapped its classes there. Call before any allocation. */
void space_set_aside(size_t meta_size, size_t state_size);
