/* Library methods that get special code: what the function in their row builds, or else a call of their leaf. */
#include "loader.h"
#include "vm/classfile/descriptor.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/target.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/callers.h"
#include "vm/core/threads/thread.h"

typedef struct {
    Method *method;
    Node **args;
    int detail; /* From its row. */
} Call;

static void unary_operation(Builder *b, const Call *call) {
    const JavaType type = call->detail == IR_REINTERPRET ? call->method->return_type : call->args[0]->type;
    complete_with(b, convert(b, unary(b, (IrOp)call->detail, type, call->args[0]), call->method->return_type));
}

static void binary_operation(Builder *b, const Call *call) {
    complete_with(b, binary(b, (IrOp)call->detail, call->args[0], call->args[1]));
}

static void rotate(Builder *b, const Call *call) {
    Node *value = call->args[0], *distance = call->args[1], *negated = unary(b, IR_NEG, TYPE_INT, distance);
    const bool to_left = call->detail == IR_SHL;
    Node *up = binary(b, IR_SHL, value, to_left ? distance : negated);
    complete_with(b, binary(b, IR_OR, up, binary(b, IR_USHR, value, to_left ? negated : distance)));
}

static void call_leaf(Builder *b, const Method *method, Node **args);

/* A lock word that has shown a hash stays right. The leaf serves an object that is locked or not hashed yet. */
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
    if (enter_fork(b, &fork, fork.no)) call_leaf(b, call->method, call->args);
}

static void identity_hash(Builder *b, const Call *call) {
    if (!is_hot(b)) return call_leaf(b, call->method, call->args);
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
    Node *member =
        load_from_space(b, class_of_mirror(b, call->args[0]), (size_t)call->detail, is_access ? TYPE_CHAR : TYPE_BYTE);
    if (is_access) member = binary_with(b, IR_AND, member, ACC_INTERFACE);
    complete_with_test(b, (Test){IF_NE, member, int_constant(b, 0), false});
}

static void get_modifiers(Builder *b, const Call *call) {
    complete_with(b, load_field(b, boot_field("java/lang/Class", "modifiers"), call->args[0], false));
}

static void complete_with_subtype_test(Builder *b, Node *cls, Node *target) {
    if (node_is_constant(target)) return complete_with_test(b, subtype_test(b, cls, (Class *)target->link));
    complete_with(b, append_stub(b, STUB_IS_SUBTYPE, TYPE_INT, cls, target, NULL));
}

static void is_instance(Builder *b, const Call *call) {
    Node *target = class_of_mirror(b, call->args[0]), *object = call->args[1];
    if (node_is_constant(target)) return complete_with_instance_test(b, object, (Class *)target->link);
    const Fork fork = fork_on(b, test_non_null(b, object), 0.95F);
    if (enter_fork(b, &fork, fork.yes)) complete_with_subtype_test(b, class_of(b, object), target);
    if (enter_fork(b, &fork, fork.no)) complete_with(b, int_constant(b, false));
}

