/* Interned modified UTF-8 names. Equal bytes give one pointer, so compare with ==.
 * A Symbol is immutable, lives for ever, and may lie in a mapped snapshot.
 * Any thread may call in. Nothing here collects garbage or runs Java. */
#pragma once
#include "vm/types.h"
#include <string.h>

struct Symbol {
    uint32_t hash;
    uint16_t length;
    char text[]; /* Ends in a zero byte, which modified UTF-8 never contains. */
};
enum { SYMBOL_MAX_LENGTH = UINT16_MAX };

const Symbol *symbol_intern(const char *bytes, size_t length) __attribute__((returns_nonnull));
/* The same for several texts, whose cache misses then overlap. */
typedef struct {
    const char *bytes;
    size_t length;
    SymbolLink *result;
} SymbolRequest;
enum { SYMBOL_BATCH = 32 };
void symbol_intern_batch(const SymbolRequest *requests, size_t count);
/* NULL when no such symbol exists, so nothing can have that name. */
const Symbol *symbol_find(const char *bytes, size_t length);
static inline const Symbol *symbol_of(const char *text) { return symbol_intern(text, strlen(text)); }

/* Java writes the name of a class or package with dots. The second gives text for the caller to free. */
static inline int dot_for_slash(int character) { return character == '/' ? '.' : character; }
char *symbol_with_dots(const Symbol *name) __attribute__((returns_nonnull));

/* Evaluates `expression` until it first gives a value other than zero, and keeps that. Racing threads must agree. */
#define CACHED(expression)                                    \
    ({                                                        \
        static __typeof__(expression) cached_;                \
        LIKELY(cached_) ? cached_ : (cached_ = (expression)); \
    })
#define SYMBOL(literal) CACHED(symbol_intern("" literal, sizeof(literal) - 1))

/* The symbols of a snapshot: an open-addressed table of `capacity` links, a power of two. Call before any interning. */
void symbol_adopt_stored(const SymbolLink *slots, uint32_t capacity);
