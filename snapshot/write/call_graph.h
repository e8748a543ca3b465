/* What a call may have reached in training, judged only by which classes were loaded and which methods ran. The world
 * is stopped, and all that can be linked is. */
#pragma once
#include "bytecode.h"
#include "loader.h"

/* A list of targets ends here, or a program's calls times its lambdas would cost too much. */
enum { MANY_TARGETS = 64 };

typedef struct {
    MethodVec methods; /* Those that ran, or that leave no trace of it, as natives. None: the call never ran. */
    /* For a virtual call, the only class that it can have had, or NULL. Picking the likeliest of several loses time. */
    Class *receiver;
} CallTargets;

/* Targets are listed in the order of `classes`, which must stay until call_graph_end. */
void call_graph_begin(const ClassVec *classes);
void call_graph_end(void);

const CallTargets *call_graph_targets(const Method *caller, const Insn *invoke);
