/* Interned modified UTF-8 names. Equal bytes give one pointer, so compare with ==.
 * A Symbol is immutable, and may lie in a mapped snapshot. It lives as long as the last holder that asked for it, so
 * one that is read from a class is good while that class is.
 * Any thread may call in. Nothing here collects garbage or runs Java. */
#pragma once
#include "base/hash.h"
#include "base/memory.h"
#include "types.h"
#include <string.h>

struct Symbol {
    uint32_t hash;
    uint16_t length;
    char text[]; /* Ends in a zero byte, which modified UTF-8 never contains. */
};
enum { SYMBOL_MAX_LENGTH = UINT16_MAX };

/* Keeps symbols alive: for a loader that can be unloaded, or for one lookup of a name that the program chose.
 * Starts as {0}, and threads may share it. A NULL holder keeps them for ever. */
typedef VEC(uint32_t) SymbolHolder;
/* Lets go of all that it holds, and leaves it empty. */
void symbol_release(SymbolHolder *holder);
/* Declares a holder that lasts to the end of its block. */
#define LOCAL_SYMBOLS(name) __attribute__((cleanup(symbol_release))) SymbolHolder name = {0}
/* Leaves `from` empty. */
void symbol_hand_over(SymbolHolder *from, SymbolHolder *to);
/* Bytes in the symbols that began in any holder; and a holder's share of those that it holds. */
size_t symbol_held_size(void);
size_t symbol_holder_size(const SymbolHolder *holder);

const Symbol *symbol_intern_for(SymbolHolder *holder, const char *bytes, size_t length)
    __attribute__((returns_nonnull));
/* The same for several texts, whose cache misses then overlap. */
typedef struct {
    const char *bytes;
    size_t length;
    SymbolLink *result;
} SymbolRequest;
enum { SYMBOL_BATCH = 32 };
typedef struct {
    SymbolHolder *holder;
    size_t count;
    SymbolRequest requests[SYMBOL_BATCH];
} SymbolBatch;
/* A result is set by the next flush, which adding may cause. */
void symbol_batch_flush(SymbolBatch *batch);
static inline void symbol_batch_add(SymbolBatch *batch, Bytes text, SymbolLink *result) {
    if (batch->count == SYMBOL_BATCH) symbol_batch_flush(batch);
    batch->requests[batch->count++] = (SymbolRequest){(const char *)text.data, text.length, result};
}
/* NULL when no such symbol exists, so nothing can have that name. */
const Symbol *symbol_find(SymbolHolder *holder, const char *bytes, size_t length);
static inline const Symbol *symbol_of_for(SymbolHolder *holder, const char *text) {
    return symbol_intern_for(holder, text, strlen(text));
}
static inline const Symbol *symbol_keep(SymbolHolder *holder, const Symbol *symbol) {
    return symbol_intern_for(holder, symbol->text, symbol->length);
}

/* For the names that the VM itself knows, which it keeps for ever. */
static inline const Symbol *symbol_intern(const char *bytes, size_t length) {
    return symbol_intern_for(NULL, bytes, length);
}
static inline const Symbol *symbol_of(const char *text) { return symbol_of_for(NULL, text); }

/* Java writes the name of a class or package with dots. The second gives text for the caller to free. */
static inline int dot_for_slash(int character) { return character == '/' ? '.' : character; }
char *symbol_with_dots(const Symbol *name) __attribute__((returns_nonnull));

#define SYMBOL(literal) CACHED(symbol_intern("" literal, sizeof(literal) - 1))

/* The symbols of a snapshot, by their hashes. Call before any interning. */
void symbol_adopt_stored(const HashTable *table);
