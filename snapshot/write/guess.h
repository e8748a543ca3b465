/* Guessing the branches and receivers of a method that ran, from its bytecode and call_graph.h. */
#pragma once
#include "snapshot/write/call_graph.h"

typedef struct {
    const Method *callee;
    float runs; /* For each run of the caller. */
} GuessedCall;
typedef VEC(GuessedCall) GuessedCalls;

/* Overwrites the method's profile, and leaves its count of calls zero. The result is for the caller to free. */
GuessedCalls guess_profile(Method *method);
