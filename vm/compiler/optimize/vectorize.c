/* The vectorizer: runs most turns of a counted loop several at a time, and leaves the loop itself as it is.
 *
 * It applies to a loop that runs in strips (counted_loops.c), has no test left but its counter's, and accesses
 * consecutive elements. Between two strips, one IR_VECTOR_LOOP runs as many whole vectors as are left, up to a strip's
 * worth of work, and the loop's phis then jump ahead by those turns. What remains is the scalar loop's:
 *
 *     header:  if (i < end) { body; i++; goto header; }
 *              if (i < limit) { poll; n = whole vectors; kernel(i, n); i += n; end = ...; goto header; }
 *
 * So at each safepoint a whole number of turns is done, and the frame state is that of the scalar loop.
 *
 * A kernel runs each access for all its lanes before the next access. That changes the result only if an access meets,
 * in one turn, an element that an earlier access of the body meets in a later turn of the same vector. So the later
 * access must not run ahead of the earlier one by less than a vector, if either stores. Where the indexes do not show
 * that, the addresses are compared, and if they are too close the kernel gets no turns. */
#include "vm/compiler/optimize/vectorize.h"
#include "vm/compiler/target.h"

enum { FEWEST_LANES = 4, FARTHEST_ELEMENT = 1 << 20 };

/* Planning. */

static bool is_same_stream(const Stream *a, const Stream *b) {
    return a->array == b->array && a->element == b->element && a->index.invariant == b->index.invariant &&
           llabs(a->index.constant - b->index.constant) <= FARTHEST_ELEMENT;
}

/* False, with nothing done, unless each turn accesses the next element, in the direction of the other accesses. */
static bool add_access(VectorPlan *plan, const Node *node) {
    Loop *loop = plan->loop;
    Stream stream = {.element = node->value_type};
    if (node->address != AT_ELEMENT || node->value_type == TYPE_REF || plan->access_count == MOST_ACCESSES ||
        !loop_always_runs(loop, node->block))
        return false;
    stream.array = node->inputs[0];
    if (!is_invariant(loop, stream.array) || !loop_find_linear(loop, plan->counter, node->inputs[1], &stream.index))
        return false;
    const int64_t stride = stream.index.factor * plan->counter->step;
    if (llabs(stride) != 1 || (plan->access_count && plan->descends != (stride < 0))) return false;
    uint32_t index = 0;
    while (index < plan->stream_count && !is_same_stream(&plan->streams[index], &stream)) index++;
    if (index == MOST_STREAMS) return false;
    if (index == plan->stream_count) plan->streams[plan->stream_count++] = stream;
    const int64_t elements = stream.index.constant - plan->streams[index].index.constant;
    plan->accesses[plan->access_count++] = (Access){node, index, node->bits + elements * type_size(stream.element)};
    plan->descends = stride < 0;
    return true;
}

/* A value that has no effect matters only if a kernel needs it. */
static bool plan_node(VectorPlan *plan, const Node *node) {
    const Loop *loop = plan->loop;
    if (node->op == IR_LOAD || node->op == IR_STORE)
        return !node->state && !node->order && (add_access(plan, node) || node->op == IR_LOAD);
    if (node == plan->counter->tester || node->op == IR_POLL || node->op == IR_GOTO) return true;
    if (node->op != IR_BRANCH) return !(ir_op_flags[node->op] & IRF_EFFECT);
    return loop_holds(loop, node->block->successors[0]) && loop_holds(loop, node->block->successors[1]);
}

/* A kernel has one result. So there can be several reductions only where reading the arrays again does no harm. */
static bool plan_kernels(VectorPlan *plan) {
    bool stores = false;
    for (uint32_t i = 0; i < plan->access_count; i++) stores |= plan->accesses[i].node->op == IR_STORE;
    FOR_NODES(phi, plan->loop->header->phis) {
        if (loop_step_of(plan->loop, phi)) continue;
        if (phi->type != TYPE_INT && phi->type != TYPE_LONG) return false;
        if (plan->kernel_count == (stores ? 1 : MOST_REDUCTIONS)) return false;
        plan->kernels[plan->kernel_count++].reduced = phi;
    }
    if (stores) plan->kernel_count = 1;
    for (uint32_t i = 0; i < plan->kernel_count; i++)
        plan->kernels[i].steps = GRAPH_NEW(plan->loop->b.graph, VectorKernel, 1);
    return plan->kernel_count;
}

/* Arrays of different types are different arrays, but an intrinsic may access one as another type. */
static bool may_conflict(const Access *a, const Access *b) {
    if (a->node->op == IR_LOAD && b->node->op == IR_LOAD) return false;
    return a->node->value_type == b->node->value_type || !a->node->is_bounds_checked || !b->node->is_bounds_checked;
}

