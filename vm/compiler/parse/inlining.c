/* Choosing which calls to inline. */
#include "vm/compiler/parse/builder.h"

enum {
    ACCESSOR_SIZE = 6, /* Bytes of bytecode that make less code than a call does. */
    SMALL_SIZE = 12,
    DEEPEST_FORCED_LEVEL = 40,
    MOST_FORCED_NODES = 8000,
    SIZE_FOR_NEW_RECEIVER = 100,
    MOST_SCOPES = 2000,
};

/* The most bytecode that is worth inlining at a site that runs at least `runs` times. */
static const struct {
    float runs;
    uint32_t size;
} inline_limits[] = {{8192, 330}, {4096, 200}, {512, 100}, {64, 40}, {8, 24}, {0, SMALL_SIZE}};

typedef struct {
    uint32_t size, level, nodes;
    uint32_t recursions; /* How often a method may be inlined into itself. */
} Allowance;

static Allowance budget_of(const Builder *b) {
    if (builds_stored_code(b)) return (Allowance){200, 10, 700, 0};
    return b->graph->request.is_hot ? (Allowance){330, 15, 3000, 1} : (Allowance){200, 10, 2000, 0};
}

static bool is_verified(const Class *cls) {
    return cls->flags & (CLASS_TRUSTED | CLASS_VM_MADE | CLASS_MAGIC | CLASS_VERIFIED) ||
           class_status(cls) >= CLASS_LINKED;
}

static uint32_t times_being_parsed(const Builder *b, const Method *method) {
    uint32_t count = 0;
    for (const Scope *scope = b->scope; scope; scope = scope->caller) count += scope->method == method;
    return count;
}

/* Calls come in the order of the bytecode, so hot code keeps the later part of its budget for those that run most. */
static uint32_t largest_size(const Builder *b, const Allowance *budget) {
    const uint32_t nodes = b->graph->node_count - b->first_budgeted_node;
    if (b->graph->node_count >= MOST_FORCED_NODES) return 0;
    if (nodes >= budget->nodes || b->scope->level >= budget->level) return SMALL_SIZE;
    float runs = b->block->frequency * b->calls;
    if (b->graph->request.is_hot && nodes > budget->nodes / 3) runs /= nodes > 2 * budget->nodes / 3 ? 64 : 8;
    size_t row = 0;
    while (runs < inline_limits[row].runs || inline_limits[row].size > budget->size) row++;
    return inline_limits[row].size;
}

/* A call makes its receiver escape, however seldom it runs. */
static bool may_save_allocation(const Builder *b, const Method *method, Node *const *args, const Allowance *budget) {
    return args && method_has_receiver(method) && args[0]->op == IR_STUB && args[0]->stub == STUB_NEW &&
           args[0]->is_inlined && may_remove_objects(b->graph) && b->scope->level < budget->level &&
           b->graph->node_count - b->first_budgeted_node < budget->nodes;
}

bool should_inline(const Builder *b, const Method *method, Node *const *args) {
    const Graph *graph = b->graph;
    const Allowance budget = budget_of(b);
    if (method->kind != METHOD_BYTECODE || method->flags & METHOD_DONT_INLINE || !is_verified(GET(method->owner)))
        return false;
    /* The next run will redefine it too, which would invalidate the caller. */
    if (builds_stored_code(b) && method->flags & METHOD_REDEFINED) return false;
    if (b->scope->level >= DEEPEST_FORCED_LEVEL || graph->scopes.count >= MOST_SCOPES) return false;
    if (!(method->flags & METHOD_LAMBDA_FORM) && times_being_parsed(b, method) > budget.recursions) return false;
    if (method_body(method)->code_length <= ACCESSOR_SIZE && !(method->access & ACC_SYNCHRONIZED)) return true;
    if (!profiled_receiver(b->scope) || b->block->is_cold) return false;
    if (method->flags & METHOD_FORCE_INLINE && (is_hot(b) || !(method->flags & METHOD_LAMBDA_FORM)))
        return graph->node_count < MOST_FORCED_NODES;
    const uint32_t size = method_body(method)->code_length;
    return size <= largest_size(b, &budget) ||
           (size <= SIZE_FOR_NEW_RECEIVER && may_save_allocation(b, method, args, &budget));
}
