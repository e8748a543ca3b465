/* Parsing whole methods to SSA form, in one pass: the root, and those inlined into it.
 *
 * The parser interprets bytecode abstractly. A scope has a slot for each local and operand, which holds the node that
 * computed it. Blocks come in reverse postorder, so all forward edges into a block have been parsed before it is. Each
 * edge waits at its target with a copy of the slots, and joining them makes a phi wherever they differ. A loop's back
 * edges come too late for that, so its header gets a phi in advance for each live local that the loop stores to.
 *
 * Inlining parses the callee in a scope of its own, in the middle of the caller's instruction. Each of its returns is
 * an outcome of that instruction, as is each arm of a type test or a guarded call. Outcomes are normally joined before
 * the next instruction. But if that tests a value which some outcome has made a constant, it is parsed once for each,
 * which turns an inlined predicate into plain branches. Likewise a loop that is known to turn only a few times is
 * parsed once for each turn. */
#include "options.h"
#include "vm/classfile/descriptor.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/passes.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/box.h"
#include "vm/core/threads/frame.h"
#include "vm/interpreter/dead_locals.h"
#include "vm/interpreter/local_types.h"

enum { JIT_CALLS = 96, HOT_CALLS = 16384, STORED_HOT_CALLS = 4096, UNPROFILED_CALLS = 128, LOOP_TURNS_PER_CALL = 8 };

const Profile *usable_profile(const Method *method) {
    return vm_options.mode == MODE_COMPILE || !method->body.offset ? NULL : profile_find(method_body(method));
}

/* Brings `edges` to the instruction at `bci`. False if that has finished the block. */
static bool arrive(Builder *b, const Edge *edges, uint32_t bci) {
    move_to(b, bci);
    if (!edges->next || !is_worth_splitting(b, edges)) {
        join(b, edges);
        return true;
    }
    for (const Edge *edge = edges; edge; edge = edge->next) {
        resume(b, edge);
        for (uint32_t at = bci; b->block; at = b->scope->insn.next_bci) {
            move_to(b, at);
            parse_instruction(b);
        }
    }
    return false;
}

static void parse_instructions(Builder *b, const FlowBlock *block) {
    Scope *scope = b->scope;
    for (uint32_t bci = block->start;;) {
        if (b->graph->request.checkpoint) b->graph->request.checkpoint(false);
        move_to(b, bci);
        bci = scope->insn.next_bci;
        parse_instruction(b);
        const Edge *outcomes = scope->outcomes;
        scope->outcomes = NULL;
        if (graph_is_too_large(b->graph)) return;
        if (bci < block->end) {
            if (outcomes ? arrive(b, outcomes, bci) : b->block != NULL) continue;
            return;
        }
        if (b->block) jump(b, bci);
        for (const Edge *edge = outcomes; edge; edge = edge->next) {
            resume(b, edge);
            jump(b, bci);
        }
        return;
    }
}

static void parse_block(Builder *b, const FlowBlock *block, Landing *landing) {
    Scope *scope = b->scope;
    const Edge *edges = landing->arrivals;
    if (!edges) return;
    landing->arrivals = NULL;
    if (block->is_loop_header && !landing->is_awaited) {
        move_to(b, block->start);
        open_loop(b, edges, landing);
    } else if (!arrive(b, edges, block->start)) {
        return;
    }
    b->block->is_in_loop = scope->is_in_loop || block->loop_end != UINT32_MAX;
    if (block->only_throws && block->order && b->block->is_cold) {
        move_to(b, block->start);
        if (!has_trapped_here(b)) return trap(b, STATE_THROWING);
    }
    parse_instructions(b, block);
}

static Landing *landing_at(const Scope *scope, uint32_t order) {
    return &scope->landings[scope->flow.order[order] - scope->flow.blocks];
}

static void parse_range(Builder *b, uint32_t first, uint32_t end);

