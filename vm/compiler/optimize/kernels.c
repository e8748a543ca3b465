/* Translating the body of a loop into the steps of a vector kernel (vm/compiler/vector.h).
 *
 * All values of a kernel have the same number of lanes. With more lanes than a register has ints, each int keeps only
 * its low byte or two. That is all that a narrow store needs, and the low bits of a sum, a product or a bitwise
 * operation depend on nothing else. Any other operation needs bounds which show that the lane has the whole value.
 *
 * Branches within the body may only choose between values. Both arms are computed, and a mask selects.
 *
 * A reduction gives each lane an accumulator of its own, and combines them at the end. So the accumulator may meet only
 * one operation on its way round the loop, which must be associative and commutative. For floats only the extremes are.
 *
 * Whatever cannot be translated sets `has_failed`, and the translation carries on with step 0 in its place. */
#include "vm/compiler/bounds.h"
#include "vm/compiler/optimize/vectorize.h"
#include "vm/compiler/target.h"
#include <sys/param.h>

typedef uint8_t Step; /* An index in VectorKernel.steps. */

typedef struct {
    const VectorPlan *plan;
    Kernel *result;
    VectorKernel *kernel;
    JavaType int_lane;
    Step accumulator;
    uint32_t known_count;
    struct {
        const Node *node;
        Step step;
    } known[MOST_VECTOR_STEPS];
    bool has_failed;
} Translator;

static Step fail(Translator *t) {
    t->has_failed = true;
    return 0;
}

static VectorStep *step_at(const Translator *t, Step step) { return &t->kernel->steps[step]; }
static JavaType lane_for(const Translator *t, JavaType type) { return type == TYPE_INT ? t->int_lane : type; }
static int bits_in(JavaType type) { return 8 * (int)type_size(type); }
static int64_t sign_bit(JavaType type) { return (int64_t)(UINT64_MAX << (bits_in(type) - 1)); }

/* Steps. */

/* Bit i of `inputs` says that input i accumulates. */
static bool continues_reduction(Translator *t, const VectorStep *step, uint32_t inputs) {
    if (step->type != step_at(t, t->accumulator)->type) return false;
    if (step->op == IR_SELECT) return inputs == 6;
    const IrOp op = step->op == IR_SUB && inputs == 1 ? IR_ADD : step->op;
    if (!(ir_op_flags[op] & IRF_COMMUTES) || inputs == 3) return false;
    if (type_is_float(step->type) && op != IR_MIN && op != IR_MAX) return false;
    if (t->kernel->reduction == IR_NOTHING) t->kernel->reduction = op;
    return t->kernel->reduction == op;
}

static Step add(Translator *t, VectorStep step) {
    VectorKernel *kernel = t->kernel;
    if (t->has_failed || kernel->step_count == MOST_VECTOR_STEPS || step.type == TYPE_REF ||
        kernel->lanes * type_size(step.type) > target_vector_size() || !target_supports_step(&step))
        return fail(t);
    uint32_t accumulating = 0;
    step.reads_memory = step.op == IR_LOAD;
    step.is_invariant = step.op != IR_PHI && step.op != IR_LOAD && step.op != IR_STORE;
    for (uint32_t i = 0; i < step.input_count; i++) {
        step.is_invariant &= step_at(t, step.inputs[i])->is_invariant;
        step.reads_memory |= step_at(t, step.inputs[i])->reads_memory;
        accumulating |= (uint32_t)step_at(t, step.inputs[i])->accumulates << i;
    }
    if (accumulating && !continues_reduction(t, &step, accumulating)) return fail(t);
    step.accumulates |= accumulating != 0;
    step.reg = NO_REGISTER;
    kernel->steps[kernel->step_count] = step;
    return (Step)kernel->step_count++;
}

#define STEP_INPUTS(...) .inputs = {__VA_ARGS__}, .input_count = sizeof((Step[]){__VA_ARGS__})

static Step add_binary(Translator *t, IrOp op, JavaType type, Step left, Step right) {
    return add(t, (VectorStep){.op = op, .type = type, STEP_INPUTS(left, right)});
}

static Step add_shift(Translator *t, IrOp op, JavaType type, Step value, int64_t count) {
    return add(t, (VectorStep){.op = op, .type = type, .bits = count, STEP_INPUTS(value)});
}

