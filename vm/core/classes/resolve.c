#include "vm/core/classes/resolve.h"
#include "base/text.h"
#include "bytecode.h"
#include "frozen.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/describe.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/dependency.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/exception.h"
#include "vm/options/release.h"

/* A question that fails must not build its message, which reads Java objects. Loading recurses through these functions,
 * so the message buffers also stay out of their frames: each refusal is a function of its own. */
#define REFUSAL __attribute__((noinline, cold)) static void *
#define REFUSE(t, ...) ((void)((t) && throw_new(t, __VA_ARGS__)), NULL)

static bool usable(Thread *t, Class *cls) { return !t || class_thaw(t, cls); }

/* Gives `linked` once its class is thawed. If that withdraws the class, the link is gone, and is resolved `again`. */
#define USABLE(t, cls, linked, again) (usable(t, cls) ? (linked) : (t)->exception ? NULL : (again))

void *resolve_keep(uint32_t *link, const void *target) {
    uint32_t first = 0;
    const bool won =
        __atomic_compare_exchange_n(link, &first, space_offset(target), false, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE);
    return won ? (void *)target : space_at(first);
}

Loader *resolve_loader_for_vm_made(const Class *host, const Symbol *name) {
    return text_starts_with(name->text, "java/lang/") ? loader_boot() : GET(host->loader);
}

static Loader *loader_for(const Class *from, const Symbol *name) {
    return from->flags & CLASS_VM_MADE ? resolve_loader_for_vm_made(GET(from->nest_host), name) : GET(from->loader);
}

Class *resolve_class(Thread *t, Class *from, uint16_t index) {
    PoolEntry *entry = pool_entry(from, index);
    Class *cls = GET(entry->cls);
    if (cls) return USABLE(t, cls, cls, resolve_class(t, from, index));
    const Symbol *name = GET(entry->symbol);
    if (class_has_no_loader(from) || failure_repeat(t, entry)) return NULL;
    /* Only its this_class constant, which is linked from the start, names a hidden class that was verified. */
    const bool is_own = name == GET(from->name) && (from->flags & (CLASS_HIDDEN | CLASS_TRUSTED)) != CLASS_HIDDEN;
    cls = is_own ? class_identity(from) : class_load(t, loader_for(from, name), name);
    if (cls && !(access_check_package(t, from, GET(from->loader), cls) && access_check_class(t, from, cls))) cls = NULL;
    if (!cls && !t) return NULL;
    cls = failure_settle(t, from, entry, cls);
    return cls ? USABLE(t, cls, cls, resolve_class(t, from, index)) : NULL;
}

static const char *visibility(uint16_t access) {
    return access & ACC_PRIVATE ? "private " : access & ACC_PROTECTED ? "protected " : "";
}

REFUSAL refuse_field_access(Thread *t, const Class *from, const Field *field) {
    if (t && t->exception) return NULL;
    return REFUSE(t, EXC_ILLEGAL_ACCESS, "class %s tried to access %sfield %s.%s (%s)%s", CLASS_JAVA_NAME(from),
                  visibility(field->access), CLASS_JAVA_NAME(GET(field->owner)), GET(field->name)->text,
                  CLASS_PLACES(from, GET(field->owner)), NEST_FAULTS(from, GET(field->owner), field->access));
}

REFUSAL refuse_missing_field(Thread *t, const Class *named, const Symbol *name, const Symbol *descriptor) {
    if (!vm_release->describes_missing_fields) return REFUSE(t, EXC_NO_SUCH_FIELD, "%s", name->text);
    return REFUSE(t, EXC_NO_SUCH_FIELD, "Class %s does not have member field '%s'", CLASS_JAVA_NAME(named),
                  MEMBER_JAVA_NAME(NULL, name, descriptor));
}

Field *resolve_named_field(Thread *t, const Class *named, const Symbol *name, const Symbol *descriptor) {
    return class_find_field(named, name, descriptor) ?: refuse_missing_field(t, named, name, descriptor);
}

Field *resolve_field(Thread *t, Class *from, uint16_t index) {
    PoolEntry *entry = pool_entry(from, index);
    Field *field = GET(entry->field);
    if (field) return USABLE(t, GET(field->owner), field, resolve_field(t, from, index));
    const Class *named = resolve_class(t, from, entry->first);
    if (!named) return NULL;
    field = resolve_named_field(t, named, pool_member_name(from, index), pool_member_descriptor(from, index));
    if (!field) return NULL;
    if (!access_allows_member(t, from, named, GET(field->owner), field->access))
        return refuse_field_access(t, from, field);
    if (!constraints_impose_on_field(t, from, field)) return NULL;
    return resolve_keep(&entry->field.offset, field);
}

/* JVMS 2.9.3 */
static Method *find_polymorphic(const Class *named, const Symbol *name) {
    if (GET(named->name) != SYMBOL("java/lang/invoke/MethodHandle") &&
        GET(named->name) != SYMBOL("java/lang/invoke/VarHandle"))
        return NULL;
    Method *method = class_declared_method(named, name, NULL);
    return method && method_is_polymorphic(method) ? method : NULL;
}

