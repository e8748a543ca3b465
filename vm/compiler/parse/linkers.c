/* Calls of linkers, which go straight to the method that vm/jdk/invoke would run. Where JIT code knows the handle, the
 * target is a constant and may be inlined. */
#include "vm/compiler/parse/builder.h"
#include "vm/core/objects/member_name.h"
#include "vm/core/threads/call.h"

static void initialize_and_call(Builder *b, Node *target, const Method *linker, Node **args, uint32_t count) {
    Node *owner = load_from_space(b, target, offsetof(Method, owner), TYPE_INT);
    if (deserves_long_code(b)) {
        Node *state = load_from_space(b, owner, offsetof(Class, state), TYPE_INT);
        Node *status = load_from_space(b, state, offsetof(ClassState, status), TYPE_BYTE);
        const Fork is_ready = fork_on(b, (Test){IF_EQ, status, int_constant(b, CLASS_INITIALIZED), false}, 1);
        if (enter_fork(b, &is_ready, is_ready.yes)) call_indirectly(b, CALL_INDIRECT, target, linker, args, count);
        if (!enter_fork(b, &is_ready, is_ready.no)) return;
    }
    append_stub(b, STUB_INITIALIZE, TYPE_VOID, owner, NULL, capture_state(b, STATE_SAFEPOINT, 0));
    call_indirectly(b, CALL_INDIRECT, target, linker, args, count);
}

/* The class of a target that nobody vouches for is initialized as vm/jdk/invoke would. */
static void call_found(Builder *b, Node *target, const Method *linker, Node **args, uint32_t count, bool is_static) {
    Method *known = node_is_number(target) ? space_at((uint32_t)target->bits) : NULL;
    if (known && is_static) ensure_initialized(b, GET(known->owner));
    const bool fits =
        known && known->arg_count == count && type_widened(known->return_type) == type_widened(linker->return_type);
    if (fits && !method_is_linker(known)) return call_exactly(b, known, args);
    if (!known && is_static) return initialize_and_call(b, target, linker, args, count);
    call_indirectly(b, CALL_INDIRECT, target, linker, args, count);
}

static void call_with_appendix(Builder *b, Node *target, const Method *linker, Node **args, Node *appendix) {
    Node **extended = GRAPH_NEW(b->graph, Node *, linker->arg_count + 1U);
    for (uint32_t i = 0; i < linker->arg_count; i++) extended[i] = args[i];
    extended[linker->arg_count] = appendix;
    call_found(b, target, linker, extended, linker->arg_count + 1U, true);
}

static void call_bound(Builder *b, const Method *linker, Node **args) {
    const LinkerBinding *bound = builds_stored_code(b) ? NULL : GET(GET(linker->state)->binding);
    if (bound && bound->target.offset)
        return call_with_appendix(b, int_constant(b, (int32_t)bound->target.offset), linker, args,
                                  object_constant(b, bound->object));
    if (is_rarely_repeated(b)) return call_plainly(b, linker, args);
    Node *state = load_from_space(b, link_constant(b, linker), offsetof(Method, state), TYPE_INT);
    Node *binding = load_from_space(b, state, offsetof(MethodState, binding), TYPE_INT);
    const Fork is_bound = fork_on(b, (Test){IF_NE, binding, int_constant(b, 0), false}, 1);
    if (enter_fork(b, &is_bound, is_bound.yes)) {
        Node *target = load_from_space(b, binding, offsetof(LinkerBinding, target), TYPE_INT);
        check(b, (Test){IF_NE, target, int_constant(b, 0), false}, STATE_RARE, 0);
        call_with_appendix(b, target, linker, args,
                           load_from_space(b, binding, offsetof(LinkerBinding, object), TYPE_REF));
    }
    if (enter_fork(b, &is_bound, is_bound.no)) call_plainly(b, linker, args);
}

typedef struct {
    const Field *form, *entry, *resolved, *target;
} Path;

static Node *target_of(Builder *b, const Path *path, Node *member) {
    if (node_is_number(member) && member->bits)
        return int_constant(b, (int32_t)space_offset(member_name_method((Ref)member->bits)));
    return load_field(b, path->target, load_field(b, path->resolved, member, false), false);
}

