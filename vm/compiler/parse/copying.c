/* System.arraycopy, clone and arrays of arrays, in hot JIT code. Most are short, and then a call costs several times as
 * much as the work. What is long, or fails, still goes to the stub or the native. */
#include "hierarchy.h"
#include "vm/compiler/bounds.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/target.h"
#include "vm/core/agent_events.h"
#include "vm/core/objects/object.h"

enum { MOST_CLONED_VALUES = 16, MOST_ROWS = 8 };
/* No profile has the lengths. */
static const float SHORT_SHARE = 0.8F;

typedef struct {
    Node *source, *source_index, *target, *target_index, *length;
    JavaType type;
} Copy;

/* TYPE_NONE unless it is known to be an array of primitives. */
static JavaType primitive_elements_of(const Builder *b, const Node *array) {
    const Class *cls = type_of(b, array).cls;
    return cls && cls->element_type != TYPE_REF ? cls->element_type : TYPE_NONE;
}

static int32_t longest_short(JavaType type) { return MOST_COPIED / (int32_t)type_size(type); }

static bool has_short_constant_length(const Copy *copy) {
    return node_is_number(copy->length) && (uint64_t)copy->length->bits <= (uint64_t)longest_short(copy->type);
}

/* The index is not negative. */
static Place elements_at(Builder *b, Node *array, Node *index, JavaType type) {
    Node *offset = binary_with(b, IR_MUL, unary(b, IR_REINTERPRET, TYPE_LONG, index), type_size(type));
    return unsafe_place(b, array, binary_with(b, IR_ADD, offset, ARRAY_DATA_OFFSET), type);
}

/* In words, of which the last may overlap the one before. All are read before any is written. */
static void copy_words(Builder *b, Place to, Place from, int64_t size) {
    to.type = from.type = size >= 8 ? TYPE_LONG : size >= 4 ? TYPE_INT : size >= 2 ? TYPE_CHAR : TYPE_BYTE;
    const int64_t width = type_size(to.type), count = (size + width - 1) / width;
    Node *words[MOST_COPIED / sizeof(int64_t)];
    for (int64_t i = 0; i < count; i++) {
        from.displacement = i < count - 1 ? i * width : size - width;
        words[i] = load(b, from);
    }
    for (int64_t i = 0; i < count; i++) {
        to.displacement = i < count - 1 ? i * width : size - width;
        store(b, to, words[i]);
    }
}

static void copy_short(Builder *b, const Copy *copy) {
    Node *size = binary_with(b, IR_MUL, copy->length, type_size(copy->type));
    const Place from = elements_at(b, copy->source, copy->source_index, copy->type),
                to = elements_at(b, copy->target, copy->target_index, copy->type);
    if (has_short_constant_length(copy)) return copy_words(b, to, from, size->bits);
    append(b, &(Node){.op = IR_COPY, INPUTS(to.base, from.base, size)});
    forget_memory(b, element_place(copy->target, copy->target_index, copy->type).memory);
}

static bool can_copy_short(const Builder *b, const Copy *copy) {
    return copy->type &&
           (node_is_number(copy->length) ? has_short_constant_length(copy) : may_use_any_instruction(b, IR_COPY));
}

static Node *with_sign_of(Builder *b, Node *signs, Node *value) {
    return is_never_negative(value) ? signs : binary(b, IR_OR, signs, value);
}

/* Nothing here overflows unless an earlier term is negative. */
static Node *with_sign_of_range(Builder *b, Node *signs, Node *array, Node *index, Node *length) {
    Node *last_index = binary(b, IR_SUB, length_of(b, array), length);
    signs = with_sign_of(b, with_sign_of(b, signs, index), last_index);
    return with_sign_of(b, signs, binary(b, IR_SUB, last_index, index));
}

static Test test_short_and_in_range(Builder *b, const Copy *copy) {
    Node *signs =
        with_sign_of(b, binary(b, IR_SUB, int_constant(b, longest_short(copy->type)), copy->length), copy->length);
    signs = with_sign_of_range(b, signs, copy->source, copy->source_index, copy->length);
    signs = with_sign_of_range(b, signs, copy->target, copy->target_index, copy->length);
    return (Test){IF_GE, signs, int_constant(b, 0), false};
}

/* False if that leaves no block for the other cases. */
static bool copy_if_short(Builder *b, const Copy *copy) {
    if (!is_non_null_in(b, copy->source, b->block) || !is_non_null_in(b, copy->target, b->block)) {
        if (!may_speculate(b)) return true;
        check(b, test_non_null(b, copy->source), STATE_OUTDATED, 0);
        check(b, test_non_null(b, copy->target), STATE_OUTDATED, 0);
    }
    const Test test = test_short_and_in_range(b, copy);
    const bool is_sure = node_is_number(copy->length) && may_speculate(b);
    if (is_sure) check(b, test, STATE_OUTDATED, 0);
    const Fork fork = is_sure ? (Fork){b->block, NULL, b->memory} : fork_on(b, test, SHORT_SHARE);
    if (enter_fork(b, &fork, fork.yes)) {
        copy_short(b, copy);
        complete_with(b, NULL);
    }
    return enter_fork(b, &fork, fork.no);
}