/* The back edges of each such turn are the ways into the next, and at last into the loop that is left, if any. */
static void peel_turns(Builder *b, const FlowBlock *header, Landing *landing) {
    landing->is_awaited = true;
    for (uint32_t turn = 0; landing->arrivals && !graph_is_too_large(b->graph); turn++) {
        move_to(b, header->start);
        if (!is_worth_unrolling(b, landing->arrivals, turn)) break;
        parse_block(b, header, landing);
        parse_range(b, header->order + 1, header->loop_end + 1);
    }
    landing->is_awaited = false;
}

static void parse_range(Builder *b, uint32_t first, uint32_t end) {
    for (uint32_t order = first; order < end && !graph_is_too_large(b->graph); order++) {
        const FlowBlock *block = b->scope->flow.order[order];
        Landing *landing = landing_at(b->scope, order);
        if (block->is_loop_header) peel_turns(b, block, landing);
        parse_block(b, block, landing);
    }
}

/* On-stack replacement may start within loops. The rest of each is parsed first, and then the whole loop, which so
 * keeps its shape. */
static void parse_blocks(Builder *b, uint32_t entry) {
    const Scope *scope = b->scope;
    FlowBlock *const *blocks = scope->flow.order;
    for (uint32_t order = 0; order < entry; order++)
        landing_at(scope, order)->is_awaited = blocks[order]->is_loop_header && blocks[order]->loop_end >= entry;
    uint32_t first = entry;
    for (uint32_t order = entry; order--;) {
        if (!landing_at(scope, order)->is_awaited) continue;
        parse_range(b, first, blocks[order]->loop_end + 1);
        for (; first <= blocks[order]->loop_end; first++) landing_at(scope, first)->header = NULL;
        landing_at(scope, first = order)->is_awaited = false;
        b->first_budgeted_node = b->graph->node_count;
    }
    parse_range(b, first, scope->flow.order_count);
}

/* The locals are set, and the scope stands at its first instruction. */
static void parse_body(Builder *b) {
    Scope *scope = b->scope;
    scope->entry = b->block;
    complete_with(b, NULL);
    scope->landings[scope->block - scope->flow.blocks].arrivals = scope->outcomes;
    for (uint32_t local = 0; !is_debugged() && local < scope->body->max_locals; local++)
        if (!bits_has(scope->block->live_in, local)) scope->outcomes->slots[local] = NULL;
    scope->outcomes = NULL;
    parse_blocks(b, scope->block->order);
}

static bool open_scope(Builder *b, Scope *scope, Method *method, uint32_t entry_bci) {
    MethodBody *const body = method_body(method);
    Graph *graph = b->graph;
    Scope *caller = b->scope;
    *scope = (Scope){.caller = caller,
                     .method = body_method(body), /* A snapshot asks for a version's code by its own record. */
                     .body = body,
                     .owner = body_pool(body),
                     .profile = usable_profile(method),
                     .index = (uint32_t)graph->scopes.count,
                     .top = body->max_locals,
                     .is_in_loop = b->block->is_in_loop};
    const bool keeps_references = builds_stored_code(b) && unread_locals_matter(method);
    const bool reaches_handlers = body->handler_count && graph->request.is_hot && feedback_has_busy_handlers(method);
    if (!flow_analyze(&graph->budget, body, 0, (FlowOptions){reaches_handlers, keeps_references}, &scope->flow))
        return false;
    const bool has_own_shape =
        entry_bci && (scope->flow.is_irreducible || !flow_block_at(&scope->flow, entry_bci)->is_reachable);
    if (has_own_shape &&
        !flow_analyze(&graph->budget, body, entry_bci, (FlowOptions){reaches_handlers, false}, &scope->flow))
        return false;
    graph->is_irreducible |= scope->flow.is_irreducible;
    scope->landings = GRAPH_NEW(graph, Landing, scope->flow.block_count);
    scope->slots = GRAPH_NEW(graph, Node *, (size_t)body->max_locals + body->max_stack + 2);
    InlinedScope record = {0};
    if (caller) {
        scope->level = caller->level + 1;
        record = (InlinedScope){.caller = (uint16_t)caller->index,
                                .caller_bci = (uint16_t)caller->insn.bci,
                                .caller_depth = (uint16_t)(caller->top - caller->body->max_locals)};
    }
    SET(record.method, scope->method);
    SET(record.body, body);
    depend(b, dependency_on(ON_BODY, body));
    if (!builds_stored_code(b) && body_keeper(body) != method_keeper(method))
        VEC_PUSH(graph->request.constants, body_keeper(body)->object); /* The version may be freed before its class. */
    VEC_PUSH(&graph->scopes, record);
    b->scope = scope;
    move_to(b, entry_bci);
    return true;
}

