#include "vm/core/classes/select.h"
#include "bytecode.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/describe.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/threads/exception.h"
#include "vm/core/threads/frame.h"
#include "vm/options/release.h"

#define REFUSAL __attribute__((noinline, cold)) static bool

REFUSAL refuse_conflict(Thread *t, const InterfaceMethods *found) {
    return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "Conflicting default methods: %s.%s %s.%s",
                     class_name(GET(found->chosen->owner)), GET(found->chosen->name)->text,
                     class_name(GET(found->rival->owner)), GET(found->rival->name)->text);
}

/* A call of a superclass's method starts its search at the direct superclass. */
Method *select_special(Thread *t, const Class *from, const Class *named, Method *resolved) {
    const Symbol *name = GET(resolved->name), *descriptor = GET(resolved->descriptor);
    from = class_identity(from);
    if (GET(resolved->owner) == from || name == SYMBOL("<init>") || from->flags & (CLASS_VM_MADE | CLASS_MAGIC))
        return resolved;
    if (named != from && named != GET(from->super) && !class_is_interface(named) && class_is_subtype(from, named)) {
        named = GET(from->super);
        for (const Class *level = named; level; level = GET(level->super)) {
            Method *nearer = class_declared_method(level, name, descriptor);
            if (nearer && !(nearer->access & ACC_STATIC)) return nearer;
        }
    }
    if (GET(resolved->owner) == named || !class_is_interface(GET(resolved->owner))) return resolved;
    const InterfaceMethods found = class_interface_methods(named, name, descriptor);
    return found.rival && !refuse_conflict(t, &found) ? NULL : found.chosen;
}

REFUSAL refuse_special(Thread *t, const Method *resolved) {
    return t && throw_new(t, EXC_ABSTRACT_METHOD, "'%s'", METHOD_JAVA_NAME(resolved));
}

static bool inherits_defaults(const Class *cls) {
    for (int i = 0; i < cls->itable_count; i++)
        if (GET(GET(cls->itable)[i].interface)->flags & CLASS_HAS_DEFAULTS) return true;
    return false;
}

/* Where a class has default methods, HotSpot gives the abstract methods of its interfaces a body, which throws. */
Method *select_special_with_body(Thread *t, const Class *from, const Class *named, Method *resolved) {
    Method *selected = select_special(t, from, named, resolved);
    if (!selected || selected->kind != METHOD_ABSTRACT) return selected;
    const bool is_inherited = !class_is_interface(named) && class_is_interface(GET(selected->owner));
    return (is_inherited && inherits_defaults(named)) || refuse_special(t, resolved) ? selected : NULL;
}

/* How the newest Java frame is calling a method. */
typedef struct {
    Opcode op;              /* OP_nop for reflection and JNI. */
    const Method *resolved; /* NULL unless an instruction names the method. */
} Call;

/* `method` is NULL for whichever one the frame calls. */
static Call current_call(const Thread *t, const Method *method) {
    StackIter frames = stack_iter(t);
    if (!stack_next(&frames) || !frames.body) return (Call){0};
    const uint8_t *pc = frames.body->code + frames.bci;
    if (!op_is_invoke(*pc) || *pc == OP_invokedynamic) return (Call){0};
    Class *from = body_pool(frames.body);
    const uint16_t index = read_be16(pc + 1);
    const Symbol *name = pool_member_name(from, index);
    /* Stored code may have passed a guard without linking the constant, so it is asked for. */
    if (!method || (name == GET(method->name) && pool_member_descriptor(from, index) == GET(method->descriptor)))
        return (Call){*pc, resolve_method(NULL, from, index)};
    return (Call){.op = name == SYMBOL("linkToVirtual")     ? OP_invokevirtual
                        : name == SYMBOL("linkToInterface") ? OP_invokeinterface
                                                            : OP_nop};
}

bool throw_missing_interface(Thread *t, const Class *receiver, const Class *interface) {
    if (current_call(t, NULL).op == OP_invokespecial)
        return throw_new(t, EXC_ILLEGAL_ACCESS,
                         "Receiver class %s must be the current class or a subtype of interface %s",
                         CLASS_JAVA_NAME(receiver), CLASS_JAVA_NAME(interface));
    return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "Class %s does not implement the requested interface %s",
                     CLASS_JAVA_NAME(receiver), CLASS_JAVA_NAME(interface));
}

/* `selected` is an abstract method of a class, or NULL. */
static bool refuse_abstract(Thread *t, Opcode op, const Class *receiver, const Method *resolved,
                            const Method *selected) {
    const Class *owner = GET(resolved->owner);
    const Symbol *name = GET(resolved->name), *descriptor = GET(resolved->descriptor);
    if (!selected && inherits_defaults(receiver) && (op != OP_invokeinterface || vm_release->itables_hold_errors))
        return throw_new(t, EXC_ABSTRACT_METHOD, "Method %s.%s%s is abstract", class_name(receiver), name->text,
                         descriptor->text);
    const bool names_selected = selected && selected != resolved;
    return throw_new(
        t, EXC_ABSTRACT_METHOD,
        "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s%s%s",
        CLASS_JAVA_NAME(receiver), resolved->access & ACC_ABSTRACT ? "abstract " : "",
        MEMBER_JAVA_NAME(NULL, name, descriptor), class_kind_name(owner), CLASS_JAVA_NAME(owner),
        names_selected ? " Selected method is 'abstract " : "", names_selected ? METHOD_JAVA_NAME(selected) : "",
        names_selected ? "'." : "");
}

bool throw_selection_error(Thread *t, const Class *receiver, const Method *method) {
    const Call call = current_call(t, method);
    const Method *resolved = call.resolved ?: method;
    if (call.op == OP_invokespecial) return refuse_special(t, resolved);
    const Class *owner = GET(resolved->owner);
    if (!class_is_subtype(receiver, owner)) return throw_missing_interface(t, receiver, owner);
    if (!class_is_interface(owner))
        return refuse_abstract(t, call.op, receiver, resolved, GET(receiver->vtable[resolved->slot]));
    const Symbol *name = GET(resolved->name), *descriptor = GET(resolved->descriptor);
    const Method *selected = class_find_implementation(receiver, name, descriptor);
    if (selected && !(selected->access & ACC_PUBLIC) && call.op != OP_invokevirtual)
        return throw_new(t, EXC_ILLEGAL_ACCESS, "'%s'", MEMBER_JAVA_NAME(receiver, name, descriptor));
    const InterfaceMethods found = class_interface_methods(receiver, name, descriptor);
    if (!selected && found.rival) return refuse_conflict(t, &found);
    return refuse_abstract(t, call.op, receiver, resolved, selected);
}

Method *select_slowly(Thread *t, const Class *receiver, const Method *resolved) {
    if (class_is_interface(GET(resolved->owner)) && current_call(t, resolved).op == OP_invokevirtual) {
        Method *selected = class_find_implementation(receiver, GET(resolved->name), GET(resolved->descriptor));
        if (selected && selected->kind != METHOD_ABSTRACT) return selected;
    }
    throw_selection_error(t, receiver, resolved);
    return NULL;
}
