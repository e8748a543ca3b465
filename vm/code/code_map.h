/* Where compiled code lies: the JIT's area, and the ranges that a snapshot brought. Any thread may call in, and a
 * signal handler may look code up. */
#pragma once
#include "vm/code/code.h"
#include "vm/code/sites.h"

/* A call that goes straight to a method's JIT code, and has to be linked anew when that is freed. */
typedef struct {
    uint32_t at; /* Of its relative address, in the caller's code. */
    MethodLink callee;
} DirectCall;

/* One version of a method in the JIT's area. Its direct calls follow its constants, and its tables follow those.
 * vm/tiering/reclaim.c decides how long it lives. */
typedef struct {
    CodeRange range;
    Ref *anchor;   /* A weak root, or NULL. See code_anchor. */
    uint32_t room; /* What it takes of the area. */
    uint32_t record_size;
    uint32_t readers; /* Deoptimizations that still need its tables and constants. */
    bool is_running;  /* During a sweep. */
    bool is_old;      /* It has been through a collection. */
    uint32_t call_count, constant_count;
    Ref constants[];
} JitCode;

/* A saved frame (vm/jdk/continuations) is in the heap, where no sweep can find it. So it refers to its code's anchor,
 * an array of the code's constants and its class's keeper, and the code stays while that lives. Null if there is none.
 */
static inline Ref code_anchor(const JitCode *code) {
    const Ref *root = __atomic_load_n(&code->anchor, __ATOMIC_ACQUIRE);
    return root ? __atomic_load_n(root, __ATOMIC_ACQUIRE) : 0;
}

/* Bytes of the JIT's area. */
typedef struct {
    size_t used, peak_used, committed, max;
} CodeUsage;
CodeUsage code_map_usage(void);
void code_map_reset_peak(void);
/* The `max` of those, which -XX:ReservedCodeCacheSize can lower. */
size_t code_map_capacity(void);
uint32_t code_map_room_for(const CompiledMethod *compiled);
bool code_map_has_room(uint32_t room);

/* Copies a method into the JIT's area, and gives its entry; 0 if there is no room. The world must not stop meanwhile.
 */
uint32_t code_map_install(const CompiledMethod *compiled, const CodeConstants *constants);
/* NULL unless JIT code holds the byte at `offset`. */
JitCode *code_map_find_jit(uint32_t offset);

/* These three need the world stopped. The first lists all JIT code, oldest first. */
JitCode *const *code_map_list(size_t *count);
/* Frees the code that passes `is_unwanted`, which no frame may be in and no method, loop or stored head may lead
 * to. Direct calls of it are sent to whatever their method has now. */
void code_map_free_if(bool (*is_unwanted)(JitCode *code));
/* Frees all that belongs to dead loaders' methods. */
void code_map_forget_dead(void);
/* Changes whenever an address may have come to mean other code. */
uint32_t code_map_generation(void);

/* Changes the first bytes of the code at `entry`, if it has a head (see machine.h), while other threads may be running
 * it. Callers take turns. False if the system refuses, and then the code stays as it is. */
bool code_map_rewrite_head(uint32_t entry, uint64_t head);
/* Gives `rewrite` all JIT code, or all code, at an address where it may write. The world must be stopped. */
void code_map_rewrite(bool with_stored, void (*rewrite)(const CodeRange *range, uint8_t *code, void *context),
                      void *context);

/* The code that holds the byte at `offset`, or NULL. */
const CodeRange *code_map_find(uint32_t offset);
static inline const CodeTables *code_tables(const CodeRange *range) { return space_at(range->tables); }
static inline Method *code_method(const CodeRange *range) { return GET(code_tables(range)->scopes[0].method); }

/* False if no site is known by `offset`. */
bool code_map_find_site(uintptr_t offset, Site *site);
