/* Class initialization, constants, allocation and type tests. */
#include "hierarchy.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/object.h"

enum { RUNS_WORTH_INLINE_LOAD = 8 };

Node *append_stub(Builder *b, Stub stub, JavaType type, Node *first, Node *second, FrameState *state) {
    Node model = {.op = IR_STUB, .stub = stub, .type = type, INPUTS(first, second), .state = state};
    model.input_count = !!first + !!second;
    model.is_non_null = type == TYPE_REF && stub != STUB_DYNAMIC_CONSTANT;
    if (state && state->kind == STATE_SAFEPOINT) forget_all_memory(b);
    return append(b, &model);
}

/* For a stub that may collect garbage but changes nothing that the program has loaded. */
static Node *append_quiet_stub(Builder *b, Stub stub, Node *first, Node *second) {
    Node *node = append_stub(b, stub, TYPE_REF, first, second, NULL);
    const bool allocates = stub >= STUB_NEW && stub <= STUB_NEW_ARRAY_8;
    node->state = allocates ? capture_state_after(b, TYPE_REF) : capture_state(b, STATE_SAFEPOINT, 0);
    forget_memory(b, MEMORY_SAFEPOINTS);
    return node;
}

#define STUB_KEY(which, first) (&(Node){.op = IR_STUB, .stub = (which), INPUTS(first)})

/* A running static method has passed its class's barrier. So has an instance method, unless its receiver escaped from
 * a <clinit> to another thread, which the library's classes avoid. */
static bool proves_initialized(const Method *method, const Class *cls) {
    if (GET(method->owner) != cls) return false;
    if (method->access & ACC_STATIC) return true;
    return !class_is_interface(cls) && (cls->flags & CLASS_TRUSTED || !cls->initializer.offset);
}

static bool is_initialized(Builder *b, const Class *cls) {
    if (!builds_stored_code(b) && class_status(cls) == CLASS_INITIALIZED) return true;
    for (const Scope *scope = b->scope; scope; scope = scope->caller)
        if (proves_initialized(scope->method, cls)) return true;
    /* Boot initializes String before any other Java code runs. */
    return GET(cls->name) == SYMBOL("java/lang/String") ||
           find_numbered(b, STUB_KEY(STUB_INITIALIZE, link_constant(b, cls)), MEMORY_IMMUTABLE);
}

static void note_initialized(Builder *b, Node *cls) {
    number(b, STUB_KEY(STUB_INITIALIZE, cls), MEMORY_IMMUTABLE, cls, b->block);
}

void ensure_initialized(Builder *b, Class *cls) {
    if (is_initialized(b, cls)) return;
    Node *link = link_constant(b, cls);
    append_stub(b, STUB_INITIALIZE, TYPE_VOID, link, NULL, capture_state(b, STATE_SAFEPOINT, 0))->is_inlined =
        !is_rarely_repeated(b);
    note_initialized(b, link);
}

/* A reference that waits in `slot` of some class's state once it has been made. */
static Node *lazy_reference(Builder *b, const Ref *slot, Stub stub, Class *cls, Node *index) {
    if (!builds_stored_code(b) && *slot) return object_constant(b, *slot);
    Node *node = append_quiet_stub(b, stub, link_constant(b, cls), index);
    node->link = slot;
    node->is_inlined = !is_rarely_repeated(b) && b->block->frequency * b->calls >= RUNS_WORTH_INLINE_LOAD;
    return node;
}

Node *mirror_of(Builder *b, Class *cls) {
    Node *mirror = lazy_reference(b, &class_state(cls)->mirror, STUB_MIRROR, cls, NULL);
    learn_type(b, mirror, CACHED(loader_find_boot("java/lang/Class")), true, NULL);
    return mirror;
}

static Class *named_class(const Builder *b) {
    return resolve_class(NULL, b->scope->owner, insn_pool_index(&b->scope->insn));
}

static Class *linked_class(Builder *b) {
    Class *cls = named_class(b);
    return use_link(b, cls) ? cls : NULL;
}

void parse_constant(Builder *b) {
    Class *owner = b->scope->owner;
    const uint16_t index = insn_pool_index(&b->scope->insn);
    const PoolEntry *entry = pool_entry(owner, index);
    const JavaType type = resolve_constant_type(owner, index);
    const PoolTag tag = pool_tag(owner, index);
    if (tag == POOL_CLASS) {
        Class *cls = linked_class(b);
        return cls ? push(b, mirror_of(b, cls)) : trap(b, STATE_OUTDATED);
    }
    if (tag == POOL_DYNAMIC && (builds_stored_code(b) || !*GET(entry->constant)))
        return push(b, append_stub(b, STUB_DYNAMIC_CONSTANT, type_widened(type), link_constant(b, owner),
                                   int_constant(b, index), capture_state(b, STATE_SAFEPOINT, 0)));
    if (type != TYPE_REF)
        return push(b, constant(b, type, type_is_wide(type) ? (int64_t)pool_wide_bits(owner, index) : entry->bits));
    Node *value = lazy_reference(b, GET(entry->constant), STUB_CONSTANT, owner, int_constant(b, index));
    if (tag == POOL_STRING)
        declared_as(b, value, "Ljava/lang/String;");
    else if (!node_is_constant(value))
        forget_all_memory(b);
    push(b, value);
}

