/* Choosing which calls to inline. */
#include "vm/code/code_map.h"
#include "vm/compiler/parse/builder.h"
#include <sys/param.h>

enum {
    ACCESSOR_SIZE = 6, /* Bytes of bytecode that make less code than a call does. */
    SMALL_SIZE = 12,
    DEEPEST_FORCED_LEVEL = 40,
    MOST_FORCED_NODES = 8000,
    SIZE_FOR_NEW_RECEIVER = 100,
    MOST_SCOPES = 2000,
};

/* What is worth inlining at a site that runs at least `runs` times. */
typedef struct {
    float runs;
    uint32_t size;      /* The most bytecode. */
    uint32_t code_size; /* The most optimized code that the callee may have by itself, with all that it inlines. */
} Limit;
static const Limit limits[] = {{8192, 330, 2600}, {4096, 200, 800}, {512, 100, 400},
                               {64, 40, 240},     {8, 24, 160},     {0, SMALL_SIZE, 160}};

typedef struct {
    uint32_t size, level, nodes;
    uint32_t recursions; /* How often a method may be inlined into itself. */
} Allowance;

static Allowance budget_of(const Builder *b) {
    if (builds_stored_code(b))
        return b->graph->request.is_hot ? (Allowance){330, 15, 2000, 0} : (Allowance){200, 10, 700, 0};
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
static const Limit *limit_here(const Builder *b, const Allowance *budget) {
    const uint32_t thirds_spent = MIN(3 * (b->graph->node_count - b->first_budgeted_node) / budget->nodes, 3U);
    float runs = b->scope->level < budget->level ? b->block->frequency * b->calls : 0;
    if (b->graph->request.is_hot)
        runs /= (float)(1 << 3 * thirds_spent);
    else if (thirds_spent == 3)
        runs = 0;
    const Limit *limit = limits;
    while (runs < limit->runs || limit->size > budget->size) limit++;
    return limit;
}

/* A callee with long optimized code gains little from losing its call, and would have less room for its own callees
 * here. But knowing an argument's object may take much of that code away. */
static bool is_better_alone(const Builder *b, const Method *method, Node *const *args, const Limit *limit) {
    if (builds_stored_code(b)) return false;
    const JitCode *code = code_map_find_jit(__atomic_load_n(&method->entry, __ATOMIC_ACQUIRE));
    if (!code || !code_tables(&code->range)->is_hot || code->range.size <= limit->code_size) return false;
    for (uint32_t i = 0; args && i < method->arg_count; i++)
        if (node_is_new(args[i]) || (node_is_constant(args[i]) && args[i]->is_non_null)) return false;
    return true;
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
    /* The Vector API's shared code has a way for each operator, which the interpreter need not have seen. */
    const bool is_vector_code = graph->has_vectors && GET(b->scope->owner->package) == SYMBOL("jdk/incubator/vector");
    if ((!profiled_receiver(b->scope) && !is_vector_code) || b->block->is_cold) return false;
    if (method->flags & METHOD_FORCE_INLINE && (is_hot(b) || !(method->flags & METHOD_LAMBDA_FORM)))
        return graph->node_count < MOST_FORCED_NODES;
    const uint32_t size = method_body(method)->code_length;
    if (size <= SIZE_FOR_NEW_RECEIVER && may_save_allocation(b, method, args, &budget)) return true;
    const Limit *limit = limit_here(b, &budget);
    return graph->node_count < MOST_FORCED_NODES && size <= limit->size && !is_better_alone(b, method, args, limit);
}
