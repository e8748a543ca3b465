/* What the files that turn bytecode into the graph share. They interpret each method once, block by block, with nodes
 * for values, and inline by parsing the callee in a scope of its own. */
#pragma once
#include "bytecode.h"
#include "profile.h"
#include "vm/classfile/flow.h"
#include "vm/compiler/feedback.h"
#include "vm/compiler/ir.h"
#include "vm/core/hooks.h"
#include "vm/interpreter/slow_paths.h"

/* Loads are numbered together with the version of the memory that they read. */
typedef enum {
    MEMORY_FIELDS, /* The first of several, which the field's name chooses among. */
    MEMORY_REFERENCE_ELEMENTS = 21,
    MEMORY_BYTE_ELEMENTS, /* Booleans too, as the same instructions access them. */
    MEMORY_CHAR_ELEMENTS,
    MEMORY_SHORT_ELEMENTS,
    MEMORY_INT_ELEMENTS,
    MEMORY_LONG_ELEMENTS,
    MEMORY_FLOAT_ELEMENTS,
    MEMORY_DOUBLE_ELEMENTS,
    MEMORY_SAFEPOINTS, /* Changes wherever a collection may happen. */
    MEMORY_KIND_COUNT,
    MEMORY_IMMUTABLE = MEMORY_KIND_COUNT,
    MEMORY_UNKNOWN, /* In the node of an access that is raw, or not plain. */
} MemoryKind;
_Static_assert(MEMORY_UNKNOWN < 32, "Block.changed_memory lacks bits");

typedef struct {
    uint32_t versions[MEMORY_KIND_COUNT];
} Memory;

/* An unfinished block, with what the bytecode holds at its end. */
typedef struct Edge {
    Block *block;
    Node **slots;
    uint32_t top;
    Memory memory;
    struct Edge *next;
} Edge;

/* What the graph has for one FlowBlock. */
typedef struct {
    Edge *arrivals;
    Block *header; /* Of a loop. Each phi has its slot in `bits`. */
    /* Its loop is entered further on, by on-stack replacement, or is having a turn peeled. So back edges come first. */
    bool is_awaited;
} Landing;

typedef struct Scope {
    struct Scope *caller;
    Method *method;
    MethodBody *body;
    Class *owner;
    const Profile *profile; /* NULL when nothing is known. */
    uint32_t index, level;
    Flow flow;
    Landing *landings;
    const Block *entry;
    const FlowBlock *block;
    Insn insn;
    Node **slots;      /* Locals, then operands. NULL for a dead local and for the second half of a long or double. */
    uint32_t top;      /* Past the last operand. */
    uint32_t insn_top; /* As it was before this instruction. */
    Node *lock;
    Edge *outcomes;   /* The ways in which this instruction has completed, if it branched within itself. */
    const Bits *live; /* At `live_bci`. */
    uint32_t live_bci;
    bool is_in_loop; /* Its call is. */
} Scope;

enum { RECENT_STORES = 16 };

typedef struct {
    Graph *graph;
    Scope *scope;
    Block *block; /* NULL once control has left it. */
    Memory memory;
    uint32_t last_version;
    struct Numbering *numbering;
    const Node *recent_stores[RECENT_STORES]; /* Into new objects, in hot code. A ring. */
    uint32_t recent_count;
    VEC(StateValue) captured;     /* Room to gather a state in. */
    uint32_t first_budgeted_node; /* Earlier ones do not count against inlining. */
    float calls;                  /* How often the root is taken to run. */
} Builder;