Node *new_instance(Builder *b, Class *cls) {
    const bool is_inlined = is_hot(b);
    if (is_inlined) ensure_initialized(b, cls);
    Node *link = link_constant(b, cls), *object = append_quiet_stub(b, STUB_NEW, link, NULL);
    object->is_inlined = is_inlined;
    if (!is_initialized(b, cls)) {
        forget_all_memory(b);
        note_initialized(b, link);
    }
    skip_cards_of_new(b, object);
    learn_type(b, object, cls, true, NULL);
    return object;
}

void parse_new(Builder *b) {
    Class *cls = linked_class(b);
    if (!cls) return trap(b, STATE_OUTDATED);
    if (!class_may_be_instantiated(cls)) return trap(b, STATE_RARE);
    push(b, new_instance(b, cls));
}

/* The class is known wherever the constructors are inlined at the `new`, and in those of a final class. */
void register_finalizer(Builder *b, Node *object) {
    const TypeFact known = type_of(b, object);
    if (known.exact && !(known.cls->flags & CLASS_FINALIZABLE)) return;
    append_stub(b, STUB_FINALIZABLE, TYPE_VOID, object, NULL, capture_state(b, STATE_SAFEPOINT, 0))->is_inlined =
        is_hot(b);
}

Node *new_array(Builder *b, Node *array_class, JavaType element_type, Node *length) {
    Node *array = append_quiet_stub(b, STUB_NEW_ARRAY_1 + __builtin_ctz(type_size(element_type)), array_class, length);
    if (node_is_constant(array_class)) {
        learn_type(b, array, (Class *)array_class->link, true, NULL);
        array->is_inlined = deserves_long_code(b) &&
                            (builds_stored_code(b) ? element_type != TYPE_REF : !class_is_frozen(array_class->link));
    }
    skip_cards_of_new(b, array);
    return array;
}

static Node *new_multi_array(Builder *b, Class *cls) {
    const uint32_t dimensions = b->scope->insn.code[b->scope->insn.bci + 3];
    Node **args = GRAPH_NEW(b->graph, Node *, dimensions + 2);
    args[0] = link_constant(b, cls);
    args[1] = int_constant(b, (int32_t)dimensions);
    for (uint32_t i = dimensions; i--;) args[2 + i] = pop(b, TYPE_INT);
    Node *array = dimensions == 2 ? try_new_rows(b, cls, args[2], args[3]) : NULL;
    if (array) return array;
    array = append_call(b, (Node){.type = TYPE_REF,
                                  .call = CALL_STUB,
                                  .bits = STUB_NEW_MULTI_ARRAY,
                                  .is_non_null = true,
                                  .inputs = args,
                                  .input_count = dimensions + 2});
    learn_type(b, array, cls, true, NULL);
    catch_after(b, array);
    return array;
}

void parse_new_array(Builder *b) {
    const Insn *insn = &b->scope->insn;
    Class *cls =
        insn->op == OP_newarray ? class_primitive_array(newarray_element_type(insn_immediate(insn))) : linked_class(b);
    if (cls && insn->op == OP_anewarray) cls = class_array_of(NULL, cls);
    if (!may_refer_to(b, cls)) return trap(b, STATE_OUTDATED);
    if (insn->op == OP_multianewarray) return push(b, new_multi_array(b, cls));
    Node *length = pop(b, TYPE_INT);
    const Test is_possible = {IF_GE, length, int_constant(b, 0), false};
    if (catches_often(b) && !throw_unless(b, is_possible, FAILED_LENGTH, length, NULL)) return;
    push(b, new_array(b, link_constant(b, cls), cls->element_type, length));
}

static bool is_worth_inline_test(const Builder *b, const Class *target) {
    return class_is_interface(target) && is_hot(b);
}

Test subtype_test(Builder *b, Node *cls, Class *target) {
    Node *link = link_constant(b, target);
    if (class_has_no_subtypes(target)) return (Test){IF_EQ, cls, link, false};
    if (class_is_in_displays(target))
        return (Test){IF_EQ,
                      load_from_space(b, cls, offsetof(Class, display) + target->depth * sizeof(ClassLink), TYPE_INT),
                      link, false};
    return (Test){IF_NE, append_stub(b, STUB_IS_SUBTYPE, TYPE_INT, cls, link, NULL), int_constant(b, 0), false};
}