REFUSAL refuse_method_holder(Thread *t, const Class *named) {
    return REFUSE(t, EXC_INCOMPATIBLE_CHANGE, "Found %s %s, but %s was expected",
                  class_is_interface(named) ? "interface" : "class", CLASS_JAVA_NAME(named),
                  class_is_interface(named) ? "class" : "interface");
}

REFUSAL refuse_missing_method(Thread *t, const Class *named, const Symbol *name, const Symbol *descriptor) {
    return REFUSE(t, EXC_NO_SUCH_METHOD, "'%s'", MEMBER_JAVA_NAME(named, name, descriptor));
}

REFUSAL refuse_inherited_constructor(Thread *t, const Class *named, const Method *found) {
    return REFUSE(t, EXC_NO_SUCH_METHOD, "%s: method '%s' not found", CLASS_JAVA_NAME(named),
                  MEMBER_JAVA_NAME(NULL, GET(found->name), GET(found->descriptor)));
}

REFUSAL refuse_method_access(Thread *t, const Class *from, const Method *method) {
    if (t && t->exception) return NULL;
    return REFUSE(t, EXC_ILLEGAL_ACCESS, "class %s tried to access %s%smethod '%s' (%s)%s", CLASS_JAVA_NAME(from),
                  method->access & ACC_ABSTRACT ? "abstract " : "", visibility(method->access),
                  METHOD_JAVA_NAME(method), CLASS_PLACES(from, GET(method->owner)),
                  NEST_FAULTS(from, GET(method->owner), method->access));
}

Method *resolve_named_method(Thread *t, Class *from, const Class *named, const Symbol *name, const Symbol *descriptor) {
    Method *polymorphic = find_polymorphic(named, name);
    Method *found = polymorphic ? polymorphic : class_find_method(named, name, descriptor);
    if (!found) return refuse_missing_method(t, named, name, descriptor);
    if (name == SYMBOL("<init>") && GET(found->owner) != named) return refuse_inherited_constructor(t, named, found);
    if (!from) return found;
    const bool is_array_clone = class_is_array(named) && name == SYMBOL("clone");
    if (!is_array_clone && !access_allows_member(t, from, named, GET(found->owner), found->access))
        return refuse_method_access(t, from, found);
    return polymorphic || constraints_impose_on_call(t, from, found) ? found : NULL;
}

Method *resolve_method(Thread *t, Class *from, uint16_t index) {
    PoolEntry *entry = pool_entry(from, index);
    Method *method = GET(entry->method);
    if (method) return USABLE(t, GET(method->owner), method, resolve_method(t, from, index));
    const Class *named = resolve_class(t, from, entry->first);
    if (!named) return NULL;
    if (class_is_interface(named) != (pool_tag(from, index) == POOL_INTERFACE_METHOD) && !(from->flags & CLASS_VM_MADE))
        return refuse_method_holder(t, named);

    const Symbol *descriptor = pool_member_descriptor(from, index);
    method = resolve_named_method(t, from, named, pool_member_name(from, index), descriptor);
    if (method && method_is_polymorphic(method)) method = vm_hooks.link_polymorphic(t, from, index, method);
    if (!method) return NULL;
    method = resolve_keep(&entry->method.offset, method);
    return USABLE(t, GET(method->owner), method, resolve_method(t, from, index));
}

void resolve_all_quietly(Class *from) {
    for (uint16_t i = 1; i < from->pool_count; i++) {
        const PoolTag tag = pool_tag(from, i);
        if (tag == POOL_CLASS) resolve_class(NULL, from, i);
        if (tag == POOL_FIELD) resolve_field(NULL, from, i);
        if (tag == POOL_METHOD || tag == POOL_INTERFACE_METHOD) resolve_method(NULL, from, i);
    }
}

REFUSAL refuse_field_kind(Thread *t, const Field *field) {
    return REFUSE(t, EXC_INCOMPATIBLE_CHANGE, "Expected %s field %s.%s",
                  field->access & ACC_STATIC ? "non-static" : "static", CLASS_JAVA_NAME(GET(field->owner)),
                  GET(field->name)->text);
}

REFUSAL refuse_final_store(Thread *t, const Method *in, const Field *field) {
    const bool is_static = field->access & ACC_STATIC;
    if (in->owner.offset != field->owner.offset)
        return REFUSE(
            t, EXC_ILLEGAL_ACCESS,
            "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
            is_static ? "static" : "non-static", CLASS_JAVA_NAME(GET(field->owner)), GET(field->name)->text,
            CLASS_JAVA_NAME(GET(in->owner)));
    return REFUSE(
        t, EXC_ILLEGAL_ACCESS,
        "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
        is_static ? "static" : "non-static", CLASS_JAVA_NAME(GET(field->owner)), GET(field->name)->text,
        GET(in->name)->text, is_static ? "<clinit>" : "<init>");
}

static bool is_initializer_of(const Method *in, const Field *field) {
    return in->owner.offset == field->owner.offset &&
           GET(in->name) == (field->access & ACC_STATIC ? SYMBOL("<clinit>") : SYMBOL("<init>"));
}