static inline bool builds_stored_code(const Builder *b) { return b->graph->request.stored; }
/* Whether the code leaves breakpoints and watched fields to the interpreter. A snapshot knows neither. */
static inline bool heeds_debugger(const Builder *b) { return is_debugged() && !builds_stored_code(b); }
/* Whether the code may name `cls`, which may be NULL. */
static inline bool may_refer_to(const Builder *b, const Class *cls) {
    return cls && (!builds_stored_code(b) || b->graph->request.stored->is_stored(cls));
}
static inline void depend(Builder *b, Dependency dependency) { VEC_PUSH(&b->graph->dependencies, dependency); }
/* What the code lives and dies with. */
static inline Loader *keeper_of_code(const Builder *b) { return method_keeper(b->graph->request.method); }
static inline bool may_remove_objects(const Graph *graph) {
    return graph->request.is_hot && !graph->is_irreducible && !is_debugged();
}
/* Whether speed here is worth more than size. */
static inline bool is_hot(const Builder *b) { return !b->block->is_cold && b->block->frequency * b->calls >= 64; }
/* The same, for more code than a snapshot should hold for any but its hot methods. */
static inline bool deserves_long_code(const Builder *b) {
    return is_hot(b) && (!builds_stored_code(b) || b->graph->request.is_hot);
}
/* The same, for what would slow the baseline compiler. */
static inline bool is_hot_and_optimized(const Builder *b) { return is_hot(b) && b->graph->request.is_hot; }
/* Whether the code here may well never run twice. */
static inline bool is_rarely_repeated(const Builder *b) {
    const Method *root = b->graph->request.method;
    return b->block->is_cold || (!b->block->is_in_loop && GET(GET(root->owner)->initializer) == root);
}

/* Whether javac or the VM wrote the bytecode here, so that it keeps narrow values in range. */
static inline bool is_trusted_code(const Builder *b) {
    return b->scope->owner->flags & (CLASS_TRUSTED | CLASS_VM_MADE);
}

/* Its inputs are the class and the length. */
static inline bool node_is_new_array(const Node *node) {
    return node->op == IR_STUB && node->stub >= STUB_NEW_ARRAY_1 && node->stub <= STUB_NEW_ARRAY_8;
}
static inline bool node_is_new(const Node *node) {
    return node_is_new_array(node) || (node->op == IR_STUB && node->stub == STUB_NEW);
}

static inline void push(Builder *b, Node *value) {
    Scope *scope = b->scope;
    if (value->type == TYPE_VOID) return;
    scope->slots[scope->top++] = value;
    if (type_is_wide(value->type)) scope->slots[scope->top++] = NULL;
}
static inline Node *pop(Builder *b, JavaType type) { return b->scope->slots[b->scope->top -= 1U + type_is_wide(type)]; }

/* control.c: blocks and edges. states.c: frame states. */

/* The two blocks that a test leads to. One that cannot be reached is NULL. */
typedef struct {
    Block *yes, *no;
    Memory memory;
} Fork;
typedef struct {
    Condition condition;
    Node *left, *right;
    bool if_unordered;
} Test;

Node *append(Builder *b, const Node *model);
/* `likelihood` is that of `yes`; 0 and 1 make the other way cold. */
Fork fork_on(Builder *b, Test test, float likelihood);
/* Carries on in one block of a fork. False if it is NULL. */
bool enter_fork(Builder *b, const Fork *fork, Block *block);
Block *successor_new(Builder *b, Block *from, float likelihood);
/* Makes `block` the current one. */
void enter(Builder *b, Block *block);
/* Stands at an instruction of the current scope. */
void move_to(Builder *b, uint32_t bci);
/* Its inputs are still to be set. */
Node *phi_new(Builder *b, Block *block, JavaType type, uint32_t input_count);
void resume(Builder *b, const Edge *edge);
void join(Builder *b, const Edge *edges);
void open_loop(Builder *b, const Edge *edges, Landing *landing);
/* For escape analysis, once all is parsed: sets the `link` of each phi that is never null and has one exact class. */
void find_classes_of_phis(Builder *b);
void jump(Builder *b, uint32_t bci);
/* Ends one way through the current instruction, with `value` as its result, which may be NULL. */
void complete_with(Builder *b, Node *value);
/* Completes the instruction with 1 or 0. */
void complete_with_test(Builder *b, Test test);

/* From this the interpreter executes the current instruction anew, so nothing that it has done by then may show.
 * `operands` is how many slots of the instruction a STATE_FAILING needs. The others will be zero. */
FrameState *capture_state(Builder *b, StateKind kind, uint32_t operands);
/* A STATE_SAFEPOINT for a node that completes the instruction, whose operands have been popped. */
FrameState *capture_state_after(Builder *b, JavaType result);
/* As state_add_field, for the class of the removed object. */
void state_add_class(Builder *b, FrameState *state, const Node *stand_in, const Class *cls);
void check(Builder *b, Test test, StateKind kind, uint32_t operands);
/* For a test that `decide` has seen. */
void append_check(Builder *b, Test test, FrameState *state);
/* Hands the current instruction to the interpreter. */
void trap(Builder *b, StateKind kind);