static void is_assignable_from(Builder *b, const Call *call) {
    check(b, test_non_null(b, call->args[1]), STATE_RARE, 0);
    complete_with_subtype_test(b, class_of_mirror(b, call->args[1]), class_of_mirror(b, call->args[0]));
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

static void copy_array(Builder *b, const Call *call) {
    complete_with(
        b, append_call(b, (Node){.call = CALL_STUB, .bits = STUB_ARRAY_COPY, .inputs = call->args, .input_count = 5}));
}

static void current_thread(Builder *b, __attribute__((unused)) const Call *call) {
    complete_with(b, load(b, (Place){.mode = AT_THREAD,
                                     .displacement = offsetof(Thread, object),
                                     .type = TYPE_REF,
                                     .memory = MEMORY_SAFEPOINTS}));
}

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
    const Place place = element_place(call->args[0], call->args[1], TYPE_CHAR);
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

static void call_leaf(Builder *b, const Method *method, Node **args) {
    const LeafKind kind = leaves[method->leaf].kind;
    /* The runtime tries the leaf too, so where speed matters little one call will do. */
    if (kind == LEAF_PARTIAL && !is_hot(b)) return call_plainly(b, method, args);
    const bool is_void = method->return_type == TYPE_VOID, gives_reference = method->return_type == TYPE_REF;
    Node *result = append_call(b, (Node){.type = is_void ? TYPE_INT : type_widened(method->return_type),
                                         .call = CALL_LEAF,
                                         .bits = method->leaf,
                                         .inputs = args,
                                         .input_count = method->arg_count});
    if (gives_reference) declared_as(b, result, descriptor_return_type(GET(method->descriptor)));
    Node *value = is_void ? NULL : result;
    if (kind == LEAF_TOTAL) return complete_with(b, value);
    const Test is_done = {IF_NE, result, constant(b, result->type, gives_reference ? 0 : LEAF_REFUSED), false};
    if (kind == LEAF_CHECKED) {
        check(b, is_done, STATE_RARE, 0);
        return complete_with(b, value);
    }
    forget_all_memory(b);
    const Fork fork = fork_on(b, is_done, 1);
    if (enter_fork(b, &fork, fork.yes)) complete_with(b, value);
    if (enter_fork(b, &fork, fork.no)) call_plainly(b, method, args);
}

typedef struct {
    const char *name, *parameters; /* The start of its descriptor. */
    void (*build)(Builder *b, const Call *call);
    int detail;
} Intrinsic;

#define INTRINSICS(...) ((const Intrinsic[]){__VA_ARGS__, {0}})
#define INTEGER_INTRINSICS                                                                                    \
    INTRINSICS({"numberOfLeadingZeros", "(", unary_operation, IR_LEADING_ZEROS},                              \
               {"numberOfTrailingZeros", "(", unary_operation, IR_TRAILING_ZEROS},                            \
               {"bitCount", "(", unary_operation, IR_BIT_COUNT},                                              \
               {"reverseBytes", "(", unary_operation, IR_REVERSE_BYTES}, {"rotateLeft", "(", rotate, IR_SHL}, \
               {"rotateRight", "(", rotate, IR_USHR})
#define CLASS(name, intrinsics) \
    { name, sizeof(name) - 1, intrinsics }

static const struct {
    const char *name;
    size_t name_length;
    const Intrinsic *intrinsics;
} classes[] = {
    CLASS("java/lang/Object", INTRINSICS({"getClass", "(", get_class, 0}, {"hashCode", "(", identity_hash, 0})),
    CLASS("java/lang/System",
          INTRINSICS({"arraycopy", "(", copy_array, 0}, {"identityHashCode", "(", identity_hash, 0})),
    CLASS("java/lang/Thread",
          INTRINSICS({"currentThread", "(", current_thread, 0}, {"currentCarrierThread", "(", current_thread, 0})),
    CLASS("java/lang/Class",
          INTRINSICS({"isInstance", "(", is_instance, 0}, {"isAssignableFrom", "(", is_assignable_from, 0},
                     {"getModifiers", "(", get_modifiers, 0},
                     {"isArray", "(", test_class_member, offsetof(Class, element_type)},
                     {"isPrimitive", "(", test_class_member, offsetof(Class, primitive_type)},
                     {"isInterface", "(", test_class_member, offsetof(Class, access)})),
    CLASS("java/lang/Math",
          INTRINSICS({"min", "(II", binary_operation, IR_MIN}, {"min", "(JJ", binary_operation, IR_MIN},
                     {"max", "(II", binary_operation, IR_MAX}, {"max", "(JJ", binary_operation, IR_MAX},
                     {"abs", "(", unary_operation, IR_ABS}, {"sqrt", "(", unary_operation, IR_SQRT},
                     {"multiplyHigh", "(", binary_operation, IR_MUL_HIGH})),
    CLASS("java/lang/StrictMath", INTRINSICS({"sqrt", "(", unary_operation, IR_SQRT})),
    CLASS("java/lang/Integer", INTEGER_INTRINSICS),
    CLASS("java/lang/Long", INTEGER_INTRINSICS),
    CLASS("java/lang/Float", INTRINSICS({"floatToRawIntBits", "(", unary_operation, IR_REINTERPRET},
                                        {"intBitsToFloat", "(", unary_operation, IR_REINTERPRET})),
    CLASS("java/lang/Double", INTRINSICS({"doubleToRawLongBits", "(", unary_operation, IR_REINTERPRET},
                                         {"longBitsToDouble", "(", unary_operation, IR_REINTERPRET})),
    CLASS("java/lang/StringUTF16",
          INTRINSICS({"getChar", "([BI)", access_utf16, 0}, {"putChar", "([BII)", access_utf16, 0})),
    CLASS("jdk/internal/reflect/Reflection", INTRINSICS({"getCallerClass", "()", caller_class, 0})),
    CLASS("java/lang/reflect/Array", INTRINSICS({"newArray", "(", new_array_of, 0})),
    CLASS("java/lang/ref/Reference",
          INTRINSICS({"refersTo0", "(", refers_to, 0}, {"reachabilityFence", "(", keep_alive, 0})),
    CLASS("java/lang/ref/PhantomReference", INTRINSICS({"refersTo0", "(", refers_to, 0})),
};

static const Intrinsic *find_among(const Intrinsic *row, const Method *method) {
    const char *name = GET(method->name)->text, *descriptor = GET(method->descriptor)->text;
    for (; row->name; row++)
        if (!strcmp(row->name, name) && !strncmp(row->parameters, descriptor, strlen(row->parameters)))
            return row->build != unary_operation || target_supports((IrOp)row->detail) ? row : NULL;
    return NULL;
}

static bool is_in_boot_loader(const Method *method) { return GET(GET(method->owner)->loader) == loader_boot(); }

static const Intrinsic *find(const Method *method) {
    const Symbol *owner = GET(GET(method->owner)->name);
    for (size_t i = 0; is_in_boot_loader(method) && i < COUNT_OF(classes); i++)
        if (classes[i].name_length == owner->length && !strcmp(classes[i].name, owner->text))
            return find_among(classes[i].intrinsics, method);
    return NULL;
}

bool is_intrinsic_without_state(const Method *method) {
    if (method->flags & METHOD_HAS_LEAF) return leaves[method->leaf].kind != LEAF_PARTIAL;
    const Intrinsic *intrinsic = find(method);
    return intrinsic && intrinsic->build != new_array_of && intrinsic->build != caller_class;
}

bool try_intrinsic(Builder *b, Method *method, Node **args) {
    const Intrinsic *intrinsic = find(method);
    if (intrinsic)
        intrinsic->build(b, &(Call){method, args, intrinsic->detail});
    else if (method->flags & METHOD_HAS_LEAF)
        call_leaf(b, method, args);
    else
        return is_unsafe(GET(method->owner)) && try_unsafe_intrinsic(b, method, args);
    return true;
}
