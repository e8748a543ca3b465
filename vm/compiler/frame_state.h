/* Frame states: what the interpreter would need to take over at a node of the graph. */
#pragma once
#include "types.h"

typedef struct Node Node;

/* A method's place in the tree of inlined calls. The root is scope 0. */
typedef struct {
    MethodLink method;
    uint16_t caller;
    uint16_t caller_bci, caller_depth; /* Where the caller stands, and the operands that it holds meanwhile. */
    uint16_t has_foreign_link;         /* Then the code's tables must name it, for discard.h. */
} InlinedScope;

typedef enum __attribute__((packed)) {
    STATE_CALLING,  /* May collect garbage, and may come back with an exception. */
    STATE_FAILING,  /* The interpreter will execute the instruction, which is sure to throw. */
    STATE_DOOMED,   /* The interpreter will carry on to an athrow. */
    STATE_RARE,     /* The interpreter will carry on. */
    STATE_PAUSING,  /* As STATE_CALLING, but the interpreter may be made to carry on. */
    STATE_OUTDATED, /* The interpreter will carry on, and compiling again would help. */
} StateKind;

enum { NO_REGISTER = -1, MAX_REGISTERS = 32, STATE_LOCK_SLOT = 0 };

typedef struct {
    Node *value;
    uint32_t slot; /* STATE_LOCK_SLOT, or one more than its index among the locals and operands. */
    uint8_t level; /* Scopes out from the innermost. */
    int8_t reg;
    bool must_exist; /* It is needed even if an exception comes, such as for lack of memory to make an object. */
} StateValue;

/* An object that the code never makes has a number for its reference, which is below that of any real one. Values of
 * STATE_OBJECT_LEVEL describe it: an array's length, the class's offset, then the fields that are not zero. */
enum { MOST_VIRTUAL_OBJECTS = 255, STATE_OBJECT_LEVEL = 63, LARGEST_VIRTUAL_SIZE = 1024 };
typedef union {
    struct {
        uint32_t size_log2 : 2, offset : 10, object : 8;
    };
    uint32_t slot;
} VirtualField;

/* What the interpreter would need at a node. No two nodes share one. */
typedef struct {
    StateKind kind;
    bool catches;          /* Some scope has a handler or a lock, so an exception cannot just pop the frame. */
    bool takes_exceptions; /* The code tests for one after this call. */
    uint16_t scope, bci, depth;
    uint32_t value_count;
    StateValue *values;
    /* From the allocator, for STATE_CALLING and STATE_PAUSING: the live references. */
    uint32_t reference_registers, spilled_reference_count;
    Node **spilled_references;
} FrameState;
