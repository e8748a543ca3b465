/* Frame states: what the interpreter would need to take over at a node of the graph. */
#pragma once
#include "vm/code/machine.h"
#include "vm/code/sites.h"

typedef struct Node Node;

/* All but the first are full states, from which the interpreter can carry on. */
typedef enum __attribute__((packed)) {
    STATE_FAILING,   /* The instruction is sure to throw, so only what handlers can reach is kept. */
    STATE_SAFEPOINT, /* Garbage may be collected, an exception may come, and the frame may be marked. */
    STATE_RARE,      /* A trap. */
    STATE_OUTDATED,  /* A trap that compiling again would avoid. */
    STATE_THROWING,  /* The same, on a path that can only throw. */
} StateKind;

enum { NO_REGISTER = -1 };

/* In a state, they rise by level. */
typedef struct {
    Node *value;
    uint32_t slot; /* This and `level` are as in SiteValue. */
    uint8_t level;
    int8_t reg;
    bool must_exist; /* It is needed even if an exception comes, such as for lack of memory to make an object. */
} StateValue;

/* No two nodes share one. */
typedef struct {
    StateKind kind;
    JavaType result;       /* If the node completes its instruction, what it pushes, or void. Otherwise TYPE_NONE. */
    bool catches;          /* See SITE_CATCHES. */
    bool takes_exceptions; /* The code tests for one after this call. */
    uint16_t scope, bci, depth;
    uint32_t value_count;
    StateValue *values;
    /* From the allocator, for STATE_SAFEPOINT: the live references. */
    uint32_t reference_registers, spilled_reference_count;
    Node **spilled_references;
} FrameState;
