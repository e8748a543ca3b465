/* The free ranges of an area. It keeps nothing in the area itself, and takes no lock. */
#pragma once
#include "base/memory.h"

typedef struct {
    uint32_t start, size;
} Extent;

typedef VEC(Extent) ExtentVec;

/* Starts as {0}. */
typedef struct {
    ExtentVec free;
    size_t unjoined;  /* How many were given since neighbours were last joined. */
    size_t rover;     /* Where the last search ended. */
    uint32_t largest; /* No extent is larger. */
} Extents;

/* Whether some extent has `size` bytes. */
bool extents_have(Extents *extents, uint32_t size);
/* The start of `size` bytes that are free no longer, or 0 if no extent has as many. */
uint32_t extents_take(Extents *extents, uint32_t size);
void extents_give(Extents *extents, uint32_t start, uint32_t size);
/* Joins neighbours, so that larger blocks fit. Giving does it too, but only often enough to keep the list short. */
void extents_join(Extents *extents);
