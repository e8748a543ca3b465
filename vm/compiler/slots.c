/* Giving spilled values their slots, and each edge the moves that take one block's registers to the next one's.
 *
 * A slot is taken from the position at which its value is made to the last at which the value is live.
 * The holes in between are ignored. That makes sharing the colouring of an interval graph, which is greedy: the values
 * come in the order of their positions, and each takes the first slot whose last owner has ended. Slots of each size
 * are shared apart, so each keeps its alignment.
 *
 * A phi without a register is the exception, as the edges write its slot from outside its interval. But there are no
 * critical edges, so whatever is live on such an edge is either live into the phi's block, and so overlaps the phi, or
 * an input of the edge's moves, which are made as if all at once. */
#include "vm/compiler/moves.h"
#include "vm/compiler/passes.h"
#include "vm/compiler/target.h"

/* Frames stay well within the reserve below a thread's stack limit. */
enum { MOST_SLOTS = 16384 };

/* The slots of one size, by the position at which each falls free. */
typedef VEC(uint32_t) SlotPool;

static void take_slot(Graph *graph, SlotPool *pool, Node *value) {
    size_t index = 0;
    while (index < pool->count && pool->items[index] >= value->position) index++;
    if (index == pool->count) VEC_EXTEND(pool, 1);
    pool->items[index] = value->live_until > value->position ? value->live_until : value->position;
    value->slot = (uint16_t)(index + 1);
    graph->budget.work += index;
}

/* Narrow slots lie nearest to the frame pointer, where their addresses are short. */
static void assign(Graph *graph, uint32_t words) {
    SlotPool pool = {0};
    const uint32_t first = ALIGN_UP(graph->slot_count, words);
    FOR_BLOCKS(block, graph) {
        Node *const lists[] = {block->phis, block->first};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            FOR_NODES(value, lists[i]) {
                if (!value->is_spilled || type_words(value->type) != words || graph_is_too_large(graph)) continue;
                take_slot(graph, &pool, value);
                value->slot = (uint16_t)(first + value->slot * words);
            }
        }
    }
    if (pool.count) graph->slot_count = first + (uint32_t)pool.count * words;
    free(pool.items);
}

static void connect(Graph *graph, Block *block) {
    const Block *target = block->successors[0];
    const Node *jump = block->last;
    Move moves_in_registers[MAX_REGISTERS];
    Move *moves = jump->input_count ? GRAPH_NEW(graph, Move, jump->input_count + MAX_REGISTERS) : moves_in_registers;
    uint32_t count = 0;
    FOR_NODES(phi, target->phis) {
        moves[count] = (Move){location_of(phi, phi->reg), location_of(jump->inputs[count], jump->input_regs[count]),
                              jump->inputs[count]};
        count++;
    }
    for (int reg = 0; reg < MAX_REGISTERS; reg++) {
        const Node *value = target->entry_registers[reg];
        if (value && value->block != target && block->exit_registers[reg] != value)
            moves[count++] =
                (Move){in_register(reg), location_of(value, register_holding(block->exit_registers, value)), value};
    }
    if (count) block->moves = moves_order(graph, moves, &count);
    block->move_count = count;
}

bool pass_assign_slots(Graph *graph) {
    const uint32_t widest = type_words(graph->has_vectors ? vector_type(target_api_vector_size()) : TYPE_LONG);
    for (uint32_t words = 1; words <= widest; words *= 2) assign(graph, words);
    FOR_BLOCKS(block, graph) {
        if (block->last->op == IR_GOTO) connect(graph, block);
    }
    return graph->slot_count <= MOST_SLOTS && !graph_is_too_large(graph);
}