/* A form may trade its entry for a faster one, until it has one that was compiled for it. */
static Node *entry_of(Builder *b, const Path *path, Node *handle) {
    Node *form = load_field(b, path->form, handle, false);
    const Ref member =
        node_is_number(form) && form->bits ? *(Ref *)object_field((Ref)form->bits, path->entry->offset) : 0;
    const Method *entry = member ? member_name_method(member) : NULL;
    if (!entry || !(entry->flags & METHOD_FORCE_INLINE))
        return target_of(b, path, load_field(b, path->entry, form, false));
    object_constant(b, member); /* It keeps the entry's class alive. */
    return int_constant(b, (int32_t)space_offset(entry));
}

/* As method_select, for the method whose offset is `named`. */
static void call_selected_by(Builder *b, Node *named, const Method *linker, Node **args, uint32_t count) {
    Node *slot = load_from_space(b, named, offsetof(Method, slot), TYPE_CHAR);
    const Fork selects = fork_on(b, (Test){IF_NE, slot, int_constant(b, METHOD_NO_SLOT), false}, 0.9F);
    if (enter_fork(b, &selects, selects.no)) call_indirectly(b, CALL_INDIRECT, named, linker, args, count);
    if (!enter_fork(b, &selects, selects.yes)) return;
    Node *access = load_from_space(b, load_from_space(b, named, offsetof(Method, owner), TYPE_INT),
                                   offsetof(Class, access), TYPE_CHAR);
    const Fork is_interface =
        fork_on(b, (Test){IF_NE, binary_with(b, IR_AND, access, ACC_INTERFACE), int_constant(b, 0), false},
                linker->kind == METHOD_LINK_TO_INTERFACE);
    if (enter_fork(b, &is_interface, is_interface.yes))
        call_indirectly(b, CALL_INDIRECT_INTERFACE, named, linker, args, count);
    if (!enter_fork(b, &is_interface, is_interface.no)) return;
    Node *entry = binary(b, IR_ADD, class_of(b, args[0]), binary_with(b, IR_MUL, slot, sizeof(MethodLink)));
    call_indirectly(b, CALL_INDIRECT, load_from_space(b, entry, offsetof(Class, vtable), TYPE_INT), linker, args,
                    count);
}

static void call_member(Builder *b, const Path *path, const Method *linker, Node **args) {
    const uint32_t count = linker->arg_count - 1U;
    const bool is_static = linker->kind == METHOD_LINK_TO_STATIC;
    if (!is_static) check(b, test_non_null(b, args[0]), STATE_RARE, 0);
    Node *target = target_of(b, path, args[count]);
    if (is_static || linker->kind == METHOD_LINK_TO_SPECIAL)
        return call_found(b, target, linker, args, count, is_static);
    if (!node_is_number(target)) return call_selected_by(b, target, linker, args, count);
    Method *named = space_at((uint32_t)target->bits);
    if (type_widened(named->return_type) == type_widened(linker->return_type) && named->arg_count == count)
        call_selected(b, named, args);
    else
        call_plainly(b, linker, args);
}

static bool try_foreign_call(Builder *b, const Method *linker, Node **args) {
    const uint32_t last = linker->arg_count - 1U;
    if (!node_is_number(args[last]) || !args[last]->bits || is_debugged() ||
        !vm_hooks.is_direct_foreign_call(linker, (Ref)args[last]->bits))
        return false;
    Node **inputs = GRAPH_NEW(b->graph, Node *, last);
    for (uint32_t i = 0; i < last; i++) inputs[i] = args[(i + 1) % last];
    Node *result = append_call(b, (Node){.call = CALL_FOREIGN,
                                         .link = linker,
                                         .type = linker->return_type,
                                         .value_type = linker->return_type,
                                         .inputs = inputs,
                                         .input_count = last});
    catch_after(b, result);
    complete_with(b, result);
    return true;
}

bool try_linker(Builder *b, Method *linker, Node **args) {
    if (linker->kind == METHOD_LINK_TO_NATIVE) return try_foreign_call(b, linker, args);
    if (linker->kind == METHOD_CALL_SITE || linker->kind == METHOD_POLYMORPHIC) {
        call_bound(b, linker, args);
        return true;
    }
    const Path path = {boot_field("java/lang/invoke/MethodHandle", "form"),
                       boot_field("java/lang/invoke/LambdaForm", "vmentry"), boot_field(MEMBER_NAME, "method"),
                       boot_field(RESOLVED_METHOD_NAME, "vmTarget")};
    if (!path.form || !path.entry || !path.resolved || !path.target) return false;
    if (linker->kind == METHOD_INVOKE_BASIC)
        call_found(b, entry_of(b, &path, args[0]), linker, args, linker->arg_count, true);
    else
        call_member(b, &path, linker, args);
    return true;
}
