#include "vm/jdk/accessors/adapter.h"
#include "hierarchy.h"
#include "loader.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/invoke/adapt.h"
#include "vm/jdk/reflect/reflect.h"

enum { MOST_PARAMETERS = 32, RECEIVER_LOCAL = 1 };

typedef struct {
    Assembler a;
    uint16_t array_local;
    const Method *wrap; /* The constructor of InvocationTargetException, if the native is the library's. */
    VEC(AsmBranch) refusals;
} Adapter;

static AsmBranch branch_unless_instance(Assembler *a, uint16_t local, uint16_t class_index) {
    asm_load(a, TYPE_REF, local);
    asm_pool_op(a, OP_instanceof, class_index);
    return asm_branch(a, OP_ifeq);
}

static void emit_type_check(Adapter *adapter, uint16_t local, const Class *type) {
    Assembler *a = &adapter->a;
    if (GET(type->name) == SYMBOL("java/lang/Object")) return;
    asm_load(a, TYPE_REF, local);
    const AsmBranch is_null = asm_branch(a, OP_ifnull);
    VEC_PUSH(&adapter->refusals, branch_unless_instance(a, local, asm_linked_class(a, type)));
    asm_land(a, is_null);
}

/* Gives the jump that it takes with the value on the stack. Another box falls through. */
static AsmBranch emit_unboxing(Assembler *a, uint16_t local, const PrimitiveInfo *box, JavaType type) {
    const AsmBranch other = branch_unless_instance(a, local, asm_class(a, box->box_name));
    asm_load(a, TYPE_REF, local);
    adapt_emit(a, box->box_descriptor, (char[]){type, 0});
    const AsmBranch done = asm_branch(a, OP_goto);
    asm_land(a, other);
    return done;
}

/* Gives the local that has the argument. The array is read once, as another thread may change it. */
static uint16_t emit_argument(Adapter *adapter, int32_t index, const Class *cls) {
    Assembler *a = &adapter->a;
    asm_load(a, TYPE_REF, adapter->array_local);
    asm_push_int(a, (int16_t)index);
    asm_op(a, OP_aaload);
    const uint16_t local = asm_store_new(a, TYPE_REF);
    const JavaType type = cls->primitive_type;
    if (!class_is_primitive(cls)) {
        emit_type_check(adapter, local, cls);
        return local;
    }
    AsmBranch unboxed[PRIMITIVE_TYPE_COUNT] = {emit_unboxing(a, local, primitive_info(type), type)};
    size_t count = 1;
    for (const PrimitiveInfo *box = primitive_infos; box < primitive_infos + PRIMITIVE_TYPE_COUNT; box++)
        if (box->type != type && type_widens_to(box->type, type)) unboxed[count++] = emit_unboxing(a, local, box, type);
    VEC_PUSH(&adapter->refusals, asm_branch(a, OP_goto));
    while (count) asm_land(a, unboxed[--count]);
    return asm_store_new(a, type);
}

static void emit_count_check(Adapter *adapter, int32_t count) {
    Assembler *a = &adapter->a;
    asm_load(a, TYPE_REF, adapter->array_local);
    const AsmBranch is_null = asm_branch(a, OP_ifnull);
    asm_load(a, TYPE_REF, adapter->array_local);
    asm_op(a, OP_arraylength);
    asm_push_int(a, (int16_t)count);
    VEC_PUSH(&adapter->refusals, asm_branch(a, OP_if_icmpne));
    if (count)
        VEC_PUSH(&adapter->refusals, is_null);
    else
        asm_land(a, is_null);
}

static void emit_wrapping(Assembler *a, const Method *wrap) {
    asm_land_exception(a);
    asm_pool_op(a, OP_new, asm_linked_class(a, GET(wrap->owner)));
    asm_op(a, OP_dup_x1);
    asm_op(a, OP_swap);
    asm_invoke(a, OP_invokespecial, asm_linked_method(a, GET(wrap->owner), wrap));
    asm_op(a, OP_athrow);
}

