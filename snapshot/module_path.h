/* The identity of a module path: all that decides the module graph, and the content of its jars. */
#pragma once
#include <stdint.h>

/* The classes of an exploded module do not count, as they are stored by content; its packages do. */
uint64_t module_path_hash(const char *path, uint64_t seed);