static Step add_conversion(Translator *t, Step value, JavaType from, JavaType to) {
    return from == to ? value : add(t, (VectorStep){.op = IR_CONVERT, .type = to, .source = from, STEP_INPUTS(value)});
}

static Step add_constant(Translator *t, JavaType type, int64_t bits) {
    for (uint32_t i = 0; i < t->kernel->step_count; i++) {
        const VectorStep *step = &t->kernel->steps[i];
        if (step->op == IR_CONSTANT && step->type == type && step->bits == bits && !step->slope) return (Step)i;
    }
    return add(t, (VectorStep){.op = IR_CONSTANT, .type = type, .bits = bits});
}

static Step add_scalar(Translator *t, Node *value) {
    Kernel *result = t->result;
    const JavaType type = lane_for(t, value->type);
    if (value->op == IR_REINTERPRET && value->inputs[0]->type == value->type) value = value->inputs[0];
    if (node_is_number(value)) return add_constant(t, type, value->bits);
    if (result->input_count == MOST_VECTOR_INPUTS) return fail(t);
    result->inputs[result->input_count] = value;
    return add(t, (VectorStep){.op = IR_PARAMETER, .type = type, .operand = (uint8_t)result->input_count++});
}

static void close_phi(Translator *t, Step phi, Step next) {
    if (t->has_failed) return;
    step_at(t, phi)->inputs[1] = next;
    step_at(t, phi)->input_count = 2;
}

/* Values. */

static Step translate(Translator *t, Node *value);

static bool fits_lane(const Translator *t, const Node *value) {
    return value->type != TYPE_INT || bounds_contain(bounds_of_type(t->int_lane), bounds_of(value));
}

/* For an operation that needs more than the low bits. */
static Step translate_whole(Translator *t, Node *value) {
    return fits_lane(t, node_resolved(value)) ? translate(t, value) : fail(t);
}

static Step translate_induction(Translator *t, Node *phi, int64_t step) {
    const JavaType type = lane_for(t, phi->type);
    const int64_t lanes = t->kernel->lanes;
    const VectorStep ramp = {.op = IR_CONSTANT,
                             .type = type,
                             .bits = t->kernel->descends ? (lanes - 1) * step : 0,
                             .slope = t->kernel->descends ? -step : step};
    const Step start = add_scalar(t, phi), initial = add_binary(t, IR_ADD, type, start, add(t, ramp));
    const Step current = add(t, (VectorStep){.op = IR_PHI, .type = type, STEP_INPUTS(initial)});
    close_phi(t, current, add_binary(t, IR_ADD, type, current, add_constant(t, type, lanes * step)));
    return current;
}

static Step translate_shift(Translator *t, const Node *node) {
    const JavaType type = lane_for(t, node->type);
    const Node *shifted = node_resolved(node->inputs[0]);
    Node *count = node_resolved(node->inputs[1]);
    IrOp op = node->op;
    if (op != IR_SHL && type != node->type) {
        const Bounds as_unsigned = {0, ((int64_t)1 << bits_in(type)) - 1};
        if (bounds_contain(as_unsigned, bounds_of(shifted)))
            op = IR_USHR;
        else if (op != IR_SHR || !fits_lane(t, shifted))
            return fail(t);
    }
    const Step value = translate(t, node->inputs[0]);
    if (node_is_number(count)) return add_shift(t, op, type, value, shift_count(node));
    const Step any = translate(t, count), mask = add_constant(t, t->int_lane, bits_in(node->type) - 1);
    return add_binary(t, op, type, value,
                      add_conversion(t, add_binary(t, IR_AND, t->int_lane, any, mask), t->int_lane, type));
}

static Step translate_rotation(Translator *t, const Node *node) {
    const int64_t count = node->inputs[1]->bits;
    const Step value = translate(t, node->inputs[0]), low = add_shift(t, IR_USHR, node->type, value, count);
    return add_binary(t, IR_OR, node->type, low, add_shift(t, IR_SHL, node->type, value, bits_in(node->type) - count));
}

static Step add_narrowing(Translator *t, Step value, JavaType to) {
    const int excess = bits_in(t->int_lane) - bits_in(to);
    if (excess <= 0) return value;
    return add_shift(t, to == TYPE_CHAR ? IR_USHR : IR_SHR, t->int_lane,
                     add_shift(t, IR_SHL, t->int_lane, value, excess), excess);
}