/* Outside an initializer. The field is then no constant, so compiled code leaves such a store to the interpreter. */
static Field *allow_final_store(Thread *t, const MethodBody *body, Field *field) {
    const Method *in = body_method(body);
    const Class *from = GET(in->owner);
    if (!(from->flags & (CLASS_VM_MADE | CLASS_MAGIC)) &&
        (GET(field->owner) != from || body_pool(body)->major_version >= JAVA_9))
        return refuse_final_store(t, in, field);
    if (t) field_expose(t, field);
    return t || !field_is_constant(field) ? field : NULL;
}

Field *resolve_field_insn(Thread *t, const MethodBody *body, const uint8_t *pc) {
    const Method *in = body_method(body);
    Field *field = resolve_field(t, body_pool(body), read_be16(pc + 1));
    if (!field) return NULL;
    const bool wants_static = *pc == OP_getstatic || *pc == OP_putstatic,
               stores = *pc == OP_putstatic || *pc == OP_putfield;
    if (wants_static != !!(field->access & ACC_STATIC)) return refuse_field_kind(t, field);
    return stores && field->access & ACC_FINAL && !is_initializer_of(in, field) ? allow_final_store(t, body, field)
                                                                                : field;
}

REFUSAL refuse_method_kind(Thread *t, const Class *named, const Method *method, bool wants_static) {
    return REFUSE(t, EXC_INCOMPATIBLE_CHANGE, "%s method '%s'",
                  wants_static                ? "Expected static"
                  : class_is_interface(named) ? "Expected instance not static"
                                              : "Expecting non-static",
                  METHOD_JAVA_NAME(method));
}

bool resolve_check_method_kind(Thread *t, const Class *named, const Method *method, bool wants_static) {
    return wants_static != method_has_receiver(method) || refuse_method_kind(t, named, method, wants_static);
}

static Method *resolve_call_site(Thread *t, Class *from, const uint8_t *pc) {
    MethodLink *site = &GET(from->call_sites)[call_site_index(pc)];
    if (!site->offset && class_has_no_loader(from)) return NULL;
    Method *target = site->offset ? GET(*site) : vm_hooks.link_call_site(t, from, read_be16(pc + 1), site);
    if (target && target != GET(*site)) target = resolve_keep(&site->offset, target);
    return target ? USABLE(t, GET(target->owner), target, resolve_call_site(t, from, pc)) : NULL;
}

Method *resolve_invoke_insn(Thread *t, const MethodBody *in, const uint8_t *pc) {
    Class *from = body_pool(in);
    if (*pc == OP_invokedynamic) return resolve_call_site(t, from, pc);
    const uint16_t index = read_be16(pc + 1);
    Method *method = resolve_method(t, from, index);
    if (!method) return NULL;
    const Class *named = pool_named_class(from, index) ?: GET(method->owner);
    if (!resolve_check_method_kind(t, named, method, *pc == OP_invokestatic)) return NULL;
    return *pc == OP_invokespecial ? select_special(t, from, named, method) : method;
}

static bool resolve_string(Thread *t, const PoolEntry *entry, Value *result) {
    Ref *slot = GET(entry->constant);
    if (!*slot) {
        const RootScope scope = scope_open(t);
        const Ref string = string_of_symbol(t, GET(entry->symbol));
        if (string) ref_store(slot, string);
        scope_close(t, scope);
    }
    return (result->ref = __atomic_load_n(slot, __ATOMIC_ACQUIRE));
}

bool resolve_constant(Thread *t, Class *from, uint16_t index, Value *result) {
    ASSERT(!class_is_frozen(from), "a constant of frozen %s would refer to the heap", class_name(from));
    const PoolEntry *entry = pool_entry(from, index);
    switch (pool_tag(from, index)) {
    case POOL_INTEGER:
    case POOL_FLOAT: result->j = entry->bits; return true;
    case POOL_LONG:
    case POOL_DOUBLE: result->j = (int64_t)pool_wide_bits(from, index); return true;
    case POOL_STRING: return resolve_string(t, entry, result);
    case POOL_CLASS: {
        const Class *cls = resolve_class(t, from, index);
        return cls && (result->ref = class_mirror(cls));
    }
    default: {
        const RootScope scope = scope_open(t);
        const bool resolved = vm_hooks.resolve_handle_constant(t, from, index, result);
        scope_close(t, scope);
        return resolved;
    }
    }
}

JavaType resolve_constant_type(const Class *from, uint16_t index) {
    switch (pool_tag(from, index)) {
    case POOL_INTEGER: return TYPE_INT;
    case POOL_FLOAT: return TYPE_FLOAT;
    case POOL_LONG: return TYPE_LONG;
    case POOL_DOUBLE: return TYPE_DOUBLE;
    case POOL_DYNAMIC: return type_of_letter(pool_member_descriptor(from, index)->text[0]);
    default: return TYPE_REF;
    }
}

Method *resolve_invoke_quietly(const MethodBody *in, const uint8_t *pc) { return resolve_invoke_insn(NULL, in, pc); }
