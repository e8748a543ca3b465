/* The code of a snapshot: every method that ran, compiled afresh and laid out in the order of first use. */
#pragma once
#include "snapshot/write/choose.h"
#include "snapshot/write/image.h"

typedef struct {
    Method *method;
    CompiledMethod *compiled; /* NULL if it is too large. */
    uint32_t entry;
    Room tables;
} StoredMethod;

typedef struct {
    VEC(StoredMethod) methods;
    uint32_t compiled_count;
    Room ranges;
    uint32_t size; /* Of the code image. A whole number of pages. */
} StoredCode;

/* Links what can be linked without loading, so that untrained branches have code too, and then compiles. That can make
 * more arrays and VM-made classes. */
StoredCode code_compile(const ClassVec *classes, bool reproducible);
/* Gives each method its entry, and reserves its tables. */
void code_reserve(StoredCode *code, Image *image);
/* Writes entries and tables into the filled image, and returns the code image, for the caller to free. */
uint8_t *code_place(const StoredCode *code, Image *image, SnapshotRoots *roots);
void code_free(StoredCode *code);
