/* A compiled method before it has a place, and the relocation records that give it one. The JIT and the snapshot
 * writer both place it with stored_code_place. */
#pragma once
#include "base/memory.h"
#include "stored_code.h"

/* Each fills in 32 bits. A relative one counts from their end. */
typedef enum __attribute__((packed)) {
    RELOCATE_LINK,  /* The offset that the byte at `target` in class space or class state will have. */
    RELOCATE_FIXED, /* Relative, to the offset `target`: a stub, or code that is in place already. */
    RELOCATE_CALL,  /* Relative, to the code of the method `target`, or to a stub that finds the method. */
    RELOCATION_KIND_COUNT,
} RelocationKind;

enum {
    RELOCATION_IN_TABLES = 1,     /* `at` is in the tables, not in the code. */
    RELOCATION_PASSES_METHOD = 2, /* The call has its callee in the method register. Otherwise its site names it. */
};

typedef struct {
    uint32_t at, target;
    RelocationKind kind;
    uint8_t flags;
} Relocation;

struct CompiledMethod {
    ByteVec code, tables;
    VEC(Relocation) relocations;
};

/* The objects that a piece of JIT code holds or has drawn a conclusion from. */
typedef VEC(Ref) CodeConstants;