static Step translate_conversion(Translator *t, const Node *node) {
    const JavaType from = node->inputs[0]->type, to = node->value_type;
    const Step value = translate(t, node->inputs[0]);
    if (from == TYPE_FLOAT && to == TYPE_LONG)
        return add_conversion(t, add_conversion(t, value, from, TYPE_DOUBLE), TYPE_DOUBLE, to);
    if (type_size(to) >= sizeof(int32_t)) return add_conversion(t, value, from, to);
    ASSERT(from == TYPE_INT, "only an int is made narrow");
    return add_narrowing(t, value, to);
}

static Step translate_reinterpretation(Translator *t, const Node *node) {
    const Step value = translate(t, node->inputs[0]);
    if (type_size(node->type) != type_size(node->inputs[0]->type))
        return add(t, (VectorStep){.op = IR_REINTERPRET, .type = node->type, STEP_INPUTS(value)});
    return t->int_lane == TYPE_INT ? value : fail(t);
}

static Step translate_sign_change(Translator *t, const Node *node) {
    const JavaType type = lane_for(t, node->type);
    const bool negates = node->op == IR_NEG;
    const Step value = negates ? translate(t, node->inputs[0]) : translate_whole(t, node->inputs[0]);
    if (type_is_float(type))
        return add_binary(t, negates ? IR_XOR : IR_AND, type, value,
                          add_constant(t, type, negates ? sign_bit(type) : ~sign_bit(type)));
    if (negates) return add_binary(t, IR_SUB, type, add_constant(t, type, 0), value);
    return add(t, (VectorStep){.op = IR_ABS, .type = type, STEP_INPUTS(value)});
}

/* A second input says where each byte comes from. */
static Step translate_byte_reversal(Translator *t, const Node *node) {
    const uint32_t size = type_size(node->type);
    if (lane_for(t, node->type) != node->type) return fail(t);
    const Step value = translate(t, node->inputs[0]);
    const VectorStep order = {.op = IR_CONSTANT,
                              .type = node->type,
                              .bits = 0x0001020304050607 >> (64 - 8 * size),
                              .slope = 0x0101010101010101 * size};
    return add_binary(t, IR_REVERSE_BYTES, node->type, value, add(t, order));
}

/* The trailing zeros of x are the ones of x - 1 & ~x. */
static Step translate_bit_count(Translator *t, const Node *node) {
    const JavaType type = node->type;
    Step value = t->int_lane == TYPE_INT ? translate(t, node->inputs[0]) : fail(t);
    if (node->op == IR_TRAILING_ZEROS) {
        const Step ones = add_constant(t, type, -1), less = add_binary(t, IR_ADD, type, value, ones);
        value = add_binary(t, IR_AND, type, less, add_binary(t, IR_XOR, type, value, ones));
    }
    return add(t, (VectorStep){
                      .op = node->op == IR_LEADING_ZEROS ? node->op : IR_BIT_COUNT, .type = type, STEP_INPUTS(value)});
}

static Step translate_operation(Translator *t, const Node *node) {
    VectorStep step = {.op = node->op, .type = lane_for(t, node->type), .bits = node->bits};
    const bool needs_whole = node->op == IR_MIN || node->op == IR_MAX;
    for (uint32_t i = 0; i < node->input_count; i++)
        step.inputs[step.input_count++] = (needs_whole ? translate_whole : translate)(t, node->inputs[i]);
    return add(t, step);
}

static bool is_constant(const Translator *t, Step step, int64_t bits) {
    return step_at(t, step)->op == IR_CONSTANT && step_at(t, step)->bits == bits && !step_at(t, step)->slope;
}