/* values.c: constants, folding, value numbering and what is known about values. */

/* What needs no scope also serves the passes after parsing. */
Builder builder_new(Graph *graph);

Node *constant(Builder *b, JavaType type, int64_t bits);
static inline Node *int_constant(Builder *b, int32_t value) { return constant(b, TYPE_INT, value); }
Node *link_constant(Builder *b, const void *target);
/* JIT code only. The code dies with the object, so it may also link to whatever that keeps alive. */
Node *object_constant(Builder *b, Ref object);
Node *value_constant(Builder *b, JavaType type, Value value);

Node *find_numbered(const Builder *b, const Node *key, MemoryKind memory);
/* In the blocks that `block` dominates, and while the memory stays as it is, `model` gives `value`. */
void number(Builder *b, const Node *model, MemoryKind memory, Node *value, const Block *block);
Node *append_numbered(Builder *b, const Node *model, MemoryKind memory);
/* These two are for a node that may change memory. The others only stop loads from being reused. */
void forget_memory(Builder *b, MemoryKind kind);
void forget_all_memory(Builder *b);
static inline void renew_memory(Builder *b, MemoryKind kind) { b->memory.versions[kind] = ++b->last_version; }
void renew_all_memory(Builder *b);

static inline Test test_negated(Test test) {
    return (Test){test.condition ^ 1, test.left, test.right, type_is_float(test.left->type) && !test.if_unordered};
}
Test test_swapped(Test test);
/* That of an IR_CHECK or IR_BRANCH. */
static inline Test test_of(const Node *node) {
    return (Test){node->condition, node->inputs[0], node->inputs[1], node->bits};
}
Test test_non_null(Builder *b, Node *value);
typedef enum { NEVER, ALWAYS, MAYBE } Verdict;
/* Also puts `test` into its canonical form, which assume needs. */
Verdict decide(Builder *b, Test *test);
void assume(Builder *b, Test test, const Block *block);

/* The most that is known here. `cls` may be NULL. */
TypeFact type_in(const Node *value, const Block *block);
static inline TypeFact type_of(const Builder *b, const Node *value) { return type_in(value, b->block); }
/* A NULL block means everywhere. */
void learn_type(Builder *b, Node *value, Class *cls, bool exact, const Block *block);
/* Records what a field descriptor proves about a new value, and returns the value. */
Node *declared_as(Builder *b, Node *value, const char *descriptor);
bool is_non_null_in(Builder *b, Node *value, const Block *block);

/* arithmetic.c */

Node *binary(Builder *b, IrOp op, Node *left, Node *right);
static inline Node *binary_with(Builder *b, IrOp op, Node *left, int64_t right) {
    return binary(b, op, left, constant(b, op >= IR_SHL && op <= IR_ROTATE_RIGHT ? TYPE_INT : left->type, right));
}
Node *unary(Builder *b, IrOp op, JavaType type, Node *value);
/* To a narrow type too; to a boolean keeps the lowest bit. */
Node *convert(Builder *b, Node *value, JavaType type);
Node *compare(Builder *b, Node *left, Node *right, int if_unordered);

/* memory.c: fields and arrays. objects.c: classes and allocation. */

/* A place in memory, and how it is accessed. */
typedef struct {
    AddressMode mode;
    Node *base, *index;
    int64_t displacement;
    JavaType type;
    JavaType vector; /* If it is for the elements from there on that fill such a vector_type. */
    MemoryKind memory;
    MemoryOrder order;
    bool is_bounds_checked; /* See Node. */
    bool checks_null;       /* The instruction throws if `base` is null. */
} Place;

