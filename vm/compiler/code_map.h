/* Where compiled code lies: the JIT's area, and the ranges that a snapshot brought. Any thread may call in, and a
 * signal handler may look code up. */
#pragma once
#include "vm/compiler/sites.h"

/* Copies a method into the JIT's area, and gives its entry; 0 if there is no room. It lasts as long as `loader`. */
uint32_t code_map_install(const CompiledMethod *compiled, Loader *loader);

/* Frees the code of dead loaders' methods. The world is stopped. */
void code_map_forget_dead(void);
/* Changes the first bytes of the code at `entry`, if it has a head (see target.h), while other threads may be running
 * it. Callers take turns. False if the system refuses, and then the code stays as it is. */
bool code_map_rewrite_head(uint32_t entry, uint64_t head);
/* Gives `rewrite` all code, stored code too, at an address where it may write. The world must be stopped. */
void code_map_rewrite(void (*rewrite)(const CodeRange *range, uint8_t *code, void *context), void *context);

/* The code that holds the byte at `offset`, or NULL. */
const CodeRange *code_map_find(uint32_t offset);
static inline const CodeTables *code_tables(const CodeRange *range) { return space_at(range->tables); }

/* False if `return_address` is not that of a site. */
bool code_map_find_site(const uint8_t *return_address, Site *site);
