/* Library methods that get special code: an expansion into nodes, or else a call of their intrinsic in C. The table in
 * vm/jdk/substitutions says which. */
#include "vm/classfile/descriptor.h"
#include "vm/compiler/expansions.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/target.h"
#include "vm/core/agent_events.h"
#include "vm/core/classes/substitute.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/callers.h"
#include "vm/core/threads/intrinsic.h"
#include "vm/core/threads/thread.h"

static bool call_unless(Builder *b, const Call *call, Test test) {
    const Fork fork = fork_on(b, test, 1);
    if (enter_fork(b, &fork, fork.no)) {
        if (!method_has_receiver(call->method)) ensure_initialized(b, GET(call->method->owner));
        call_plainly(b, call->method, call->args);
    }
    return enter_fork(b, &fork, fork.yes);
}

/* The test is trusted to hold, until it has failed here. */
bool expand_if(Builder *b, const Call *call, Test test) {
    if (!b->block->is_cold && !may_speculate(b)) return call_unless(b, call, test);
    check(b, test, STATE_OUTDATED, 0);
    return true;
}

/* The runtime tries the intrinsic again, and can give it a frame. So where speed matters little, calling the method
 * will do for one that often refuses. */
void call_intrinsic(Builder *b, const Call *call) {
    const Method *method = call->method;
    const SubstituteKind kind = method_substitute(method).kind;
    if (kind == INTRINSIC_PARTIAL && !is_hot(b)) return call_plainly(b, method, call->args);
    const bool is_void = method->return_type == TYPE_VOID, gives_reference = method->return_type == TYPE_REF;
    const JavaType type = is_void ? TYPE_INT : type_widened(method->return_type);
    Node *result = append_call(b, (Node){.type = kind == INTRINSIC_TOTAL || gives_reference ? type : TYPE_LONG,
                                         .call = CALL_INTRINSIC,
                                         .bits = method->substitute,
                                         .inputs = call->args,
                                         .input_count = method->arg_count});
    if (gives_reference) declared_as(b, result, descriptor_return_type(GET(method->descriptor)));
    if (kind == INTRINSIC_TOTAL) return complete_with(b, is_void ? NULL : result);
    const Test is_done = {IF_NE, result, constant(b, result->type, gives_reference ? 0 : INTRINSIC_REFUSED), false};
    if (kind == INTRINSIC_PARTIAL) forget_all_memory(b);
    if ((kind == INTRINSIC_CHECKED ? expand_if : call_unless)(b, call, is_done))
        complete_with(b, is_void ? NULL : convert(b, result, type));
}

static void unary_operation(Builder *b, const Call *call) {
    const JavaType type = call->detail == IR_REINTERPRET ? call->method->return_type : call->args[0]->type;
    complete_with(b, convert(b, unary(b, (IrOp)call->detail, type, call->args[0]), call->method->return_type));
}

static void binary_operation(Builder *b, const Call *call) {
    complete_with(b, binary(b, (IrOp)call->detail, call->args[0], call->args[1]));
}

bool may_use_any_instruction(const Builder *b, IrOp op) { return !builds_stored_code(b) && target_supports(op); }

/* Numbering tells nodes apart by two inputs only. */
static void fused_multiply_add(Builder *b, const Call *call) {
    if (!may_use_any_instruction(b, IR_FMA)) return call_intrinsic(b, call);
    complete_with(
        b, append(b, &(Node){.op = IR_FMA, .type = call->args[0]->type, .inputs = call->args, .input_count = 3}));
}

static void round_to_whole(Builder *b, const Call *call) {
    if (!may_use_any_instruction(b, IR_ROUND)) return call_intrinsic(b, call);
    const Node model = {.op = IR_ROUND, .type = TYPE_DOUBLE, .bits = call->detail, INPUTS(call->args[0])};
    complete_with(b, append_numbered(b, &model, MEMORY_IMMUTABLE));
}

static void power(Builder *b, const Call *call) {
    if (call->args[1] != constant(b, TYPE_DOUBLE, (Value){.d = 2}.j)) return call_intrinsic(b, call);
    complete_with(b, binary(b, IR_MUL, call->args[0], call->args[0]));
}

/* The product fits if its high half only extends its sign. */
static void multiply_exactly(Builder *b, const Call *call) {
    Node *low = binary(b, IR_MUL, call->args[0], call->args[1]);
    Node *high = binary(b, IR_MUL_HIGH, call->args[0], call->args[1]);
    if (expand_if(b, call, (Test){IF_EQ, high, binary_with(b, IR_SHR, low, 63), false})) complete_with(b, low);
}

