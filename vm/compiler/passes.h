/* The compiler's passes, in the order that compile.c runs them. False means that the method is too large. */
#pragma once
#include "vm/compiler/ir.h"

/* The debug build leaves out the passes, and the steps for loops, that THAW_SKIP_PASSES names. */
static inline bool pass_is_on(const char *name) {
    const char *skipped = ASSERTIONS_ON ? getenv("THAW_SKIP_PASSES") : NULL;
    return !skipped || !strstr(skipped, name);
}

/* Parses the request's bytecode, inlining, folding and numbering values on the way. */
bool pass_build(Graph *graph);
/* Applies replacements, and removes redundant phis and dead nodes. The passes that change the graph need it pruned, and
 * leave it so. */
bool pass_prune(Graph *graph);
/* Lowers IR_BOX and IR_UNBOX, and does without the objects of the Vector API where it can. */
bool pass_remove_boxes(Graph *graph);
/* For hot code: does without the objects that do not escape. */
bool pass_remove_objects(Graph *graph);
/* Makes a release of a volatile store into an object that no other thread knows yet. */
bool pass_drop_fences(Graph *graph);
/* Moves invariants and range checks out of hot loops, and the poll out of the turns of counted ones. */
bool pass_optimize_loops(Graph *graph);
/* Turns small branches that go both ways into IR_SELECT. */
bool pass_make_selects(Graph *graph);
/* Drops a test for null where the next access can fault in its place. */
bool pass_merge_null_checks(Graph *graph);
/* Gives each IR_GOTO its inputs. From here on the graph keeps its shape. */
bool pass_give_phi_inputs(Graph *graph);
/* Fills Graph.layout: likely paths fall through, and cold blocks come last. */
bool pass_lay_out(Graph *graph);
/* Numbers positions, and finds live sets, uses and register hints. */
bool pass_find_liveness(Graph *graph);
/* Needs liveness. Places every operand and result in a register or a slot. */
bool pass_allocate_registers(Graph *graph);
/* Needs registers. Stores each spilled value where it is made, or where it loses its register if that is rarer. */
bool pass_place_spills(Graph *graph);
/* Needs spills. Numbers the slots, and orders the moves on each edge. */
bool pass_assign_slots(Graph *graph);

/* Needs every pass to have run. Stops the VM unless each operand, each value of a frame state and each live reference
 * is where the allocator says. */
void allocation_check(const Graph *graph);