Node *load(Builder *b, Place place);
void store(Builder *b, Place place, Node *value);
/* For the return from a method. After a constructor, no thread may see the object before its final fields. */
void publish_final_fields(Builder *b);
/* Tells only the processor. Loads may still be reused across it. */
void append_fence(Builder *b, MemoryOrder order);
void mark_card(Builder *b, Place place);
/* An object that no collection has seen needs no cards. */
void skip_cards_of_new(Builder *b, Node *object);
MemoryKind memory_of_elements(JavaType type);
Place element_place(Node *array, Node *index, JavaType type);
Node *load_from_space(Builder *b, Node *base, size_t offset, JavaType type);
void null_check(Builder *b, Node *object);
/* These two check for null. */
Node *class_of(Builder *b, Node *object);
Node *length_of(Builder *b, Node *array);
/* May collect garbage, or trap, as its `state` says. Either operand may be NULL. */
Node *append_stub(Builder *b, Stub stub, JavaType type, Node *first, Node *second, FrameState *state);
/* For an instruction whose link leads to `target` or a member of it, which may be NULL. False if the code may not use
 * the link. Otherwise `guard` gets what must pass first, before the instruction changes its operands. */
bool find_guard(Builder *b, const Class *target, StoredGuard *guard);
void pass_guard(Builder *b, const StoredGuard *guard);
/* Both at once. */
bool use_link(Builder *b, const Class *target);
void ensure_initialized(Builder *b, Class *cls);
Node *mirror_of(Builder *b, Class *cls);
/* What Object's constructor does. */
void register_finalizer(Builder *b, Node *object);
/* The object must be the instruction's result, for these two. */
Node *new_instance(Builder *b, Class *cls);
Node *new_array(Builder *b, Node *array_class, JavaType element_type, Node *length);
Test subtype_test(Builder *b, Node *cls, Class *target);
/* The same, for a class that need not be a constant. */
Test any_subtype_test(Builder *b, Node *cls, Node *target);
void complete_with_instance_test(Builder *b, Node *object, Class *target);
/* For STATE_FAILING, `object` must be the top operand. */
void check_cast(Builder *b, Node *object, Class *target, StateKind kind);

/* A field of a boot class that may be frozen. NULL if the class is not loaded. */
const Field *boot_field(const char *class_name, const char *name);
/* Gives a constant where JIT code may. */
Node *load_field(Builder *b, const Field *field, Node *object, bool checks_null);
void store_field(Builder *b, const Field *field, Node *object, Node *value);
void copy_field(Builder *b, const Field *field, Node *target, Node *source);

void parse_field_access(Builder *b);
void parse_array_load(Builder *b, JavaType type);
void parse_array_store(Builder *b, JavaType type);
void parse_constant(Builder *b);
void parse_new(Builder *b);
void parse_new_array(Builder *b);
void parse_type_test(Builder *b);

/* speculation.c */

/* Whether the code may trap here on an assumption that no profile records. */
bool may_speculate(const Builder *b);
bool may_speculate_on_loop(const Builder *b);
bool may_speculate_on_receiver(const Builder *b);
/* Whether this is hot code, and exceptions from the current instruction are common. */
bool catches_often(const Builder *b);
/* The best samples for the current call, or NULL. */
const Feedback *receiver_feedback(const Builder *b);
/* Notes that this version makes what it can of the current call's samples. */
void use_samples(const Builder *b);
/* Before a call through a table. */
void sample_receiver(Builder *b, Node *receiver);
/* For the start of the root method and of each loop. See CompileRequest.counts_down. */
void count_down(Builder *b);
/* Whether earlier code has trapped at the current instruction. */
bool has_trapped_here(const Builder *b);

/* exceptions.c */

/* Leaves no block. The exception is not null. */
void throw_exception(Builder *b, Node *exception);
/* For the call just appended. Carries on where it has returned normally. */
void catch_after(Builder *b, const Node *call);
/* These four give false if they leave no block. The first is for where catches_often holds, and takes the operands of
 * throw_failed_check, which may be NULL. */
bool throw_unless(Builder *b, Test test, FailedCheck failure, Node *first, Node *second);
/* For anywhere. The test's sides are those operands, and `operands` is as for capture_state. */
bool check_or_throw(Builder *b, Test test, FailedCheck failure, uint32_t operands);
/* Elsewhere these do nothing, and the instruction's own access faults. */
bool throw_if_often_null(Builder *b, Node *object);
bool throw_if_array_often_null(Builder *b, Node *array);

/* calls.c, inlining.c, selection.c, intrinsics.c, reflection.c, copying.c, strings.c, unsafe.c, linkers.c. Each way to
 * call completes the instruction, and so leaves no block. */

