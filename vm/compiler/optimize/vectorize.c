/* The vectorizer: runs most turns of a counted loop several at a time, and leaves the loop itself as it is.
 *
 * It applies to a loop that runs in strips (strips.c), has lost its range checks, and accesses evenly spaced elements,
 * of arrays or through Unsafe. Between two strips, one IR_VECTOR_LOOP runs as many turns as it can, up to a strip's
 * worth of work, and the loop's phis then jump ahead by those turns. What remains is the scalar loop's:
 *
 *     header:  if (i < end) { body; i++; goto header; }
 *              if (i < limit) { poll; n = turns for vectors; kernel(i, n); i += n; end = ...; goto header; }
 *
 * So at each safepoint a whole number of turns is done, and the frame state is that of the scalar loop.
 *
 * A kernel runs each access for all its lanes before the next access. That changes the result only if an access meets,
 * in one turn, an element that an earlier access of the body meets in a later turn of the same vector. So the later
 * access must not run ahead of the earlier one by less than a vector, if either stores. Where the indexes do not show
 * that, the addresses are compared, and if they are too close the kernel gets no turns.
 *
 * The loop may have other exits and checks, if they depend on the elements. A kernel then stops before the round in
 * which one would be taken, and the scalar loop finds it. That round has read elements that the loop might not, so each
 * must be known to lie in its array. */
#include "vm/compiler/optimize/vectorize.h"
#include "vm/compiler/target.h"
#include <sys/param.h>

enum { FEWEST_LANES = 4, LARGEST_GROUP = 8, FEWEST_TURNS_TO_STOP = 40, WIDEST_LANE = 8, FARTHEST_ELEMENT = 1 << 20 };

/* Planning. */

static bool is_same_stream(const Stream *a, const Stream *b) {
    return a->array == b->array && a->element == b->element && a->stride == b->stride &&
           a->index.type == b->index.type && a->index.invariant == b->index.invariant &&
           (uint64_t)(a->index.constant - b->index.constant + FARTHEST_ELEMENT) <= 2 * (uint64_t)FARTHEST_ELEMENT;
}

static int64_t unit_of(const Stream *stream) { return stream->index.type == TYPE_INT ? type_size(stream->element) : 1; }

static bool find_stream(const VectorPlan *plan, const Node *node, Stream *stream) {
    Node *index = node->inputs[0];
    *stream = (Stream){.element = node->value_type};
    if (node->address == AT_ELEMENT || index->op == IR_ADDRESS) {
        Node *const *parts = node->address == AT_ELEMENT ? node->inputs : index->inputs;
        stream->array = parts[0];
        index = parts[1];
    }
    return (!stream->array || is_invariant(plan->loop, stream->array)) &&
           loop_find_linear(plan->loop, plan->counter, index, &stream->index);
}

/* A load with gaps reads up to the next turn's element. */
static bool suits_vectors(const Node *node, int64_t stride) {
    const int64_t size = type_size(node->value_type);
    return llabs(stride) == size || (node->op == IR_LOAD && stride > size && stride <= WIDEST_LANE && powerof2(stride));
}

/* False, with nothing done, unless the stride suits, and has the direction of the other accesses. */
static bool add_access(VectorPlan *plan, const Node *node) {
    Stream stream;
    if ((node->address != AT_ELEMENT && node->address != AT_RAW) || node->value_type == TYPE_REF ||
        plan->access_count == MOST_ACCESSES || !loop_always_runs(plan->loop, node->block) ||
        !find_stream(plan, node, &stream))
        return false;
    const int64_t stride = stream.index.factor * plan->counter->step * unit_of(&stream) / plan->group;
    if (!suits_vectors(node, stride) || (plan->access_count && plan->descends != (stride < 0))) return false;
    stream.stride = (uint32_t)llabs(stride);
    uint32_t index = 0;
    while (index < plan->stream_count && !is_same_stream(&plan->streams[index], &stream)) index++;
    if (index == MOST_STREAMS) return false;
    if (index == plan->stream_count) plan->streams[plan->stream_count++] = stream;
    const int64_t units = stream.index.constant - plan->streams[index].index.constant;
    plan->accesses[plan->access_count++] = (Access){node, index, node->bits + units * unit_of(&stream)};
    plan->descends = stride < 0;
    return true;
}

/* A value that has no effect matters only if a kernel needs it. */
static bool plan_node(VectorPlan *plan, const Node *node) {
    const bool is_plain_access = (node->op == IR_LOAD || node->op == IR_STORE) && !node->state && !node->order;
    if ((is_plain_access && add_access(plan, node)) || loop_may_skip(plan->loop, plan->counter, node)) return true;
    if ((node->op != IR_CHECK && node->op != IR_BRANCH) || plan->stop_count == MOST_STOPS) return false;
    plan->stops[plan->stop_count++] = node;
    return true;
}

/* Whether `twin` computes what `value` does, from the accesses that come `shift` later. A value that is used
 * twice is compared twice, so the effort needs a bound. */
static bool is_twin(const VectorPlan *plan, const Node *value, const Node *twin, uint32_t shift, int *effort) {
    if (is_invariant(plan->loop, value)) return value == twin;
    for (uint32_t i = 0; value->op == IR_LOAD && i + shift < plan->access_count; i++)
        if (plan->accesses[i].node == value) return plan->accesses[i + shift].node == twin;
    if (!node_is_arithmetic(value) || ++*effort > MOST_VECTOR_STEPS || twin->op != value->op ||
        twin->type != value->type || twin->value_type != value->value_type || twin->bits != value->bits ||
        twin->variant != value->variant)
        return false;
    for (uint32_t i = 0; i < value->input_count; i++)
        if (!is_twin(plan, value->inputs[i], twin->inputs[i], shift, effort)) return false;
    return true;
}

