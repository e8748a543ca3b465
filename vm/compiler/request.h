/* What the compiler is asked for. */
#pragma once
#include "vm/code/code.h"

enum { NOT_OSR = UINT32_MAX };

typedef struct {
    Method *method;
    uint32_t osr_bci;          /* Such code takes the address of an interpreted frame's locals, and its lock. */
    const StoredLinks *stored; /* NULL for the JIT. */
    CodeConstants *constants;  /* For the JIT: gains each object that the code holds or has drawn a conclusion from. */
    bool speculates;           /* Branches that never ran become traps. */
    bool samples_receivers;    /* See feedback.h. */
    bool counts_down;          /* Its start and its loops count down to STUB_SAMPLE, so that samples need no clock. */
    bool is_hot;               /* For the optimized tier, or its stored counterpart: the run spends its time here. */
    /* May be NULL. Called before each instruction is parsed, when every object that the graph knows is among
     * `constants`. Then once with true: nothing more will be linked, or read from the heap. */
    void (*checkpoint)(bool is_built);
} CompileRequest;

/* Only such code may count on this run's objects and classes, and on this processor's vectors. */
static inline bool request_is_for_optimized_tier(const CompileRequest *request) {
    return request->is_hot && !request->stored;
}

/* Runs the passes. NULL if the method is too large. Release it with stored_code_free. */
CompiledMethod *compile(const CompileRequest *request);
