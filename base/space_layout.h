/* Where each area lies in the one reservation, as offsets from its base. They depend on neither the heap size nor
 * the policy, so stored classes and code need no fix-up. Assembly includes this file too. */
#pragma once

#define SPACE_MB 0x100000
/* Below this nothing is mapped, so that a field access through null faults. */
#define SPACE_RUNTIME_TABLE (1 * SPACE_MB) /* One writable page: addresses of the C functions that code calls. */
#define SPACE_STUBS (2 * SPACE_MB)         /* Starts with the stub that takes a call into the runtime. */
#define SPACE_JIT_CODE (SPACE_STUBS + 0x10000)
#define SPACE_STORED_CODE (128 * SPACE_MB)
#define SPACE_LOADERS (256 * SPACE_MB)      /* The three built-in loaders. */
#define SPACE_STATE (SPACE_LOADERS + 0x400) /* The mutable parts of classes: the snapshot's first, all zero. */
#define SPACE_CLASSES (384 * SPACE_MB)      /* Symbols, RAM classes and code tables: the snapshot's first. */
#define SPACE_CARDS (960 * SPACE_MB)        /* One byte for each 512 bytes of the whole reservation. */
#define SPACE_HEAP (1024 * SPACE_MB)

#define SPACE_CARD_SHIFT 9
#define SPACE_REF_SHIFT 3
