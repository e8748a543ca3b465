/* The compiler as the snapshot sees it. Stored code assumes no static's value, no initialized or thawed class and no
 * absent subclass without a check, and restoring patches nothing in it. */
#pragma once
#include "types.h"

/* Position-independent code, its site tables, and the relocation records that place both. */
typedef struct CompiledMethod CompiledMethod;

/* A test that must pass before an instruction may use its link. See include/guard.h. */
typedef struct {
    uint32_t key;
    const uint32_t *passed; /* NULL if none is needed. */
} StoredGuard;

/* What the writer lets code rely on. */
typedef struct {
    bool (*is_stored)(const Class *cls); /* A link to any other class counts as unresolved. */
    /* For the instruction at `pc`, whose link is resolved and leads to a stored class. False: it counts as unresolved.
     */
    bool (*guard_for)(Class *from, const uint8_t *pc, StoredGuard *guard);
} StoredLinks;

enum { COMPILER_STACK_SIZE = 16 << 20 }; /* For a thread that does nothing else. */

/* Compiles with the world stopped. Classes may be frozen. Several threads may compile at once. NULL if the method is
 * too large. A hot method gets what it can of the optimized tier, and so longer code. */
CompiledMethod *stored_code_compile(Method *method, const StoredLinks *links, bool is_hot);
void stored_code_free(CompiledMethod *compiled);

enum { STORED_CODE_ALIGNMENT = 16 }; /* Tables need 4. */
uint32_t stored_code_size(const CompiledMethod *compiled);
uint32_t stored_code_tables_size(const CompiledMethod *compiled);

/* Where things will lie when the snapshot is mapped. */
typedef struct CodePlacement {
    uint32_t code_offset;   /* Also the method's entry. */
    uint8_t *code, *tables; /* Where to write now. */
    /* The offset that a byte of a class, member or class state will have. */
    uint32_t (*forward)(const struct CodePlacement *placement, uint32_t offset);
    /* The entry that `callee` will have: ENTRY_RUNTIME if it gets no code. */
    uint32_t (*entry_of)(const struct CodePlacement *placement, const Method *callee);
    void *context;
} CodePlacement;
void stored_code_place(const CompiledMethod *compiled, const CodePlacement *placement);

/* Offsets of one method's code and tables. */
typedef struct {
    uint32_t code, size, tables;
} CodeRange;
/* Makes mapped code known to stack walks. `ranges` rise, and last as long as the process. */
void stored_code_adopt(const CodeRange *ranges, uint32_t count);
/* Instead: sends calls of those methods to the interpreter. */
void stored_code_discard(const CodeRange *ranges, uint32_t count);

/* Bits for the optional CPU features that code compiled on this machine uses. */
uint32_t stored_code_cpu_features(void);
