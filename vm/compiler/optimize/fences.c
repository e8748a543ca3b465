/* Dropping the fence of a volatile store into an object that no other thread can know yet, as in a constructor.
 *
 * The fence keeps later loads from passing the store. A thread could tell only by finding the field's earlier value,
 * and it gets the object from a later store. The blocks come in an order in which only back edges lead upwards. So
 * unless a loop starts between the allocation and the store, whatever can let the object out in time is listed between
 * them. */
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/passes.h"
#include "vm/compiler/target.h"

static bool accesses_field(const Node *node) {
    return node->op >= IR_LOAD && node->op <= IR_MARK_CARD && node->address == AT_OBJECT;
}

static void note_published(const Node *node, Bits *published) {
    for (uint32_t i = accesses_field(node); i < node->input_count; i++) bits_add(published, node->inputs[i]->id);
}

bool pass_drop_fences(Graph *graph) {
    /* Otherwise the store that publishes the object could pass this one. */
    if (graph->is_irreducible || target_needs_fence(ORDER_RELEASE)) return true;
    Bits *published = GRAPH_NEW(graph, Bits, bits_words(graph->node_count));
    uint32_t latest_header = 0;
    FOR_BLOCKS(block, graph) {
        if (block->is_loop_header) latest_header = block->index;
        FOR_NODES(phi, block->phis) note_published(phi, published);
        FOR_NODES(node, block->first) {
            note_published(node, published);
            if (node->op != IR_STORE || node->order != ORDER_VOLATILE || !accesses_field(node)) continue;
            const Node *object = node->inputs[0];
            if (node_is_new(object) && object->block->index >= latest_header && !bits_has(published, object->id))
                node->order = ORDER_RELEASE;
        }
    }
    return true;
}