/* A body that does the same to each of a group of elements in turn is vectorized as its first part. */
static bool keep_first_part(VectorPlan *plan) {
    const uint32_t part = plan->access_count / plan->group;
    if (plan->access_count % plan->group || plan->descends || plan->stop_count || vector_reads_ahead(plan) ||
        plan->kernels[0].reduced)
        return false;
    for (const Access *next = plan->accesses + part; next < plan->accesses + plan->access_count; next++) {
        const Node *node = next[-(int)part].node, *twin = next->node;
        const uint32_t last = node->input_count - 1;
        if (twin->op != node->op || next->stream != next[-(int)part].stream ||
            next->displacement != next[-(int)part].displacement + type_size(node->value_type) ||
            (node->op == IR_STORE &&
             !is_twin(plan, node->inputs[last], twin->inputs[twin->input_count - 1], part, &(int){0})))
            return false;
    }
    plan->access_count = part;
    return true;
}

/* A loop that usually ends early would only pay for starting its kernel. */
static bool may_stop(const VectorPlan *plan) {
    for (uint32_t i = 0; i < plan->access_count; i++)
        if (!plan->accesses[i].node->is_bounds_checked) return false;
    FOR_NODES(phi, plan->loop->header->phis) {
        if (carried_store(phi)) return false;
    }
    return plan->loop->header->turns >= FEWEST_TURNS_TO_STOP;
}

/* A kernel has one result. So there can be several only where reading the arrays again does no harm. */
static bool plan_kernels(VectorPlan *plan) {
    bool stores = false;
    for (uint32_t i = 0; i < plan->access_count; i++) stores |= plan->accesses[i].node->op == IR_STORE;
    if (plan->stop_count && !may_stop(plan)) return false;
    plan->kernel_count = plan->stop_count != 0;
    FOR_NODES(phi, plan->loop->header->phis) {
        if (loop_step_of(plan->loop, phi)) continue;
        if (phi->type == TYPE_REF) return false;
        if (plan->kernel_count == (stores ? 1 : MOST_KERNELS)) return false;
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
    return (int64_t)plan->lanes * plan->streams[access->stream].stride;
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

static bool make_plan(VectorPlan *plan, int64_t most_turns) {
    FOR_BLOCKS(block, plan->loop) {
        FOR_NODES(phi, block->phis) {
            if (node_has_vector(phi)) return false;
        }
        FOR_NODES(node, block->first) {
            if (node_has_vector(node) || !plan_node(plan, node)) return false;
        }
    }
    if (!plan_kernels(plan) || (plan->group > 1 && !keep_first_part(plan))) return false;
    for (plan->lanes = target_vector_size(); plan->lanes >= FEWEST_LANES; plan->lanes /= 2)
        if (most_turns >= 2 * (int64_t)plan->lanes && translates(plan)) return true;
    return false;
}

VectorPlan *vector_plan(Loop *loop, const Counter *counter, int64_t most_turns) {
    Graph *graph = loop->b.graph;
    if (graph->is_irreducible || loop->header->predecessor_count != 2 || !powerof2(llabs(counter->step))) return NULL;
    ASSERT(!graph->request.stored, "a snapshot would depend on the processor's vectors");
    for (uint32_t group = 1; group <= llabs(counter->step) && group <= LARGEST_GROUP; group *= 2) {
        VectorPlan plan = {.loop = loop, .counter = counter, .group = group};
        if (make_plan(&plan, most_turns)) return memcpy(GRAPH_NEW(graph, VectorPlan, 1), &plan, sizeof plan);
    }
    return NULL;
}

uint32_t vector_lanes(const VectorPlan *plan) { return plan->lanes; }

bool vector_reads_ahead(const VectorPlan *plan) {
    for (const Stream *stream = plan->streams; stream < plan->streams + plan->stream_count; stream++)
        if (stream->stride > type_size(stream->element)) return true;
    return false;
}

/* Running. */

static Node *stream_address(Builder *b, const Stream *stream, Node *counter) {
    Node *index = convert(b, linear_value(b, &stream->index, counter), TYPE_LONG);
    if (!stream->array) return index;
    return append(b, &(Node){.op = IR_ADDRESS,
                             .type = TYPE_LONG,
                             .is_non_null = stream->index.type == TYPE_INT,
                             INPUTS(stream->array, binary_with(b, IR_MUL, index, unit_of(stream)))});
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
        kernel->inputs[0] = binary_with(b, IR_MUL, turns, plan->group);
        for (uint32_t i = 0; i < plan->stream_count; i++) kernel->inputs[1 + i] = addresses[i];
        kernel->node = append(b, &(Node){.op = IR_VECTOR_LOOP,
                                         .type = kernel->reduced           ? kernel->reduced->type
                                                 : kernel->steps->may_stop ? TYPE_INT
                                                                           : TYPE_VOID,
                                         .kernel = kernel->steps,
                                         .inputs = kernel->inputs,
                                         .input_count = kernel->input_count});
        if (kernel->steps->may_stop) turns = kernel->node;
    }
    return turns;
}

Node *vector_reduce(const VectorPlan *plan, Builder *b, Node *phi) {
    for (const Kernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++)
        if (kernel->reduced == phi) return binary(b, kernel->steps->reduction, phi, kernel->node);
    return NULL;
}