static void rotate(Builder *b, const Call *call) {
    Node *value = call->args[0], *distance = call->args[1], *negated = unary(b, IR_NEG, TYPE_INT, distance);
    const bool to_left = call->detail == IR_SHL;
    Node *up = binary(b, IR_SHL, value, to_left ? distance : negated);
    complete_with(b, binary(b, IR_OR, up, binary(b, IR_USHR, value, to_left ? negated : distance)));
}

/* A lock word that has shown a hash stays right. The function in C serves an object that is locked or not hashed yet.
 */
static void hash_from_lock_word(Builder *b, const Call *call) {
    Node *object = call->args[0];
    const uint32_t known = node_is_number(object) ? object_header((Ref)object->bits)->lock : 0;
    if (known & LOCK_HASHED) return complete_with(b, int_constant(b, (int32_t)(known >> 1)));
    Node *word = load(b, (Place){.mode = AT_OBJECT,
                                 .base = object,
                                 .displacement = offsetof(ObjectHeader, lock),
                                 .type = TYPE_INT,
                                 .memory = MEMORY_UNKNOWN});
    const Fork fork =
        fork_on(b, (Test){IF_NE, binary_with(b, IR_AND, word, LOCK_HASHED), int_constant(b, 0), false}, 1);
    if (enter_fork(b, &fork, fork.yes)) complete_with(b, binary_with(b, IR_USHR, word, 1));
    if (enter_fork(b, &fork, fork.no)) call_intrinsic(b, call);
}

static void identity_hash(Builder *b, const Call *call) {
    if (!is_hot(b)) return call_intrinsic(b, call);
    const Fork fork = fork_on(b, test_non_null(b, call->args[0]), 1);
    if (enter_fork(b, &fork, fork.yes)) hash_from_lock_word(b, call);
    if (enter_fork(b, &fork, fork.no)) complete_with(b, int_constant(b, 0));
}

/* The class of an instance is thawed. */
static void get_class(Builder *b, const Call *call) {
    Node *cls = class_of(b, call->args[0]);
    if (node_is_constant(cls)) return complete_with(b, mirror_of(b, (Class *)cls->link));
    Node *mirror = load_from_space(b, load_from_space(b, cls, offsetof(Class, state), TYPE_INT),
                                   offsetof(ClassState, mirror), TYPE_REF);
    mirror->is_non_null = true;
    complete_with(b, mirror);
}

static Node *class_of_mirror(Builder *b, Node *mirror) {
    if (node_is_number(mirror) && mirror->bits) return link_constant(b, mirror_class((Ref)mirror->bits));
    if (mirror->op == IR_STUB && mirror->stub == STUB_MIRROR) return mirror->inputs[0];
    return load_field(b, boot_field("java/lang/Class", "vmClass"), mirror, false);
}

static void test_class_member(Builder *b, const Call *call) {
    const bool is_access = call->detail == offsetof(Class, access);
    const JavaType type = is_access ? TYPE_CHAR : TYPE_BYTE;
    Node *cls = class_of_mirror(b, call->args[0]);
    Node *member = node_is_constant(cls) && !builds_stored_code(b)
                       ? value_constant(b, type, value_load((const char *)cls->link + call->detail, type))
                       : load_from_space(b, cls, (size_t)call->detail, type);
    if (is_access) member = binary_with(b, IR_AND, member, ACC_INTERFACE);
    complete_with_test(b, (Test){IF_NE, member, int_constant(b, 0), false});
}

static void get_modifiers(Builder *b, const Call *call) {
    complete_with(b, load_field(b, boot_field("java/lang/Class", "modifiers"), call->args[0], false));
}

static void is_instance(Builder *b, const Call *call) {
    Node *target = class_of_mirror(b, call->args[0]), *object = call->args[1];
    if (node_is_constant(target)) return complete_with_instance_test(b, object, (Class *)target->link);
    const Fork fork = fork_on(b, test_non_null(b, object), 0.95F);
    if (enter_fork(b, &fork, fork.yes)) complete_with_test(b, any_subtype_test(b, class_of(b, object), target));
    if (enter_fork(b, &fork, fork.no)) complete_with(b, int_constant(b, false));
}

static void is_assignable_from(Builder *b, const Call *call) {
    check(b, test_non_null(b, call->args[1]), STATE_RARE, 0);
    complete_with_test(b, any_subtype_test(b, class_of_mirror(b, call->args[1]), class_of_mirror(b, call->args[0])));
}

/* The native is left with primitive elements, and with making the array class. */
static void new_array_of(Builder *b, const Call *call) {
    check(b, test_non_null(b, call->args[0]), STATE_RARE, 0);
    Node *component = class_of_mirror(b, call->args[0]);
    Node *primitive = load_from_space(b, component, offsetof(Class, primitive_type), TYPE_BYTE);
    Node *unless_primitive = binary_with(b, IR_SHR, binary_with(b, IR_SUB, primitive, 1), 31);
    Node *array_class =
        binary(b, IR_AND, load_from_space(b, component, offsetof(Class, array_class), TYPE_INT), unless_primitive);
    const Fork fork = fork_on(b, (Test){IF_NE, array_class, int_constant(b, 0), false}, 1);
    if (enter_fork(b, &fork, fork.yes)) complete_with(b, new_array(b, array_class, TYPE_REF, call->args[1]));
    if (enter_fork(b, &fork, fork.no)) call_plainly(b, call->method, call->args);
}