void parse_invoke(Builder *b);
/* `model` has the kind, target, inputs and result type. */
Node *append_call(Builder *b, Node model);
/* `model` says how to reach the method, and `method` gives its signature. */
void complete_with_call(Builder *b, Node model, const Method *method, Node **args);
/* `args` may be NULL. */
bool should_inline(const Builder *b, const Method *method, Node *const *args);
/* What the interpreter saw at the current call. See ProfileCell. */
static inline uint32_t profiled_receiver(const Scope *scope) {
    return scope->profile ? scope->profile->cells[scope->insn.bci / 3].receiver.offset : PROFILE_ANY_RECEIVER;
}
/* Runs exactly `method`, by whatever means is best. The receiver is not null. */
void call_exactly(Builder *b, Method *method, Node **args);
void call_selected(Builder *b, Method *resolved, Node **args);
void call_plainly(Builder *b, const Method *method, Node **args);
/* Calls the method whose offset is `target`, which returns what `signature` does. */
void call_indirectly(Builder *b, CallKind kind, Node *target, const Method *signature, Node **args, uint32_t count);
/* False, with nothing done, if there is no special code for the method. */
bool try_intrinsic(Builder *b, Method *method, Node **args);
/* Whether calling a static method needs no initialized class, because its code is special and reads no static. */
bool is_intrinsic_without_state(const Method *method);
/* A call that is to be expanded. */
typedef struct {
    Method *method;
    Node **args;
    int detail; /* From its Expander. */
} Call;
/* For an expansion of the case in which `test` holds. Otherwise the method runs. False if that leaves no block. */
bool expand_if(Builder *b, const Call *call, Test test);
void call_intrinsic(Builder *b, const Call *call);
/* For an operation that a snapshot must not tie itself to. */
bool may_use_any_instruction(const Builder *b, IrOp op);
void expand_string_equality(Builder *b, const Call *call);
void expand_latin1_order(Builder *b, const Call *call);
void expand_reflective_call(Builder *b, const Call *call);
void expand_reflective_access(Builder *b, const Call *call);
void expand_array_copy(Builder *b, const Call *call);
void clone_array(Builder *b, Node *array);
/* For Object.clone, and for an array of `count` arrays. These two give false or NULL with nothing done. */
bool try_clone_instance(Builder *b, Node *object);
Node *try_new_rows(Builder *b, Class *cls, Node *count, Node *length);
bool is_unsafe(const Class *cls);
/* `offset` is a long, and `base` an object or null. */
Place unsafe_place(Builder *b, Node *base, Node *offset, JavaType type);
bool try_unsafe_intrinsic(Builder *b, const Method *method, Node **args);
bool try_linker(Builder *b, Method *linker, Node **args);

/* vector_api.c */

void expand_vector_operation(Builder *b, const Call *call);
void expand_vector_slice(Builder *b, const Call *call);
/* What to push for a local's value. */
Node *vector_for_use(Builder *b, Node *value);
/* For a new phi of a loop: takes it to keep the class of vectors that it starts with, which is then its `link`. The
 * second tests that on a back edge to the header, which is at `bci`. */
void speculate_on_vector(Builder *b, Node *phi);
void check_carried_vectors(Builder *b, const Block *header, uint32_t bci);

/* duplication.c. For both, the scope stands where `edges` lead. */

/* Whether the rest of the block, which then has no outcomes, should be parsed once for each edge. */
bool is_worth_splitting(const Builder *b, const Edge *edges);
/* Whether one more turn of a loop should be parsed ahead of it. */
bool is_worth_unrolling(const Builder *b, const Edge *edges, uint32_t turn);

/* branches.c, switches.c, bytecodes.c, scopes.c */

/* For each entry into the loop whose header is the current block. */
float profiled_turns(Builder *b);
/* False if the profile shows that no back edge of that loop has been reached. */
bool loop_has_turned(const Builder *b);
/* How many of the profiled turns count in the frequencies of its blocks. */
float counted_turns(float profiled);
/* For the current instruction's boolean result. */
float likelihood_of_true(const Builder *b);
void parse_branch(Builder *b);
void parse_switch(Builder *b);
void parse_instruction(Builder *b);
void parse_return(Builder *b);
/* Parses `method` in a new scope, which returns to the current one's outcomes. */
void parse_inlined(Builder *b, Method *method, Node **args);
const Profile *usable_profile(const Method *method);