static int64_t vector_bytes(const VectorPlan *plan, const Access *access) {
    return (int64_t)plan->lanes * type_size(access->node->value_type);
}

#define FOR_CONFLICTS(earlier, later, plan)                                                                \
    for (const Access *later = (plan)->accesses; later < (plan)->accesses + (plan)->access_count; later++) \
        for (const Access *earlier = (plan)->accesses; earlier < later; earlier++)                         \
            if (may_conflict(earlier, later))

static bool translates(VectorPlan *plan) {
    FOR_CONFLICTS(earlier, later, plan) {
        const int64_t lead = (later->displacement - earlier->displacement) * (plan->descends ? -1 : 1);
        if (vector_bytes(plan, earlier) != vector_bytes(plan, later)) return false;
        if (earlier->stream == later->stream && lead > 0 && lead < vector_bytes(plan, later)) return false;
    }
    for (uint32_t i = 0; i < plan->kernel_count; i++)
        if (!kernel_translate(plan, &plan->kernels[i])) return false;
    return true;
}

VectorPlan *vector_plan(Loop *loop, const Counter *counter, int64_t most_turns) {
    Graph *graph = loop->b.graph;
    const int64_t step = llabs(counter->step);
    if (!graph->request.is_hot || graph->is_irreducible || loop->header->predecessor_count != 2 || step & (step - 1))
        return NULL;
    ASSERT(!graph->request.stored, "a snapshot would depend on the processor's vectors");
    VectorPlan plan = {.loop = loop, .counter = counter};
    FOR_BLOCKS(block, loop) {
        FOR_NODES(node, block->first) {
            if (!plan_node(&plan, node)) return NULL;
        }
    }
    if (!plan_kernels(&plan)) return NULL;
    for (plan.lanes = target_vector_size(); plan.lanes >= FEWEST_LANES; plan.lanes /= 2)
        if (most_turns >= 2 * (int64_t)plan.lanes && translates(&plan))
            return memcpy(GRAPH_NEW(graph, VectorPlan, 1), &plan, sizeof plan);
    return NULL;
}

uint32_t vector_lanes(const VectorPlan *plan) { return plan->lanes; }

/* Running. */

static Node *stream_address(Builder *b, const Stream *stream, Node *counter) {
    Node *index = binary_with(b, IR_ADD, binary_with(b, IR_MUL, counter, stream->index.factor), stream->index.constant);
    if (stream->index.invariant) index = binary(b, IR_ADD, index, stream->index.invariant);
    Node *offset = binary_with(b, IR_MUL, convert(b, index, TYPE_LONG), type_size(stream->element));
    return append(b, &(Node){.op = IR_ADDRESS, .type = TYPE_LONG, .is_non_null = true, INPUTS(stream->array, offset)});
}

static Node *unless_too_close(const VectorPlan *plan, Builder *b, Node *const *addresses, Node *turns) {
    FOR_CONFLICTS(earlier, later, plan) {
        if (earlier->stream == later->stream) continue;
        const Access *high = plan->descends ? earlier : later, *low = plan->descends ? later : earlier;
        Node *distance = binary(b, IR_SUB, addresses[high->stream], addresses[low->stream]);
        Node *lead_less_one = binary_with(b, IR_ADD, distance, high->displacement - low->displacement - 1);
        const Test is_close = {IF_BELOW, lead_less_one, constant(b, TYPE_LONG, vector_bytes(plan, later) - 1), false};
        turns = loop_select(b, is_close, int_constant(b, 0), turns);
    }
    return turns;
}

Node *vector_run(VectorPlan *plan, Builder *b, Node *turns) {
    Node *addresses[MOST_STREAMS] = {0};
    for (uint32_t i = 0; i < plan->stream_count; i++)
        addresses[i] = stream_address(b, &plan->streams[i], plan->counter->test.left);
    turns = unless_too_close(plan, b, addresses, turns);
    for (Kernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++) {
        kernel->inputs[0] = turns;
        for (uint32_t i = 0; i < plan->stream_count; i++) kernel->inputs[1 + i] = addresses[i];
        kernel->node = append(b, &(Node){.op = IR_VECTOR_LOOP,
                                         .type = kernel->reduced ? kernel->reduced->type : TYPE_VOID,
                                         .kernel = kernel->steps,
                                         .inputs = kernel->inputs,
                                         .input_count = kernel->input_count});
    }
    return turns;
}

Node *vector_reduce(const VectorPlan *plan, Builder *b, Node *phi) {
    for (const Kernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++)
        if (kernel->reduced == phi) return binary(b, kernel->steps->reduction, phi, kernel->node);
    return NULL;
}
