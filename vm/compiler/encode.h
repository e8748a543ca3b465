/* Writing a compiled method's tables, in the format of vm/code/sites.h. */
#pragma once
#include "vm/code/code.h"
#include "vm/compiler/ir.h"

typedef struct {
    uint32_t pc; /* From the code's start. */
    const FrameState *state;
    const Method *callee; /* For STUB_CALLEE_OF_SITE; may be NULL. */
    bool is_fault;        /* It needs no references, whatever its state. */
} EmittedSite;

/* `sites` rise. Needs registers and slots. */
void encode_tables(Graph *graph, const EmittedSite *sites, size_t count, CompiledMethod *compiled);