/* The class of a running method has thawed, so this needs no safepoint, at which the lock would be still to take. */
static Node *own_mirror(Builder *b) {
    Class *owner = GET(b->scope->method->owner);
    if (!builds_stored_code(b) && !class_is_frozen(owner)) return mirror_of(b, owner);
    return load_from_space(b, link_constant(b, &class_state(owner)->mirror), 0, TYPE_REF);
}

/* At the safepoints here the interpreter would start at the first instruction, with all else done. */
static void parse_called(Builder *b, Node **args) {
    Scope *scope = b->scope;
    const Method *method = scope->method;
    for (uint32_t i = 0, slot = 0; i < method->arg_count; slot += 1U + type_is_wide(args[i++]->type))
        scope->slots[slot] = args[i];
    if (!(method->access & ACC_STATIC) && !class_is_interface(scope->owner))
        learn_type(b, args[0], class_identity(scope->owner), false, b->block);
    if (method_is_object_constructor(method)) register_finalizer(b, args[0]);
    if (method->access & ACC_SYNCHRONIZED) {
        scope->lock = method->access & ACC_STATIC ? own_mirror(b) : args[0];
        append_stub(b, STUB_LOCK, TYPE_VOID, scope->lock, NULL, capture_state(b, STATE_SAFEPOINT, 0));
    }
    if (!scope->caller) count_down(b);
    parse_body(b);
}

void parse_inlined(Builder *b, Method *method, Node **args) {
    Scope scope;
    if (open_scope(b, &scope, method, 0)) parse_called(b, args);
    b->scope = scope.caller;
    b->block = NULL;
}

/* The cache of a box class is full before valueOf reads it. */
static bool gives_box(const Method *method) {
    return GET(method->name) == SYMBOL("valueOf") && method->arg_count == 1 && !(method->flags & METHOD_REDEFINED) &&
           GET(method->shape)->text[0] == (char)boxed_type(GET(method->owner));
}

void parse_return(Builder *b) {
    Scope *scope = b->scope;
    const JavaType type = scope->method->return_type;
    Node *value = type == TYPE_VOID ? NULL : pop(b, type), *lock = scope->lock;
    if (value && !is_trusted_code(b)) value = convert(b, value, type);
    if (value && !node_is_constant(value) && gives_box(scope->method)) value->is_non_null = true;
    publish_final_fields(b);
    if (lock) {
        scope->lock = NULL;
        append_stub(b, STUB_UNLOCK, TYPE_VOID, lock, NULL, capture_state(b, STATE_SAFEPOINT, 0));
        scope->lock = lock;
    }
    if (scope->caller) {
        b->scope = scope->caller;
        complete_with(b, value);
        b->scope = scope;
    } else {
        append(b, &(Node){.op = IR_RETURN, .inputs = &value, .input_count = !!value});
        b->block = NULL;
    }
}

static Node *parameter(Builder *b, uint32_t index, JavaType type) {
    return append(b, &(Node){.op = IR_PARAMETER, .type = type_widened(type), .value_type = type, .bits = index});
}

