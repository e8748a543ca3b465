/* Moving objects out of blocks, and updating what refers to them. All need the world stopped and every object old. */
#pragma once
#include "gc/blocks.h"
#include "gc/cards.h"

typedef struct {
    const uint32_t *blocks; /* The sources, in rising order. */
    size_t block_count;
    /* Objects slide down, into the sources too, and need no free memory. Otherwise they go to other blocks. */
    bool slides;
    /* All cards that may refer into the sources, or NULL for the whole heap. It ends up empty. */
    CardSet *holders;
    CardSet *copies; /* Gets the cards of the moved objects. May be NULL. */
} Evacuation;

/* Moves what it can, and gives how many granules that was. */
size_t evacuate(const Evacuation *evacuation);
