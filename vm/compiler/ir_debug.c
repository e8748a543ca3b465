/* Printing and checking the graph. */
#include "vm/classfile/names.h"
#include "vm/compiler/ir.h"
#include <inttypes.h>

#define AS_NAME(name, ...) #name,
static const char op_names[IR_OP_COUNT][20] = {IR_OPS(AS_NAME)};
static const char stub_names[STUB_COUNT][20] = {STUBS(AS_NAME)};
static const char order_names[][10] = {"plain", "opaque", "acquire", "release", "volatile"};

static void print_value(const Node *value, FILE *out) {
    if (!node_is_constant(value))
        fprintf(out, " v%u", value->id);
    else if (value->link)
        fprintf(out, " @%x", space_offset(value->link));
    else
        fprintf(out, " %" PRId64, value->bits);
}

static void print_node(const Node *node, FILE *out) {
    fprintf(out, "  v%u:%c = %s", node->id, node->type, op_names[node->op]);
    if (node->op == IR_STUB) fprintf(out, ".%s", stub_names[node->stub]);
    if (node->op != IR_STUB && node->variant) fprintf(out, ".%u", node->variant);
    if (node->value_type) fprintf(out, ".%c", node->value_type);
    if (node->order) fprintf(out, ".%s", order_names[node->order]);
    if (node->bits) fprintf(out, " #%" PRId64, node->bits);
    for (uint32_t i = 0; i < node_operand_count(node); i++) {
        if (i == node->input_count) fputs(" |", out);
        print_value(*node_operand(node, i), out);
    }
    if (node->op == IR_CALL && node->link) fprintf(out, " %s", METHOD_JAVA_NAME((const Method *)node->link));
    if (node->state) fprintf(out, " (scope %u, bci %u)", node->state->scope, node->state->bci);
    if (node->reg != NO_REGISTER) fprintf(out, " r%d", node->reg);
    if (node->slot) fprintf(out, " s%u", node->slot);
    fputc('\n', out);
}

void graph_print(const Graph *graph, FILE *out) {
    for (size_t i = 0; i < graph->scopes.count; i++)
        fprintf(out, "scope %zu: %s\n", i, METHOD_JAVA_NAME(GET(graph->scopes.items[i].method)));
    FOR_BLOCKS(block, graph) {
        fprintf(out, "b%u: x%.3f%s%s ->", block->index, block->frequency, block->is_cold ? " cold" : "",
                block->is_loop_header ? " loop" : "");
        for (uint32_t i = 0; i < block->successor_count; i++) fprintf(out, " b%u", block->successors[i]->index);
        fputc('\n', out);
        FOR_NODES(phi, block->phis) print_node(phi, out);
        FOR_NODES(node, block->first) print_node(node, out);
    }
}

static void require(bool holds, const Graph *graph, const Block *block, const char *what) {
    if (holds) return;
    graph_print(graph, stderr);
    fatal("block b%u of the graph %s", block->index, what);
}

/* `made` has the nodes of the blocks checked so far, and those of this one up to the use. */
static void check_operand(const Graph *graph, const Block *block, const Node *value, const Bits *made) {
    require(value->type != TYPE_VOID, graph, block, "uses a node that has no value");
    if (node_is_constant(value)) return;
    require(bits_has(made, value->id), graph, block, "uses a value before it is made");
    require(graph->is_irreducible || block_dominates(value->block, block), graph, block,
            "uses a value that does not dominate it");
}

static void check_phi(const Graph *graph, const Block *block, const Node *phi, const Bits *made) {
    require(phi->block == block && phi->input_count == block->predecessor_count, graph, block,
            "has a phi of another block, or of the wrong size");
    for (uint32_t i = 0; i < phi->input_count; i++) {
        require(phi->inputs[i]->type == phi->type, graph, block, "has a phi of mixed types");
        check_operand(graph, block->predecessors[i], phi->inputs[i], made);
    }
}

static bool is_among(const Block *block, Block *const *blocks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (blocks[i] == block) return true;
    return false;
}

/* By induction over any path, a block that dominates each predecessor of another dominates that too. */
static void check_edges(const Graph *graph, const Block *block) {
    require(block->is_listed && graph->blocks.items[block->index] == block, graph, block, "is not at its index");
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const Block *successor = block->successors[i];
        require(successor->is_listed, graph, block, "has an unfinished successor");
        require(is_among(block, successor->predecessors, successor->predecessor_count), graph, block,
                "is unknown to a successor");
        require(block->last->op == IR_GOTO || successor->predecessor_count == 1, graph, block, "has a critical edge");
    }
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const Block *from = block->predecessors[i];
        require(from->is_listed && is_among(block, from->successors, from->successor_count), graph, block,
                "is unknown to a predecessor");
        require((from->index >= block->index) == (block->is_loop_header && i), graph, block, "is out of order");
        require(block_dominates(block->dominator, from), graph, block, "can be reached past its dominator");
    }
}

static void check_node(const Graph *graph, const Block *block, const Node *node, const Bits *made) {
    require(node->block == block, graph, block, "has a node of another block");
    require(node->next ? node->op < IR_GOTO : node == block->last && (node->op >= IR_GOTO || node->op == IR_STUB),
            graph, block, "does not have one end");
    require(node->op != IR_POLL || (block->is_loop_header && node == block->first), graph, block,
            "has a loop's poll elsewhere than at the start of a header");
    for (uint32_t i = 0; i < node_operand_count(node); i++) check_operand(graph, block, *node_operand(node, i), made);
}

void graph_check(const Graph *graph) {
    Bits *made = memory_allocate(bits_words(graph->node_count) * sizeof *made);
    FOR_BLOCKS(block, graph) {
        require(block->first, graph, block, "is empty");
        check_edges(graph, block);
        FOR_NODES(phi, block->phis) bits_add(made, phi->id);
        FOR_NODES(node, block->first) {
            check_node(graph, block, node, made);
            bits_add(made, node->id);
        }
    }
    FOR_BLOCKS(block, graph) { FOR_NODES(phi, block->phis) check_phi(graph, block, phi, made); }
    free(made);
}