/* Integers are compared only for equal and for greater, and as signed ones. */
static Step add_choice(Translator *t, Test test, JavaType type, Step yes, Step no) {
    const JavaType compared = lane_for(t, test.left->type);
    Step left = translate_whole(t, test.left), right = translate_whole(t, test.right);
    if (t->has_failed) return 0;
    if (!type_is_float(compared)) {
        if (test.condition & 1) return add_choice(t, test_negated(test), type, no, yes);
        if (test.condition == IF_LT || test.condition == IF_BELOW)
            return add_choice(t, test_swapped(test), type, yes, no);
        if (test.condition == IF_ABOVE) {
            const Step sign = add_constant(t, compared, sign_bit(compared));
            left = add_binary(t, IR_XOR, compared, left, sign);
            right = add_binary(t, IR_XOR, compared, right, sign);
            test.condition = IF_GT;
        } else if (test.condition == IF_GT && type == compared && yes != no && (yes == left || yes == right) &&
                   (no == left || no == right)) {
            return add_binary(t, yes == left ? IR_MAX : IR_MIN, type, left, right);
        }
    }
    Step mask = add(t, (VectorStep){.op = IR_COMPARE,
                                    .type = compared,
                                    .condition = test.condition,
                                    .bits = test.if_unordered,
                                    STEP_INPUTS(left, right)});
    mask = add_conversion(t, mask, integer_of_size(type_size(compared)), integer_of_size(type_size(type)));
    if (is_constant(t, yes, -1) && is_constant(t, no, 0)) return mask;
    return add(t, (VectorStep){.op = IR_SELECT, .type = type, STEP_INPUTS(mask, yes, no)});
}

static bool may_leave(const Loop *loop, const Block *fork) {
    return !loop_holds(loop, fork->successors[0]) || !loop_holds(loop, fork->successors[1]);
}

/* What the phi of a merge gets when control is in `block`, which leads there. */
static Step translate_merge(Translator *t, const Node *phi, const Block *block) {
    const Block *merge = phi->block;
    t->plan->loop->b.graph->budget.work += sizeof *block;
    if (t->has_failed || phi->type == TYPE_REF || graph_is_too_large(t->plan->loop->b.graph)) return fail(t);
    for (uint32_t i = 0; i < merge->predecessor_count; i++)
        if (merge->predecessors[i] == block) return translate(t, phi->inputs[i]);
    if (block->index >= merge->index || block->last == t->plan->counter->tester) return fail(t);
    const Loop *loop = t->plan->loop;
    const Step yes = translate_merge(t, phi, block->successors[loop_staying_successor(loop, block->last)]);
    if (block->last->op == IR_GOTO || may_leave(loop, block)) return yes;
    const Step no = translate_merge(t, phi, block->successors[1]);
    return yes == no ? yes : add_choice(t, test_of(block->last), lane_for(t, phi->type), yes, no);
}

static Step translate_anew(Translator *t, Node *value) {
    const Loop *loop = t->plan->loop;
    if (is_invariant(loop, value)) return add_scalar(t, value);
    switch (value->op) {
    case IR_PHI:
        if (value->block != loop->header) return translate_merge(t, value, value->block->dominator);
        return loop_step_of(loop, value) ? translate_induction(t, value, loop_step_of(loop, value)) : fail(t);
    case IR_SHL ... IR_USHR: return translate_shift(t, value);
    case IR_ROTATE_RIGHT: return translate_rotation(t, value);
    case IR_NEG:
    case IR_ABS: return translate_sign_change(t, value);
    case IR_LEADING_ZEROS ... IR_BIT_COUNT: return translate_bit_count(t, value);
    case IR_REVERSE_BYTES: return translate_byte_reversal(t, value);
    case IR_CONVERT: return translate_conversion(t, value);
    case IR_REINTERPRET: return translate_reinterpretation(t, value);
    case IR_ADD ... IR_MUL:
    case IR_DIV:
    case IR_AND ... IR_XOR:
    case IR_MIN ... IR_MAX:
    case IR_FMA:
    case IR_SQRT:
    case IR_ROUND: return translate_operation(t, value);
    default: return fail(t);
    }
}

static Step remember(Translator *t, const Node *node, Step step) {
    if (t->known_count == COUNT_OF(t->known)) return fail(t);
    t->known[t->known_count].node = node;
    return t->known[t->known_count++].step = step;
}

static Step translate(Translator *t, Node *value) {
    value = node_resolved(value);
    for (uint32_t i = 0; i < t->known_count; i++)
        if (t->known[i].node == value) return t->known[i].step;
    return t->has_failed ? 0 : remember(t, value, translate_anew(t, value));
}

