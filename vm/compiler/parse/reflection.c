/* The calls and accesses of reflection, in JIT code. The accessors that vm/jdk/accessors makes say in injected fields
 * what may be done without their natives. Those fields fold where the accessor is a constant. */
#include "loader.h"
#include "vm/compiler/parse/builder.h"
#include "vm/core/objects/object.h"

#define EXECUTABLE "java/lang/reflect/Executable"
#define FIELD_ACCESSOR "jdk/internal/reflect/MethodHandleFieldAccessorImpl"

static Test test_non_zero(Builder *b, Node *value) { return (Test){IF_NE, value, int_constant(b, 0), false}; }

/* Gives a space offset, or 0. */
static Node *load_link(Builder *b, const Call *call, const char *owner, const char *name) {
    Node *link = load_field(b, boot_field(owner, name), call->args[0], false);
    return node_is_number(link) ? link_constant(b, space_at((uint32_t)link->bits)) : link;
}

/* The class of the one adapter that the samples of this call have met, or NULL. */
static const Class *only_adapter(const Builder *b) {
    const Feedback *feedback = receiver_feedback(b);
    Receiver common[FEEDBACK_RECEIVERS];
    if (!feedback || !feedback_common_receivers(feedback, common) || common[0].weight != feedback->weight) return NULL;
    const Class *cls = GET(common[0].cls);
    return cls->flags & CLASS_MAGIC && loader_outlives(class_keeper(cls), keeper_of_code(b)) ? cls : NULL;
}

/* An adapter calls the accessor only for arguments that it has refused. It is the first method of its class. With no
 * other call beside an inlined one, the array of arguments and the boxes need not be made. */
void expand_reflective_call(Builder *b, const Call *call) {
    if (builds_stored_code(b) || b->scope->method->flags & METHOD_LAMBDA_FORM)
        return call_plainly(b, call->method, call->args);
    const char *holder = method_has_receiver(call->method) ? class_name(GET(call->method->owner)) : EXECUTABLE;
    Node *instance = load_field(b, boot_field(holder, "vmAdapter"), call->args[0], true);
    if (node_is_constant(instance)) return call_exactly(b, GET(object_class((Ref)instance->bits)->methods), call->args);
    const Class *expected = may_speculate_on_receiver(b) ? only_adapter(b) : NULL;
    use_samples(b);
    if (expected) {
        check(b, test_non_null(b, instance), STATE_OUTDATED, 0);
        check(b, (Test){IF_EQ, class_of(b, instance), link_constant(b, expected), false}, STATE_OUTDATED, 0);
        return call_exactly(b, GET(expected->methods), call->args);
    }
    const Fork fork = fork_on(b, test_non_null(b, instance), 0.9F);
    if (enter_fork(b, &fork, fork.yes)) {
        sample_receiver(b, instance);
        Node *adapter = load_from_space(b, class_of(b, instance), offsetof(Class, methods), TYPE_INT);
        call_indirectly(b, CALL_INDIRECT, adapter, call->method, call->args, call->method->arg_count);
    }
    if (enter_fork(b, &fork, fork.no)) call_plainly(b, call->method, call->args);
}

/* `object` is not null. */
static bool expand_if_instance(Builder *b, const Call *call, Node *object, Node *cls) {
    return expand_if(b, call, any_subtype_test(b, class_of(b, object), cls));
}

/* `value` is NULL for a getter, in this and the next two. */
static void access_known_field(Builder *b, const Call *call, const Field *field, Node *value) {
    Node *object = field->access & ACC_STATIC ? NULL : call->args[1];
    if (object && !(expand_if(b, call, test_non_null(b, object)) &&
                    expand_if_instance(b, call, object, link_constant(b, GET(field->owner)))))
        return;
    if (value) store_field(b, field, object, value);
    complete_with(b, value ? NULL : load_field(b, field, object, false));
}

static void access_any_field(Builder *b, const Call *call, Node *field, Node *value) {
    Node *object = call->args[1];
    if (!expand_if(b, call, test_non_zero(b, field))) return;
    Node *access = load_from_space(b, field, offsetof(Field, access), TYPE_CHAR);
    const Test is_plain = test_negated(test_non_zero(b, binary_with(b, IR_AND, access, ACC_STATIC | ACC_VOLATILE)));
    if (!expand_if(b, call, is_plain) || !expand_if(b, call, test_non_null(b, object)) ||
        !expand_if_instance(b, call, object, load_from_space(b, field, offsetof(Field, owner), TYPE_INT)))
        return;
    Node *offset = convert(b, load_from_space(b, field, offsetof(Field, offset), TYPE_INT), TYPE_LONG);
    const JavaType type = value ? (JavaType)GET(call->method->shape)->text[2] : call->method->return_type;
    const Place place = unsafe_place(b, object, offset, type);
    if (value) store(b, place, value);
    complete_with(b, value ? NULL : load(b, place));
}

static void access_field(Builder *b, const Call *call, Node *value) {
    Node *field = load_link(b, call, FIELD_ACCESSOR, value ? "vmWritable" : "vmReadable");
    node_is_constant(field) ? access_known_field(b, call, field->link, value) : access_any_field(b, call, field, value);
}

void expand_reflective_access(Builder *b, const Call *call) {
    if (builds_stored_code(b) || !is_hot(b)) return call_plainly(b, call->method, call->args);
    Node *value = call->method->return_type == TYPE_VOID ? call->args[2] : NULL;
    if (!value || value->type != TYPE_REF) return access_field(b, call, value);
    const Fork presence = fork_on(b, test_non_null(b, value), 0.9F);
    if (enter_fork(b, &presence, presence.no)) access_field(b, call, constant(b, TYPE_REF, 0));
    if (!enter_fork(b, &presence, presence.yes)) return;
    Node *type = load_link(b, call, FIELD_ACCESSOR, "vmType");
    if (expand_if(b, call, test_non_zero(b, type)) && expand_if_instance(b, call, value, type))
        access_field(b, call, value);
}
