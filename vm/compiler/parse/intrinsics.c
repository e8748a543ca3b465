/* Library methods that get special code. To add one, write a function and give it a row. */
#include "vm/classes/loader.h"
#include "vm/compiler/leaves.h"
#include "vm/compiler/parse/builder.h"
#include "vm/compiler/target.h"
#include "vm/jdk/math.h"
#include "vm/objects/object.h"
#include "vm/runtime/thread.h"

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

static void identity_hash(Builder *b, const Call *call) {
    Node *ref = unary(b, IR_REINTERPRET, TYPE_LONG, call->args[0]);
    Node *product = binary_with(b, IR_MUL, ref, (int64_t)IDENTITY_HASH_MULTIPLIER);
    complete_with(b, convert(b, binary_with(b, IR_USHR, product, IDENTITY_HASH_SHIFT), TYPE_INT));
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
                            .is_volatile = true,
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

static Node *append_leaf(Builder *b, const Call *call) {
    return append_call(b, (Node){.type = call->method->return_type == TYPE_DOUBLE ? TYPE_DOUBLE : TYPE_INT,
                                 .call = CALL_LEAF,
                                 .bits = call->detail,
                                 .inputs = call->args,
                                 .input_count = call->method->arg_count});
}

static void leaf(Builder *b, const Call *call) { complete_with(b, append_leaf(b, call)); }

static void ranged_leaf(Builder *b, const Call *call) {
    Node *result = append_leaf(b, call);
    check(b, (Test){IF_GE, result, int_constant(b, 0), false}, STATE_RARE, 0);
    complete_with(b, call->method->return_type == TYPE_VOID ? NULL : result);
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
#define AS_MATH_ROW(name) {#name, "(", leaf, LEAF_##name},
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
    CLASS("java/lang/Thread", INTRINSICS({"currentThread", "(", current_thread, 0})),
    CLASS("java/lang/Class",
          INTRINSICS({"isInstance", "(", is_instance, 0}, {"isAssignableFrom", "(", is_assignable_from, 0},
                     {"isArray", "(", test_class_member, offsetof(Class, element_type)},
                     {"isPrimitive", "(", test_class_member, offsetof(Class, primitive_type)},
                     {"isInterface", "(", test_class_member, offsetof(Class, access)})),
    CLASS("java/lang/Math",
          INTRINSICS({"min", "(II", binary_operation, IR_MIN}, {"min", "(JJ", binary_operation, IR_MIN},
                     {"max", "(II", binary_operation, IR_MAX}, {"max", "(JJ", binary_operation, IR_MAX},
                     {"abs", "(", unary_operation, IR_ABS}, {"sqrt", "(", unary_operation, IR_SQRT},
                     {"multiplyHigh", "(", binary_operation, IR_MUL_HIGH},
                     MATH_UNARY_FUNCTIONS(AS_MATH_ROW){"pow", "(", leaf, LEAF_pow})),
    CLASS("java/lang/StrictMath", INTRINSICS({"sqrt", "(", unary_operation, IR_SQRT})),
    CLASS("java/lang/Integer", INTEGER_INTRINSICS),
    CLASS("java/lang/Long", INTEGER_INTRINSICS),
    CLASS("java/lang/Float", INTRINSICS({"floatToRawIntBits", "(", unary_operation, IR_REINTERPRET},
                                        {"intBitsToFloat", "(", unary_operation, IR_REINTERPRET})),
    CLASS("java/lang/Double", INTRINSICS({"doubleToRawLongBits", "(", unary_operation, IR_REINTERPRET},
                                         {"longBitsToDouble", "(", unary_operation, IR_REINTERPRET})),
    CLASS("java/lang/StringLatin1",
          INTRINSICS({"equals", "([B[B)", leaf, LEAF_bytes_equal}, {"compareTo", "([B[B)", leaf, LEAF_compare_bytes},
                     {"hashCode", "([B)", leaf, LEAF_hash_bytes}, {"indexOf", "([BII)", leaf, LEAF_find_byte},
                     {"inflate", "([BI[", ranged_leaf, LEAF_inflate})),
    CLASS("java/lang/StringUTF16",
          INTRINSICS({"getChar", "([BI)", access_utf16, 0}, {"putChar", "([BII)", access_utf16, 0},
                     {"compress", "([CI[", ranged_leaf, LEAF_compress},
                     {"compress", "([BI[", ranged_leaf, LEAF_compress})),
    CLASS("java/lang/StringCoding", INTRINSICS({"hasNegatives", "(", ranged_leaf, LEAF_has_negatives})),
    CLASS("jdk/internal/util/ArraysSupport", INTRINSICS({"vectorizedMismatch", "(", leaf, LEAF_mismatch})),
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
    const Intrinsic *intrinsic = find(method);
    return intrinsic && intrinsic->build != new_array_of;
}

bool try_intrinsic(Builder *b, Method *method, Node **args) {
    if (is_unsafe(GET(method->owner))) return try_unsafe_intrinsic(b, method, args);
    const Intrinsic *intrinsic = find(method);
    if (intrinsic) intrinsic->build(b, &(Call){method, args, intrinsic->detail});
    return intrinsic;
}
