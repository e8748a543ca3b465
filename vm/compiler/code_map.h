/* Where compiled code lies: the JIT's area, and the ranges that a snapshot brought. Any thread may call in, and a
 * signal handler may look code up. */
#pragma once
#include "vm/compiler/sites.h"

/* Copies a method into the JIT's area, and gives its entry; 0 if there is no room. It lasts as long as `loader`. */
uint32_t code_map_install(const CompiledMethod *compiled, Loader *loader);

/* The code that holds the byte at `offset`, or NULL. */
const CodeRange *code_map_find(uint32_t offset);
static inline const CodeTables *code_tables(const CodeRange *range) { return space_at(range->tables); }

/* False if `return_address` is not that of a site. */
bool code_map_find_site(const uint8_t *return_address, Site *site);
