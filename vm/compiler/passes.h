/* The compiler's passes, in the order that compile.c runs them. False means that the method is too large. */
#pragma once
#include "vm/compiler/ir.h"

/* Parses the request's bytecode, inlining, folding and numbering values on the way. */
bool pass_build(Graph *graph);
/* Removes redundant phis and dead nodes, and gives each IR_GOTO its inputs. */
bool pass_clean(Graph *graph);
/* Fills Graph.layout: likely paths fall through, and cold blocks come last. */
bool pass_lay_out(Graph *graph);
/* Needs a clean graph. Numbers positions, and finds live sets, uses and register hints. */
bool pass_find_liveness(Graph *graph);
/* Needs liveness. Places every operand and result in a register or a slot. */
bool pass_allocate_registers(Graph *graph);
/* Needs registers. Numbers the slots, and orders the moves on each edge. */
bool pass_assign_slots(Graph *graph);
