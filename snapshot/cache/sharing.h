/* Finding another program's snapshot that a run can start from. Beside each snapshot lies a list of the class path's
 * entries that gave its classes, by content. That only guides the choice: the restore checks everything again. */
#pragma once
#include <stdint.h>

typedef struct {
    char *best;     /* The snapshot that has most for this run, for the caller to free; or NULL. */
    uint32_t count; /* Of all that would do. */
} Lenders;

/* Compares the class path, as far as it has been planned, with the snapshots beside `own_path`, but for that one. */
Lenders sharing_find_lenders(const char *own_path);
/* A number that programs with the same libraries are likely to agree on, or 0 if there are none. */
uint32_t sharing_subject(void);
/* For the writer, once it has written `path`. */
void sharing_offer(const char *path);