static void parse_root(Builder *b) {
    const Method *method = b->scope->method;
    Node **args = GRAPH_NEW(b->graph, Node *, method->arg_count);
    for (uint32_t i = 0; i < method->arg_count; i++) args[i] = parameter(b, i, (JavaType)GET(method->shape)->text[i]);
    Node **declared = args;
    if (!(method->access & ACC_STATIC)) (*declared++)->is_non_null = true;
    for (const char *type = GET(method->descriptor)->text + 1; *type != ')'; type = descriptor_skip(type))
        declared_as(b, *declared++, type);
    parse_called(b, args);
}

static Node *load_slot_half(Builder *b, Node *locals, uint32_t slot, JavaType type) {
    return load(b,
                (Place){.mode = AT_RAW, .base = locals, .displacement = (int64_t)(slot * sizeof(Slot)), .type = type});
}

static Node *load_interpreted_local(Builder *b, Node *locals, uint32_t slot, JavaType type) {
    if (!type_is_wide(type)) return load_slot_half(b, locals, slot, type);
    Node *low = binary_with(b, IR_AND, load_slot_half(b, locals, slot, TYPE_LONG), UINT32_MAX);
    Node *high = binary_with(b, IR_SHL, load_slot_half(b, locals, slot + 1, TYPE_LONG), 32);
    return unary(b, IR_REINTERPRET, type, binary(b, IR_OR, low, high));
}

static void parse_from_loop(Builder *b) {
    Scope *scope = b->scope;
    FlowBlock *entry = flow_block_at(&scope->flow, scope->insn.bci);
    Node *locals = parameter(b, 0, TYPE_LONG);
    if (scope->method->access & ACC_SYNCHRONIZED) scope->lock = parameter(b, 1, TYPE_REF);
    const JavaType *types = is_debugged() ? local_types_at(&b->graph->budget, &scope->flow, entry->start) : NULL;
    for (uint32_t slot = 0; types && slot < scope->body->max_locals; slot++)
        if (types[slot]) scope->slots[slot] = load_interpreted_local(b, locals, slot, types[slot]);
    FOR_BITS(slot, entry->live_in, types ? 0 : scope->flow.words) {
        if (graph_is_too_large(b->graph)) return;
        scope->slots[slot] =
            load_interpreted_local(b, locals, slot, flow_local_type(&b->graph->budget, &scope->flow, entry, slot));
    }
    parse_body(b);
}

static float calls_seen(const Profile *profile) {
    return profile ? (float)profile->calls + (float)profile->loops / LOOP_TURNS_PER_CALL : 0;
}

static float expected_calls(const Builder *b, const Method *method) {
    if (!usable_profile(method)) return UNPROFILED_CALLS;
    if (!builds_stored_code(b)) return b->graph->request.is_hot ? HOT_CALLS : JIT_CALLS;
    if (b->graph->request.is_hot) return STORED_HOT_CALLS;
    const float own = calls_seen(profile_find(method_body(method))),
                trained = calls_seen(GET(method_body(method)->trained));
    return own > trained ? own : trained;
}

bool pass_build(Graph *graph) {
    const CompileRequest *request = &graph->request;
    const bool is_osr = request->osr_bci != NOT_OSR;
    Builder b = builder_new(graph);
    b.calls = expected_calls(&b, request->method);
    enter(&b, block_new(graph, NULL));
    b.block->frequency = 1;
    Scope root;
    /* Within a subroutine the types of the locals depend on its caller. */
    const bool is_possible =
        open_scope(&b, &root, request->method, is_osr ? request->osr_bci : 0) && !(is_osr && root.flow.has_subroutines);
    if (is_possible) is_osr ? parse_from_loop(&b) : parse_root(&b);
    if (is_possible && may_remove_objects(graph) && !graph_is_too_large(graph)) find_classes_of_phis(&b);
    free(b.captured.items);
    return is_possible && !graph_is_too_large(graph);
}