/* Where the elements lie apart, each lane reads a whole stride and keeps its low bytes. */
static Step translate_load(Translator *t, const Node *node, VectorStep step, uint32_t stride) {
    const bool has_gaps = stride > type_size(node->value_type);
    step.source = has_gaps ? integer_of_size(stride) : node->value_type;
    step.type = !has_gaps ? lane_for(t, node->type) : lane_for(t, type_widened(step.source));
    const Step value = stride <= type_size(step.type) ? add(t, step) : fail(t);
    return has_gaps ? add_narrowing(t, add_conversion(t, value, step.type, t->int_lane), node->value_type) : value;
}

/* Accesses keep their order. */
static void translate_access(Translator *t, const Access *access) {
    const Node *node = access->node;
    const JavaType element = node->value_type;
    VectorStep step = {.op = node->op, .operand = (uint8_t)(1 + access->stream), .bits = access->displacement};
    if (node->op == IR_LOAD) {
        remember(t, node, translate_load(t, node, step, t->plan->streams[access->stream].stride));
        return;
    }
    Node *value = node->inputs[node->input_count - 1];
    step.type = lane_for(t, value->type);
    step.inputs[step.input_count++] = type_size(element) <= type_size(step.type) ? translate(t, value) : fail(t);
    while (type_size(step.type) > type_size(element)) {
        const JavaType wider = step.type;
        step.type = integer_of_size(type_size(wider) / 2);
        step.inputs[0] = add_conversion(t, step.inputs[0], wider, step.type);
    }
    add(t, step);
}

/* With masks a comparison need not be made a vector. */
static VectorStep stop_for(const Translator *t, Step mask, JavaType type) {
    const VectorStep *choice = step_at(t, mask);
    const bool negates =
        choice->op == IR_SELECT && is_constant(t, choice->inputs[1], 0) && is_constant(t, choice->inputs[2], -1);
    VectorStep stop = *(negates ? step_at(t, choice->inputs[0]) : choice);
    if (!target_masks_vectors() || stop.op != IR_COMPARE || (negates && type_is_float(stop.type)))
        return (VectorStep){.op = IR_CHECK, .type = type, STEP_INPUTS(mask)};
    stop.op = IR_CHECK;
    stop.condition ^= negates;
    return stop;
}

/* A test that reads no element may be what keeps an index in range. Past a merge, not all branches that lead to the
 * test are heeded, which only stops the kernel more often. */
static void translate_stop(Translator *t, const Node *node) {
    const Loop *loop = t->plan->loop;
    const JavaType type = integer_of_size(type_size(lane_for(t, node->inputs[0]->type)));
    const Test test = test_of(node);
    const bool stops_if_true = node->op == IR_BRANCH && loop_staying_successor(loop, node);
    const Step none = add_constant(t, type, 0);
    Step mask = add_choice(t, stops_if_true ? test : test_negated(test), type, add_constant(t, type, -1), none);
    if (!step_at(t, mask)->reads_memory) fail(t);
    for (const Block *block = node->block; block != loop->header && !loop_always_runs(loop, block);
         block = block->dominator) {
        const Block *fork = block->dominator;
        if (block->predecessor_count > 1 || fork->last->op != IR_BRANCH || may_leave(loop, fork)) continue;
        const Test way = test_of(fork->last);
        mask = add_choice(t, fork->successors[0] == block ? way : test_negated(way), type, mask, none);
    }
    add(t, stop_for(t, mask, type));
}

static void translate_body(Translator *t) {
    const Access *access = t->plan->accesses, *const end = access + t->plan->access_count;
    for (; access < end && access->node->op == IR_LOAD; access++) translate_access(t, access);
    for (uint32_t i = 0; t->kernel->may_stop && i < t->plan->stop_count; i++) translate_stop(t, t->plan->stops[i]);
    for (; access < end; access++) translate_access(t, access);
}

static int64_t identity_of(IrOp op, JavaType type) {
    const int64_t infinity = type == TYPE_FLOAT ? 0x7f800000 : 0x7ff0000000000000;
    if (type_is_float(type)) return op == IR_MIN ? infinity : infinity | sign_bit(type);
    switch (op) {
    case IR_MUL: return 1;
    case IR_AND: return -1;
    case IR_MIN: return ~sign_bit(type);
    case IR_MAX: return sign_bit(type);
    default: return 0;
    }
}

/* The accumulator's first value is known only once its operation is. Until then a slope keeps others from sharing
 * that constant. */
