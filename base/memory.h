/* Native memory: allocation that cannot fail, byte ranges, growable arrays and arenas. */
#pragma once
#include "base/check.h"
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* These stop the VM when native memory runs out. Release the results with free. */
void *memory_allocate(size_t size) __attribute__((malloc, returns_nonnull)); /* Zeroed. */
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
char *memory_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

typedef struct {
    const uint8_t *data;
    size_t length;
} Bytes;

/* Big-endian, as in class files. */
static inline uint16_t read_be16(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static inline uint32_t read_be32(const uint8_t *at) { return (uint32_t)read_be16(at) << 16 | read_be16(at + 2); }

/* A growable array that starts as {0}. Release it with free(vec.items). */
#define VEC(Item)                \
    struct {                     \
        __typeof__(Item) *items; \
        size_t count, capacity;  \
    }
/* Adds `extra` uninitialized items and gives the address of the first. */
#define VEC_EXTEND(vec, extra)                                                                  \
    ({                                                                                          \
        const size_t old_count_ = (vec)->count;                                                 \
        (vec)->count += (extra);                                                                \
        if ((vec)->count > (vec)->capacity || !(vec)->items) {                                  \
            (vec)->capacity = 2 * (vec)->count + 8;                                             \
            (vec)->items = memory_resize((vec)->items, (vec)->capacity * sizeof *(vec)->items); \
        }                                                                                       \
        (vec)->items + old_count_;                                                              \
    })
#define VEC_PUSH(vec, ...)                                     \
    ({                                                         \
        const __typeof__(*(vec)->items) item_ = (__VA_ARGS__); \
        (void)(*VEC_EXTEND(vec, 1) = item_);                   \
    })
typedef VEC(uint8_t) ByteVec;

/* Many allocations with one lifetime. Starts as {0}. */
typedef struct {
    struct ArenaChunk *chunks;
    char *next, *end;
} Arena;
void *arena_allocate(Arena *arena, size_t size) __attribute__((malloc, returns_nonnull)); /* Zeroed, 8-aligned. */
void arena_release(Arena *arena);

/* For qsort and bsearch over an array of pointers. */
static inline int compare_pointers(const void *a, const void *b) {
    const uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

/* The memory of an analysis whose input the program chooses. Giving up once it is spent bounds time and memory. */
typedef struct {
    Arena arena;
    size_t work; /* Bytes allocated, and as much again for other effort. */
} Budget;
#define BUDGET_NEW(budget, Type, count) ((Type *)budget_allocate(budget, sizeof(Type) * (count)))
static inline void *budget_allocate(Budget *budget, size_t size) {
    budget->work += size;
    return arena_allocate(&budget->arena, size);
}
static inline bool budget_is_spent(const Budget *budget) { return budget->work > (size_t)64 << 20; }
