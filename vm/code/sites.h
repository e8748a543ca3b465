/* A compiled method's tables: a record for each place in its code at which the runtime may look at its frame. A site
 * is known by a return address; one that faults on null, by the address after its instruction's first byte. */
#pragma once
#include "vm/code/code.h"
#include "vm/compiler/moves.h"

/* Followed by an index of every SITES_PER_GROUPth record, and then the records, whose numbers have 7 bits to a byte. */
typedef struct {
    uint32_t site_count;
    uint16_t scope_count;
    bool is_osr : 1, has_head : 1, has_virtual_objects : 1;
    bool is_hot : 1; /* Otherwise each poll in a loop has STATE_PAUSING. */
    uint8_t unused_bits : 4, unused;
    InlinedScope scopes[];
} CodeTables;

enum {
    SITE_CATCHES = 1,                                     /* See FrameState.catches. */
    SITE_OUTDATED = 2,                                    /* See STATE_OUTDATED. */
    SITE_TAKES_EXCEPTIONS = SITE_CATCHES | SITE_OUTDATED, /* At a call, which is never outdated. See FrameState. */
    SITE_HAS_CALLEE = 4,
    SITE_HAS_REGISTERS = 8,
    SITE_HAS_SLOTS = 16,
    SITE_HAS_VALUES = 32,
    SITE_IS_EXIT = 64, /* See IR_EXIT. It is known by its address as a fault is. */
    SITE_FLAG_BITS = 7,
};

typedef struct {
    uint32_t pc; /* From the code's start. */
    const FrameState *state;
    const Method *callee; /* For STUB_CALLEE_OF_SITE; may be NULL. */
    bool is_fault;        /* It needs no references, whatever its state. */
    bool is_exit;
} EmittedSite;

/* `sites` rise. */
void sites_encode(Graph *graph, const EmittedSite *sites, size_t count, CompiledMethod *compiled);

typedef struct {
    const CodeTables *tables;
    uint32_t flags, scope, bci;
    Method *callee;
    uint32_t reference_registers;
    Bytes reference_slots;       /* Bit i stands for slot i + 1. */
    uint32_t depth, values_left; /* The innermost operand stack's depth counts only with SITE_HAS_VALUES. */
    const uint8_t *next_value;
} Site;

/* Where in `tables` the record for `pc` starts, or 0. */
uint32_t site_find(const CodeTables *tables, uint32_t pc);
void site_read(const CodeTables *tables, uint32_t record, Site *site);
/* Gives `visit` the place of each exit, as site_find takes it. */
void sites_visit_exits(const CodeTables *tables, void (*visit)(uint32_t pc, void *context), void *context);

typedef enum { WIDTH_NARROW, WIDTH_REFERENCE, WIDTH_WIDE } ValueWidth;

typedef struct {
    uint32_t level, slot; /* As in StateValue. */
    ValueWidth width;
    LocationKind kind;
    uint64_t number; /* The register, the slot or the constant. */
} SiteValue;
bool site_next_value(Site *site, SiteValue *value);