static void translate_reduction(Translator *t, const Node *phi) {
    const Step initial = add(t, (VectorStep){.op = IR_CONSTANT, .type = phi->type, .slope = 1});
    t->accumulator = add(t, (VectorStep){.op = IR_PHI, .type = phi->type, .accumulates = true, STEP_INPUTS(initial)});
    remember(t, phi, t->accumulator);
    const Step next = translate(t, phi->inputs[1]);
    if (t->kernel->reduction == IR_NOTHING || !step_at(t, next)->accumulates) fail(t);
    step_at(t, initial)->slope = 0;
    step_at(t, initial)->bits = identity_of(t->kernel->reduction, phi->type);
    close_phi(t, t->accumulator, next);
}

/* Registers. */

static void mark_used(VectorKernel *kernel, VectorStep *step) {
    if (step->is_used) return;
    step->is_used = true;
    for (uint32_t i = 0; i < step->input_count; i++) mark_used(kernel, &kernel->steps[step->inputs[i]]);
}

/* The steps that run once, and the setting of each phi, come before all of the body. */
static uint32_t time_of(const VectorKernel *kernel, const VectorStep *step) {
    return 1 + (uint32_t)(step - kernel->steps) + (step->is_invariant || step->op == IR_PHI ? 0 : MOST_VECTOR_STEPS);
}

/* A phi keeps its register, and so do its next value and what the body reads of the invariants. */
static uint32_t last_use_of(const VectorKernel *kernel, const VectorStep *value) {
    uint32_t last = value->op == IR_PHI ? UINT32_MAX : 0;
    for (const VectorStep *user = kernel->steps; user < kernel->steps + kernel->step_count; user++) {
        for (uint32_t i = 0; user->is_used && i < user->input_count; i++) {
            if (&kernel->steps[user->inputs[i]] != value) continue;
            const bool stays = user->op == IR_PHI ? i : value->is_invariant && !user->is_invariant;
            last = MAX(last, stays ? UINT32_MAX : time_of(kernel, user));
        }
    }
    return last;
}

/* A step may have the register of an input that dies there, except for a phi, whose copies are set one by one. */
static bool take_registers(const VectorKernel *kernel, VectorStep *step, uint32_t *busy_until) {
    const int count = step_is_accumulator(step) ? VECTOR_UNROLLING : 1;
    const uint32_t now = time_of(kernel, step) - (step->op == IR_PHI);
    for (int reg = 0, free_run = 0; reg < target_vector_registers(); reg++) {
        free_run = busy_until[reg] <= now ? free_run + 1 : 0;
        if (free_run < count) continue;
        step->reg = (int8_t)(reg + 1 - count);
        for (int i = step->reg; i <= reg; i++) busy_until[i] = last_use_of(kernel, step);
        return true;
    }
    return false;
}

static bool assign_registers(VectorKernel *kernel) {
    VectorStep *const end = kernel->steps + kernel->step_count;
    uint32_t busy_until[MAX_REGISTERS] = {0};
    for (VectorStep *step = kernel->steps; step < end; step++)
        if (ir_op_flags[step->op] & IRF_EFFECT || step_is_accumulator(step)) mark_used(kernel, step);
    for (int in_body = false; in_body <= true; in_body++) {
        for (VectorStep *step = kernel->steps; step < end; step++) {
            const bool is_due = (time_of(kernel, step) > MOST_VECTOR_STEPS) == in_body;
            if (is_due && step->is_used && !(ir_op_flags[step->op] & IRF_EFFECT) &&
                !take_registers(kernel, step, busy_until))
                return false;
        }
    }
    return true;
}

bool kernel_translate(const VectorPlan *plan, Kernel *result) {
    VectorKernel *kernel = result->steps;
    *kernel = (VectorKernel){.lanes = plan->lanes,
                             .stream_count = plan->stream_count,
                             .descends = plan->descends,
                             .may_stop = plan->stop_count && !result->reduced,
                             .reduction = IR_NOTHING};
    result->input_count = 1 + plan->stream_count;
    Translator t = {.plan = plan,
                    .result = result,
                    .kernel = kernel,
                    .int_lane = integer_of_size(MIN(target_vector_size() / plan->lanes, sizeof(int32_t)))};
    translate_body(&t);
    if (result->reduced) translate_reduction(&t, result->reduced);
    return !t.has_failed && assign_registers(kernel);
}