Test any_subtype_test(Builder *b, Node *cls, Node *target) {
    if (node_is_constant(target)) return subtype_test(b, cls, (Class *)target->link);
    return (Test){IF_NE, append_stub(b, STUB_IS_SUBTYPE, TYPE_INT, cls, target, NULL), int_constant(b, 0), false};
}

static Test instance_test(Builder *b, Node *object, Class *target) {
    const Test test = subtype_test(b, class_of(b, object), target);
    if (is_worth_inline_test(b, target)) test.left->is_inlined = true;
    return test;
}

/* Whether `object`, unless it is null, is an instance of `target`. */
static Verdict decide_instance(const Builder *b, const Node *object, const Class *target) {
    const TypeFact known = type_of(b, object);
    if (GET(target->name) == SYMBOL("java/lang/Object") || (known.cls && class_is_subtype(known.cls, target)))
        return ALWAYS;
    return known.exact ? NEVER : MAYBE;
}

/* Where a type test has never met null, its class is loaded by a node of its own, which later tests can share. */
static void rule_out_null(Builder *b, Node *object) {
    const Scope *scope = b->scope;
    const bool is_profiled = scope->profile && (scope->insn.op == OP_checkcast || scope->insn.op == OP_instanceof);
    if (is_profiled && b->graph->request.speculates && b->graph->request.is_hot &&
        !scope->profile->cells[scope->insn.bci / 3].has_met_null)
        check(b, test_non_null(b, object), STATE_OUTDATED, 0);
}

void complete_with_instance_test(Builder *b, Node *object, Class *target) {
    const Verdict verdict = decide_instance(b, object, target);
    if (verdict == NEVER) return complete_with(b, int_constant(b, false));
    if (verdict == ALWAYS) return complete_with_test(b, test_non_null(b, object));
    rule_out_null(b, object);
    const Fork presence = fork_on(b, test_non_null(b, object), 0.95F);
    if (enter_fork(b, &presence, presence.yes)) {
        const Fork fit = fork_on(b, instance_test(b, object, target), likelihood_of_true(b));
        if (enter_fork(b, &fit, fit.yes)) {
            learn_type(b, object, target, false, b->block);
            complete_with(b, int_constant(b, true));
        }
        if (enter_fork(b, &fit, fit.no)) complete_with(b, int_constant(b, false));
    }
    if (enter_fork(b, &presence, presence.no)) complete_with(b, int_constant(b, false));
}

void check_cast(Builder *b, Node *object, Class *target, StateKind kind) {
    if (decide_instance(b, object, target) == ALWAYS || node_is_zero(object)) return;
    const bool is_inlined = !is_rarely_repeated(b) && class_is_told_by_one_word(target);
    if (is_inlined) rule_out_null(b, object);
    if (is_inlined && is_non_null_in(b, object, b->block))
        check(b, instance_test(b, object, target), kind, 1);
    else
        append_stub(b, STUB_CHECK_CAST, TYPE_VOID, object, link_constant(b, target), capture_state(b, kind, 1))
            ->is_inlined = is_inlined || is_worth_inline_test(b, target) || deserves_long_code(b);
    learn_type(b, object, target, false, b->block);
}

static void cast_or_throw(Builder *b, Node *object, Class *target) {
    Node *cls = class_of(b, object);
    if (!throw_unless(b, instance_test(b, object, target), FAILED_CAST, cls, link_constant(b, target))) return;
    learn_type(b, object, target, false, b->block);
    complete_with(b, object);
}

/* Null links nothing, so it must neither run a guard nor trap, which would never end. */
void parse_type_test(Builder *b) {
    const bool is_cast = b->scope->insn.op == OP_checkcast;
    Class *target = named_class(b);
    Node *object = pop(b, TYPE_REF), *if_null = is_cast ? object : int_constant(b, false);
    StoredGuard guard;
    if (!find_guard(b, target, &guard)) {
        check(b, test_negated(test_non_null(b, object)), STATE_OUTDATED, 0);
        return push(b, if_null);
    }
    const bool fails_often = is_cast && !class_is_frozen(target) && catches_often(b);
    if (guard.passed || fails_often) {
        const Fork presence = fork_on(b, test_non_null(b, object), 0.95F);
        if (enter_fork(b, &presence, presence.no)) complete_with(b, if_null);
        if (!enter_fork(b, &presence, presence.yes)) return;
        pass_guard(b, &guard);
    }
    if (!is_cast) return complete_with_instance_test(b, object, target);
    if (fails_often) return cast_or_throw(b, object, target);
    check_cast(b, object, target, STATE_FAILING);
    guard.passed ? complete_with(b, object) : push(b, object);
}