static void emit_call(Adapter *adapter, Ref executable, const Class *owner) {
    Assembler *a = &adapter->a;
    const Method *method = reflect_to_method(executable);
    const Ref types = reflect_parameter_types(executable);
    const bool constructs = GET(method->name) == SYMBOL("<init>"), has_receiver = method_has_receiver(method);
    uint16_t locals[MOST_PARAMETERS];
    const int32_t count = array_length(types);
    if (adapter->wrap && has_receiver && !constructs)
        VEC_PUSH(&adapter->refusals, branch_unless_instance(a, RECEIVER_LOCAL, asm_linked_class(a, owner)));
    if (adapter->wrap) emit_count_check(adapter, count);
    for (int32_t i = 0; i < count; i++) locals[i] = emit_argument(adapter, i, mirror_class(array_ref(types, i)));
    if (constructs) {
        asm_pool_op(a, OP_new, asm_linked_class(a, owner));
        asm_op(a, OP_dup);
    } else if (has_receiver) {
        asm_load(a, TYPE_REF, RECEIVER_LOCAL);
    }
    for (int32_t i = 0; i < count; i++) asm_load(a, (JavaType)GET(method->shape)->text[has_receiver + i], locals[i]);
    const Opcode op = constructs                  ? OP_invokespecial
                      : !has_receiver             ? OP_invokestatic
                      : class_is_interface(owner) ? OP_invokeinterface
                                                  : OP_invokevirtual;
    (adapter->wrap ? asm_invoke_catching : asm_invoke)(a, op, asm_linked_method(a, GET(method->owner), method));
    if (method->return_type != TYPE_VOID)
        adapt_emit_box(a, method->return_type);
    else if (!constructs)
        asm_op(a, OP_aconst_null);
    asm_return(a, TYPE_REF);
    if (adapter->wrap) emit_wrapping(a, adapter->wrap);
}

static Method *spin(Thread *t, const Method *native, const Method *wrap, Ref executable, Class *owner) {
    static uint32_t count;
    Adapter adapter = {asm_start(t, owner, "Adapter", __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED), &(ClassVec){0}),
                       .array_local = native->arg_count - 1U, .wrap = wrap};
    Assembler *a = &adapter.a;
    char *descriptor = memory_format("(%s%s", wrap ? "" : OBJECT_TYPE, GET(native->descriptor)->text + 1);
    asm_open_method(a, ACC_STATIC, "adapt", descriptor);
    emit_call(&adapter, executable, owner);
    for (size_t i = 0; i < adapter.refusals.count; i++) asm_land(a, adapter.refusals.items[i]);
    asm_load_parameters(a, descriptor, 0);
    asm_invoke(a, wrap ? OP_invokestatic : OP_invokevirtual, asm_linked_method(a, GET(native->owner), native));
    asm_return(a, TYPE_REF);
    asm_close_method(a);
    free(descriptor);
    free(adapter.refusals.items);
    return asm_define(a, NULL, 0);
}

static Method *make(Thread *t, const Method *native, Ref executable, Class *owner) {
    const bool is_constructor = GET(reflect_to_method(executable)->name) == SYMBOL("<init>");
    if (array_length(reflect_parameter_types(executable)) > MOST_PARAMETERS ||
        (is_constructor && owner->access & ACC_ABSTRACT))
        return NULL;
    const Method *wrap = native->access & ACC_STATIC ? KNOWN_METHOD(t, "java/lang/reflect/InvocationTargetException",
                                                                    "<init>", "(Ljava/lang/Throwable;)V")
                                                     : NULL;
    if (t->exception) return NULL;
    Method *adapter = spin(t, native, wrap, executable, owner);
    Class *cls = GET(adapter->owner);
    /* Its frame must count neither as a caller, nor for its loader or its protection domain. */
    adapter->flags |= METHOD_LAMBDA_FORM | METHOD_FORCE_INLINE | (wrap ? METHOD_POSES : 0);
    cls->flags |= CLASS_MAGIC;
    if (!class_initialize(t, cls)) return NULL;
    SET_REF_FIELD(class_mirror(cls), "java/lang/Class", "protectionDomain", 0);
    return adapter;
}

/* An owner lists its adapters, as the library drops accessors whenever memory is short, and makes them anew. */
typedef struct Listed {
    MethodLink target, adapter;
    LINK(struct Listed) older;
} Listed;

Method *adapter_of(Thread *t, const Method *native, Ref executable, Class *owner) {
    Method *target = reflect_to_method(executable);
    uint32_t *newest = &FIELD(uint32_t, root_local(t, class_mirror(owner)), "java/lang/Class", "vmAdapters");
    const uint32_t first = __atomic_load_n(newest, __ATOMIC_ACQUIRE);
    for (const Listed *listed = first ? space_at(first) : NULL; listed; listed = GET(listed->older))
        if (GET(listed->target) == target) return GET(listed->adapter);
    Method *adapter = make(t, native, executable, owner);
    if (!adapter) return NULL;
    Listed *listed = loader_allocate(class_keeper(owner), sizeof *listed);
    SET(listed->target, target);
    SET(listed->adapter, adapter);
    while (!__atomic_compare_exchange_n(newest, &listed->older.offset, space_offset(listed), false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
    return adapter;
}