void expand_array_copy(Builder *b, const Call *call) {
    Node **args = call->args;
    const Copy copy = {args[0], args[1], args[2], args[3], args[4], primitive_elements_of(b, args[0])};
    const bool may_be_short =
        is_hot_and_optimized(b) && can_copy_short(b, &copy) && primitive_elements_of(b, copy.target) == copy.type;
    if (may_be_short && !copy_if_short(b, &copy)) return;
    catch_after(b,
                append_call(b, (Node){.call = CALL_STUB, .bits = STUB_ARRAY_COPY, .inputs = args, .input_count = 5}));
    complete_with(b, NULL);
}

/* The interpreter starts the instruction over if it gets the frame here, as the object is still to be filled. */
static Node *unfinished(Builder *b, Node *allocation) {
    allocation->state = capture_state(b, STATE_SAFEPOINT, 0);
    return allocation;
}

/* An agent may ask to hear of the objects that the VM makes. */
static bool may_make_inline(Builder *b, const Class *cls) {
    if (builds_stored_code(b) || !is_hot_and_optimized(b) || agents_want(EVENT_VM_OBJECT_ALLOC) || is_debugged() ||
        class_is_frozen(cls))
        return false;
    depend(b, dependency_on_unannounced_objects());
    return true;
}

static Node *clone_elements(Builder *b, Node *array, Class *cls, Node *length) {
    Node *copy = unfinished(b, new_array(b, link_constant(b, cls), cls->element_type, length));
    const JavaType type = cls->element_type == TYPE_BOOLEAN ? TYPE_BYTE : cls->element_type;
    for (int32_t i = 0; i < length->bits; i++)
        store(b, element_place(copy, int_constant(b, i), type),
              load(b, element_place(array, int_constant(b, i), type)));
    return copy;
}

/* False if that leaves no block for the other cases. */
static bool clone_if_short(Builder *b, Node *array, Class *cls) {
    Node *length = length_of(b, array), *zero = int_constant(b, 0);
    if (node_is_number(length)) {
        if ((uint64_t)length->bits > MOST_CLONED_VALUES) return true;
        complete_with(b, clone_elements(b, array, cls, length));
        return false;
    }
    Copy copy = {array, zero, NULL, zero, length, primitive_elements_of(b, array)};
    if (!can_copy_short(b, &copy)) return true;
    const Fork fork = fork_on(b, (Test){IF_LE, length, int_constant(b, longest_short(copy.type)), false}, SHORT_SHARE);
    if (enter_fork(b, &fork, fork.yes)) {
        copy.target = unfinished(b, new_array(b, link_constant(b, cls), copy.type, length));
        copy_short(b, &copy);
        complete_with(b, copy.target);
    }
    return enter_fork(b, &fork, fork.no);
}

void clone_array(Builder *b, Node *array) {
    null_check(b, array);
    const TypeFact known = type_of(b, array);
    if (known.exact && class_is_array(known.cls) && may_make_inline(b, known.cls) &&
        !clone_if_short(b, array, known.cls))
        return;
    Node *copy = append_call(
        b, (Node){.type = TYPE_REF, .call = CALL_STUB, .bits = STUB_ARRAY_CLONE, .is_non_null = true, INPUTS(array)});
    learn_type(b, copy, known.cls, known.exact, NULL);
    complete_with(b, copy);
}

static bool is_small_and_cloneable(const Class *cls) {
    return !class_is_array(cls) && cls->flags & CLASS_CLONEABLE && !(cls->flags & CLASS_FINALIZABLE) &&
           !cls->reference_kind && cls->instance_size <= sizeof(ObjectHeader) + MOST_CLONED_VALUES * sizeof(Ref);
}

/* Where the object's class is not known, it is taken to be the one that calls super.clone(). */
bool try_clone_instance(Builder *b, Node *object) {
    const TypeFact known = type_of(b, object);
    Class *cls = known.cls;
    if (!cls || !is_small_and_cloneable(cls) || cls->access & (ACC_ABSTRACT | ACC_INTERFACE) ||
        !may_make_inline(b, cls) || class_status(cls) != CLASS_INITIALIZED || (!known.exact && !may_speculate(b)))
        return false;
    check(b, (Test){IF_EQ, class_of(b, object), link_constant(b, cls), false}, STATE_OUTDATED, 0);
    Node *copy = unfinished(b, new_instance(b, cls));
    for (const Class *owner = cls; owner; owner = GET(owner->super))
        for (const Field *field = GET(owner->fields); field < GET(owner->fields) + owner->field_count; field++)
            if (!(field->access & ACC_STATIC)) copy_field(b, field, copy, object);
    append_fence(b, ORDER_RELEASE);
    complete_with(b, copy);
    return true;
}

/* With no rows, nothing would refuse a negative length for them. */
Node *try_new_rows(Builder *b, Class *cls, Node *count, Node *length) {
    Class *row_class = GET(cls->component);
    if (!node_is_number(count) || count->bits < 1 || count->bits > MOST_ROWS || !may_make_inline(b, cls) ||
        class_is_frozen(row_class) || catches_often(b))
        return NULL;
    Node *rows = unfinished(b, new_array(b, link_constant(b, cls), TYPE_REF, count));
    for (int32_t i = 0; i < count->bits; i++) {
        Node *row = unfinished(b, new_array(b, link_constant(b, row_class), row_class->element_type, length));
        store(b, element_place(rows, int_constant(b, i), TYPE_REF), row);
    }
    return rows;
}