static void length_of_array(Builder *b, const Call *call) {
    Node *array = call->args[0];
    if (!expand_if(b, call, test_non_null(b, array))) return;
    Node *element_type = load_from_space(b, class_of(b, array), offsetof(Class, element_type), TYPE_BYTE);
    if (!expand_if(b, call, (Test){IF_NE, element_type, int_constant(b, 0), false})) return;
    /* A load of known memory could be hoisted above the test. */
    const Place length = {.mode = AT_OBJECT,
                          .base = array,
                          .displacement = ARRAY_LENGTH_OFFSET,
                          .type = TYPE_INT,
                          .memory = MEMORY_UNKNOWN};
    complete_with(b, load(b, length));
}

static void clone_object(Builder *b, const Call *call) {
    if (!try_clone_instance(b, call->args[0])) call_intrinsic(b, call);
}

static Place thread_member(const Call *call, MemoryKind memory) {
    return (Place){.mode = AT_THREAD, .displacement = call->detail, .type = TYPE_REF, .memory = memory};
}

static void get_of_thread(Builder *b, const Call *call) {
    complete_with(b, load(b, thread_member(call, MEMORY_SAFEPOINTS)));
}

static void set_of_thread(Builder *b, const Call *call) {
    store(b, thread_member(call, MEMORY_UNKNOWN), call->args[call->method->arg_count - 1]);
    forget_memory(b, MEMORY_SAFEPOINTS);
    complete_with(b, NULL);
}

static void do_nothing(Builder *b, __attribute__((unused)) const Call *call) { complete_with(b, NULL); }

static void refers_to(Builder *b, const Call *call) {
    const Place referent = {.mode = AT_OBJECT,
                            .base = call->args[0],
                            .type = TYPE_REF,
                            .order = ORDER_OPAQUE,
                            .displacement = boot_field("java/lang/ref/Reference", "referent")->offset};
    complete_with_test(b, (Test){IF_EQ, load(b, referent), call->args[1], false});
}

static void keep_alive(Builder *b, const Call *call) {
    complete_with(b, append(b, &(Node){.op = IR_KEEP_ALIVE, INPUTS(call->args[0])}));
}

/* StringUTF16's callers check the index. */
static void access_utf16(Builder *b, const Call *call) {
    Place place = element_place(call->args[0], call->args[1], TYPE_CHAR);
    place.memory = MEMORY_BYTE_ELEMENTS;
    if (call->method->return_type != TYPE_VOID) return complete_with(b, load(b, place));
    store(b, place, call->args[2]);
    complete_with(b, NULL);
}

/* Where the frames that Reflection.getCallerClass would walk have been inlined, the answer is known. */
static void caller_class(Builder *b, const Call *call) {
    const Scope *scope = b->scope->method->flags & METHOD_CALLER_SENSITIVE ? b->scope->caller : NULL;
    while (scope && method_only_forwards_calls(scope->method)) scope = scope->caller;
    scope ? complete_with(b, mirror_of(b, scope->owner)) : call_plainly(b, call->method, call->args);
}

static void access_unsafely(Builder *b, const Call *call) {
    if (!try_unsafe_intrinsic(b, call->method, call->args)) fatal("%s is no access", GET(call->method->name)->text);
}

typedef struct {
    void (*build)(Builder *b, const Call *call);
    int detail;
} Expander;

