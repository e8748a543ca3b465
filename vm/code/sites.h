/* A compiled method's tables. They list what the code depends on, and have a record for each site: a place in the code
 * at which the runtime may look at its frame. A site is known by a return address; one that faults on null, by the
 * address after its instruction's first byte. vm/compiler/encode.c writes the tables, in this order:
 *
 *     CodeTables, with its scopes
 *     SiteGroup[]     an index of every SITES_PER_GROUPth site record
 *     Dependency[]    but for the bodies that the scopes name
 *     value lists     count, (slot step << 4 | width << 2 | place, number) for each value, the next list or 0
 *     site records    pc step, size, scope << SITE_FLAG_BITS | flags, bci, and what the flags announce
 *
 * In the last two, numbers have 7 bits to a byte. A site's frame state is a chain of value lists, one for each scope
 * from the innermost outwards, until the rest would be empty. A list of removed objects comes first, if the code has
 * any. Equal lists are written once, so the sites of an inlined method mostly share the states of its callers. */
#pragma once
#include "base/memory.h"
#include "vm/core/dependency.h"

/* A method's place in the tree of inlined calls. The root is scope 0. */
typedef struct {
    MethodLink method; /* That of the body, which a stack walk need not touch. */
    BodyLink body;
    uint16_t caller;
    uint16_t caller_bci, caller_depth; /* Where the caller stands, and the operands that it holds meanwhile. */
    uint16_t unused;
} InlinedScope;

typedef struct {
    uint32_t site_count : 25;
    uint32_t is_osr : 1, has_head : 1, has_virtual_objects : 1;
    uint32_t is_hot : 1, is_stored_hot : 1; /* Of the optimized tier; stored for a method that was hot in training. */
    uint32_t
        keeps_locals : 1;    /* For a debugger: each state has all locals that have a value, and all scopes in full. */
    uint32_t is_invalid : 1; /* Set while the world is stopped. See dependencies.h. */
    uint16_t scope_count, dependency_count;
    InlinedScope scopes[];
} CodeTables;

enum { SITES_PER_GROUP = 16 };
typedef struct {
    uint32_t pc_before; /* Of the site before the group, from which its first counts. */
    uint32_t start;     /* From the tables' start. */
} SiteGroup;

static inline uint32_t site_group_count(uint32_t sites) { return (sites + SITES_PER_GROUP - 1) / SITES_PER_GROUP; }
static inline SiteGroup *tables_groups(const CodeTables *tables) {
    return (SiteGroup *)(tables->scopes + tables->scope_count);
}
static inline Dependency *tables_dependencies(const CodeTables *tables) {
    return (Dependency *)(tables_groups(tables) + site_group_count(tables->site_count));
}

enum {
    SITE_CATCHES = 1,  /* Some scope has a handler or a lock, so an exception cannot just pop the frame. */
    SITE_OUTDATED = 2, /* A trap that compiling again would avoid. */
    SITE_TAKES_EXCEPTIONS = SITE_CATCHES | SITE_OUTDATED, /* At a call, which is no trap: the code tests for one. */
    SITE_HAS_REGISTERS = 4,                               /* A mask of those that hold references. */
    SITE_HAS_SLOTS = 8,                                   /* A length, and a bitmap of those that do. */
    SITE_HAS_STATE = 16,                                  /* depth << RESUMPTION_BITS | resumption; a value list. */
    SITE_HAS_CALLEE = 32,                                 /* A MethodLink, for STUB_CALLEE_OF_SITE. */
    SITE_FLAG_BITS = 6,
};

typedef enum { WIDTH_NARROW, WIDTH_REFERENCE, WIDTH_WIDE, WIDTH_BITS = 2 } ValueWidth;
typedef enum { PLACE_REGISTER, PLACE_SLOT, PLACE_CONSTANT, PLACE_BITS = 2 } ValuePlace;

/* What the interpreter does with the site's instruction, unless an exception is pending. */
typedef enum __attribute__((packed)) {
    RESUME_TO_THROW,    /* Executes it, and it is sure to throw. The state has only what handlers can reach. */
    RESUME_BEFORE,      /* Executes it. */
    RESUME_AFTER,       /* Steps over it, as the callee or the stub has done its work. */
    RESUME_WITH_RESULT, /* Likewise, and pushes the result, whose ValueWidth is added to this. */
    RESUMPTION_BITS = 3,
} Resumption;

enum { STATE_LOCK_SLOT = 0 };

/* An object that the code never makes has a number for its reference, which is below that of any real one. Values of
 * STATE_OBJECT_LEVEL describe it: an array's length, the index of the dependency on its class, then the fields that are
 * not zero. */
enum { MOST_VIRTUAL_OBJECTS = 255, STATE_OBJECT_LEVEL = UINT8_MAX, LARGEST_VIRTUAL_SIZE = 1024 };
/* No field has these offsets. If the third is not null, it is the object, and none is to be made. The last has a bit
 * for each element. */
enum { VIRTUAL_CLASS, VIRTUAL_LOCK_COUNT, VIRTUAL_EXISTING, VIRTUAL_BOOLEANS };
typedef union {
    struct {
        uint32_t size_log2 : 2, offset : 10, object : 8;
    };
    uint32_t slot;
} VirtualField;

/* Where a frame has its references. */
typedef struct {
    uint32_t registers;
    Bytes slots; /* Bit i stands for slot i + 1. */
} ReferenceMap;

typedef struct {
    const CodeTables *tables;
    uint32_t flags, scope, bci;
    Resumption resumption;
    uint32_t depth;  /* Of the innermost operand stack, with SITE_HAS_STATE. */
    uint32_t values; /* One more than where its first list starts among the others, or 0. */
    Method *callee;
    ReferenceMap references;
} Site;

/* Where in `tables` the record for `pc` starts, or 0. */
uint32_t site_find(const CodeTables *tables, uint32_t pc);
void site_read(const CodeTables *tables, uint32_t record, Site *site);

/* One value of a frame state, and an iterator over them. The locals and operands that it passes over are zero. */
typedef struct {
    uint8_t level; /* Scopes out from the innermost, or STATE_OBJECT_LEVEL. */
    uint32_t slot; /* STATE_LOCK_SLOT, one more than its index among the locals and operands, or a VirtualField. */
    ValueWidth width;
    ValuePlace place;
    uint64_t number; /* The register, the slot or the constant. */
    const uint8_t *lists, *at;
    uint32_t left;
} SiteValue;
SiteValue site_values(const Site *site);
bool site_next_value(SiteValue *value);

static inline bool site_value_is_virtual(const SiteValue *value) {
    return value->place == PLACE_CONSTANT && value->width == WIDTH_REFERENCE && value->number &&
           value->number <= MOST_VIRTUAL_OBJECTS;
}
