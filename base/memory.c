#include "base/memory.h"
#include <stdarg.h>
#include <stdio.h>

enum { ARENA_CHUNK_SIZE = 12 * 1024 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    char data[];
} ArenaChunk;

static void *checked(void *block) {
    if (!block) fatal("out of native memory");
    return block;
}

void *memory_allocate(size_t size) { return checked(calloc(1, size ? size : 1)); }

void *memory_resize(void *block, size_t size) { return checked(realloc(block, size ? size : 1)); }

char *memory_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0) text = NULL;
    va_end(arguments);
    return checked(text);
}

void *arena_allocate(Arena *arena, size_t size) {
    size = ALIGN_UP(size, 8);
    if (!arena->next || size > (size_t)(arena->end - arena->next)) {
        const size_t capacity = size > ARENA_CHUNK_SIZE ? size : ARENA_CHUNK_SIZE;
        ArenaChunk *chunk = memory_resize(NULL, sizeof *chunk + capacity);
        chunk->previous = arena->chunks;
        arena->chunks = chunk;
        arena->next = chunk->data;
        arena->end = chunk->data + capacity;
    }
    arena->next += size;
    return memset(arena->next - size, 0, size);
}

void arena_release(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    *arena = (Arena){0};
}