static const Expander expanders[EXPANSION_COUNT] = {
    [EXPAND_MIN] = {binary_operation, IR_MIN},
    [EXPAND_MAX] = {binary_operation, IR_MAX},
    [EXPAND_ABS] = {unary_operation, IR_ABS},
    [EXPAND_SQRT] = {unary_operation, IR_SQRT},
    [EXPAND_MULTIPLY_HIGH] = {binary_operation, IR_MUL_HIGH},
    [EXPAND_MULTIPLY_EXACT] = {multiply_exactly, 0},
    [EXPAND_FMA] = {fused_multiply_add, 0},
    [EXPAND_POWER] = {power, 0},
    [EXPAND_FLOOR] = {round_to_whole, ROUND_DOWN},
    [EXPAND_CEILING] = {round_to_whole, ROUND_UP},
    [EXPAND_NEAREST_WHOLE] = {round_to_whole, ROUND_TO_EVEN},
    [EXPAND_COMPRESS_BITS] = {binary_operation, IR_COMPRESS_BITS},
    [EXPAND_EXPAND_BITS] = {binary_operation, IR_EXPAND_BITS},
    [EXPAND_LEADING_ZEROS] = {unary_operation, IR_LEADING_ZEROS},
    [EXPAND_TRAILING_ZEROS] = {unary_operation, IR_TRAILING_ZEROS},
    [EXPAND_BIT_COUNT] = {unary_operation, IR_BIT_COUNT},
    [EXPAND_REVERSE_BYTES] = {unary_operation, IR_REVERSE_BYTES},
    [EXPAND_ROTATE_LEFT] = {rotate, IR_SHL},
    [EXPAND_ROTATE_RIGHT] = {rotate, IR_USHR},
    [EXPAND_SAME_BITS] = {unary_operation, IR_REINTERPRET},
    [EXPAND_GET_CLASS] = {get_class, 0},
    [EXPAND_IDENTITY_HASH] = {identity_hash, 0},
    [EXPAND_IS_INSTANCE] = {is_instance, 0},
    [EXPAND_IS_ASSIGNABLE_FROM] = {is_assignable_from, 0},
    [EXPAND_IS_ARRAY] = {test_class_member, offsetof(Class, element_type)},
    [EXPAND_IS_PRIMITIVE] = {test_class_member, offsetof(Class, primitive_type)},
    [EXPAND_IS_INTERFACE] = {test_class_member, offsetof(Class, access)},
    [EXPAND_GET_MODIFIERS] = {get_modifiers, 0},
    [EXPAND_CALLER_CLASS] = {caller_class, 0},
    [EXPAND_REFLECTIVE_CALL] = {expand_reflective_call, 0},
    [EXPAND_REFLECTIVE_ACCESS] = {expand_reflective_access, 0},
    [EXPAND_ARRAY_LENGTH] = {length_of_array, 0},
    [EXPAND_NEW_ARRAY] = {new_array_of, 0},
    [EXPAND_ARRAY_COPY] = {expand_array_copy, 0},
    [EXPAND_CLONE] = {clone_object, 0},
    [EXPAND_EQUAL_STRINGS] = {expand_string_equality, 0},
    [EXPAND_COMPARE_LATIN1] = {expand_latin1_order, 0},
    [EXPAND_UTF16_ACCESS] = {access_utf16, 0},
    [EXPAND_CURRENT_THREAD] = {get_of_thread, offsetof(Thread, current)},
    [EXPAND_CARRIER_THREAD] = {get_of_thread, offsetof(Thread, object)},
    [EXPAND_SET_CURRENT_THREAD] = {set_of_thread, offsetof(Thread, current)},
    [EXPAND_SCOPED_CACHE] = {get_of_thread, offsetof(Thread, scoped_value_cache)},
    [EXPAND_SET_SCOPED_CACHE] = {set_of_thread, offsetof(Thread, scoped_value_cache)},
    [EXPAND_EMPTY] = {do_nothing, 0},
    [EXPAND_REFERS_TO] = {refers_to, 0},
    [EXPAND_KEEP_ALIVE] = {keep_alive, 0},
    [EXPAND_UNSAFE_ACCESS] = {access_unsafely, 0},
    [EXPAND_VECTOR_FROM_BITS... EXPAND_VECTOR_STORE] = {expand_vector_operation, 0},
    [EXPAND_VECTOR_SLICE] = {expand_vector_slice, 0},
};

/* NULL if the method has no expansion, or this processor lacks the instruction. */
static const Expander *expander_for(const Method *method) {
    const Expander *expander = &expanders[method_substitute(method).expansion];
    if (expander >= &expanders[EXPAND_VECTOR_FROM_BITS] && !target_api_vector_size()) return NULL;
    const bool is_one_node = expander->build == unary_operation || expander->build == binary_operation;
    return expander->build && (!is_one_node || target_supports((IrOp)expander->detail)) ? expander : NULL;
}

bool is_intrinsic_without_state(const Method *method) {
    if (method->flags & METHOD_HAS_INTRINSIC) return method_substitute(method).kind != INTRINSIC_PARTIAL;
    const Expander *expander = expander_for(method);
    return expander && expander->build != new_array_of && expander->build != caller_class &&
           expander->build != expand_vector_operation;
}

bool try_intrinsic(Builder *b, Method *method, Node **args) {
    if (agents_want(EVENT_VM_OBJECT_ALLOC) && method_substitute(method).expansion == EXPAND_NEW_ARRAY) return false;
    const Expander *expander = expander_for(method);
    if (expander)
        expander->build(b, &(Call){method, args, expander->detail});
    else if (method->flags & METHOD_HAS_INTRINSIC)
        call_intrinsic(b, &(Call){method, args, 0});
    return expander || method->flags & METHOD_HAS_INTRINSIC;
}
