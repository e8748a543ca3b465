/* The natives of MethodHandleNatives, most of which resolve and describe MemberNames. */
#include "vm/jdk/invoke/member_name.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/classfile/writer.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/dependency.h"
#include "vm/core/objects/box.h"
#include "vm/core/objects/results.h"
#include "vm/jdk/invoke/invoke.h"
#include "vm/jdk/invoke/site.h"
#include "vm/jdk/reflect/reflect.h"
#include "vm/options/release.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives."
#define MEMBER(type, member, name) FIELD(type, member, MEMBER_NAME, name)

enum { /* MemberName.flags has the member's modifiers below these. */
       IS_METHOD = 0x10000,
       IS_CONSTRUCTOR = 0x20000,
       IS_FIELD = 0x40000,
       IS_CALLER_SENSITIVE = 0x100000,
       IS_TRUSTED_FINAL = 0x200000,
       KIND_SHIFT = 24,
       KIND_MASK = 0xf,
};

enum { LOOKUP_UNCONDITIONAL = 0x20 };

static HandleKind member_kind(Ref member) { return MEMBER(int32_t, member, "flags") >> KIND_SHIFT & KIND_MASK; }
static bool member_is_field(Ref member) { return MEMBER(int32_t, member, "flags") & IS_FIELD; }
static const Field *member_field(Ref member) { return space_at((uint32_t)MEMBER(int64_t, member, "vmIndex")); }

static void fill_with_field(Ref member, const Field *field, bool is_setter) {
    const HandleKind getter = field->access & ACC_STATIC ? REF_GET_STATIC : REF_GET_FIELD;
    const HandleKind kind = is_setter ? getter + (REF_PUT_FIELD - REF_GET_FIELD) : getter;
    MEMBER(int32_t, member, "flags") =
        field->access | IS_FIELD | (reflect_is_trusted_final(field) ? IS_TRUSTED_FINAL : 0) | (int)kind << KIND_SHIFT;
    MEMBER(int64_t, member, "vmIndex") = space_offset(field);
    SET_REF_FIELD(member, MEMBER_NAME, "clazz", class_mirror(GET(field->owner)));
}

/* How a method that is named through `named` has to be called. */
static HandleKind dispatch_kind(const Method *method, const Class *named, bool is_special) {
    const Class *owner = GET(method->owner);
    if (method->access & ACC_STATIC) return REF_INVOKE_STATIC;
    if (is_special || method->access & (ACC_PRIVATE | ACC_FINAL) || owner->access & ACC_FINAL ||
        GET(method->name) == SYMBOL("<init>"))
        return REF_INVOKE_SPECIAL;
    return class_is_interface(owner) && class_is_interface(named) ? REF_INVOKE_INTERFACE : REF_INVOKE_VIRTUAL;
}

Ref resolved_method_new(Thread *t, Method *method) {
    const Ref resolved = instance_new(t, KNOWN_CLASS(t, RESOLVED_METHOD_NAME));
    if (!resolved) return 0;
    SET(FIELD(MethodLink, resolved, RESOLVED_METHOD_NAME, "vmTarget"), method);
    SET_REF_FIELD(resolved, RESOLVED_METHOD_NAME, "vmholder", class_mirror(GET(method->owner)));
    return resolved;
}

int32_t member_name_method_flags(const Method *method) {
    /* The library emits a plain call of invokeBasic or a linkTo method only if it is not private. */
    const uint16_t access = method_is_linker(method) ? method->access & ~ACC_PRIVATE : method->access;
    return access | (GET(method->name) == SYMBOL("<init>") ? IS_CONSTRUCTOR : IS_METHOD) |
           (method->flags & METHOD_CALLER_SENSITIVE ? IS_CALLER_SENSITIVE : 0);
}

static Class *root_class(void) { return loader_find(loader_boot(), SYMBOL("java/lang/Object")); }

Method *member_name_target(Method *method) {
    if (method->kind != METHOD_ABSTRACT || !class_is_interface(GET(method->owner))) return method;
    Method *original = class_declared_method(root_class(), GET(method->name), GET(method->descriptor));
    return original && original->access & ACC_PUBLIC ? original : method;
}

static bool fill_with_method(Thread *t, Ref member, Method *method, const Class *named, bool is_special) {
    const int32_t flags = member_name_method_flags(method);
    method = member_name_target(method);
    const Ref resolved = resolved_method_new(t, method);
    if (!resolved) return false;
    const HandleKind kind = dispatch_kind(method, named, is_special);
    const Class *owner = GET(method->owner);
    MEMBER(int32_t, member, "flags") = flags | (int)kind << KIND_SHIFT;
    SET_REF_FIELD(member, MEMBER_NAME, "method", resolved);
    SET_REF_FIELD(member, MEMBER_NAME, "clazz",
                  class_mirror(kind == REF_INVOKE_VIRTUAL && class_is_interface(owner) ? named : owner));
    return true;
}

bool member_name_fill(Thread *t, Ref member, Method *method) {
    return fill_with_method(t, member, method, GET(method->owner), false);
}

/* A signature-polymorphic method leaves the MemberName empty, which the library expects. */
NATIVE(member_init, NATIVES "init") {
    const Ref member = args[0].ref, reflected = args[1].ref;
    if (GET(object_class(reflected)->name) == SYMBOL("java/lang/reflect/Field")) {
        fill_with_field(member, reflect_to_field(reflected), false);
        return true;
    }
    Method *method = reflect_to_method(reflected);
    return method_is_polymorphic(method) || member_name_fill(t, member, method);
}

static void append_type(ByteVec *out, Ref mirror) {
    const Class *cls = mirror_class(mirror);
    if (!class_is_array(cls)) VEC_PUSH(out, class_value_type(cls));
    if (!class_is_primitive(cls)) put_bytes(out, class_name(cls), GET(cls->name)->length);
    if (!class_is_primitive(cls) && !class_is_array(cls)) VEC_PUSH(out, ';');
}

/* `type` is a MethodType, a Class or a descriptor. NULL if no symbol can be that long. */
static const Symbol *descriptor_of(SymbolHolder *holder, Ref type) {
    const Symbol *kind = GET(object_class(type)->name);
    if (kind == SYMBOL("java/lang/String")) return string_to_symbol(holder, type);
    ByteVec text = {0};
    if (kind == SYMBOL("java/lang/Class")) {
        append_type(&text, type);
    } else {
        const Ref parameters = FIELD(Ref, type, "java/lang/invoke/MethodType", "ptypes");
        VEC_PUSH(&text, '(');
        for (int32_t i = 0; i < array_length(parameters); i++) append_type(&text, array_ref(parameters, i));
        VEC_PUSH(&text, ')');
        append_type(&text, FIELD(Ref, type, "java/lang/invoke/MethodType", "rtype"));
    }
    const Symbol *descriptor =
        text.count <= SYMBOL_MAX_LENGTH ? symbol_intern_for(holder, (char *)text.items, text.count) : NULL;
    free(text.items);
    return descriptor;
}

typedef struct {
    Class *named, *caller; /* No caller: no access check. */
    const Symbol *name, *descriptor;
    HandleKind kind;
    bool is_speculative;
} Request;

static bool is_well_formed(const Request *request) {
    return request->name && request->descriptor && !class_is_primitive(request->named);
}

static Method *find_linker(const HashTable *linkers, uint32_t hash, const Symbol *name, const Symbol *descriptor) {
    FOR_HASHED(link, linkers, hash) {
        Method *linker = space_at(link);
        if (GET(linker->name) == name && GET(linker->descriptor) == descriptor) return linker;
    }
    return NULL;
}

/* These linkers are the boot loader's and are never freed, while the library asks again whenever it has dropped its
 * forms for a type. So each is made once. */
static Method *shared_basic_linker(const Request *request, const Method *declared) {
    static MUTEX(RANK_LINKING) lock;
    static HashTable *linkers;
    const uint32_t hash = hash_pair(GET(declared->name)->hash, request->descriptor->hash);
    mutex_lock(&lock);
    Method *linker = find_linker(linkers, hash, GET(declared->name), request->descriptor);
    if (!linker && (linker = invoke_link_basic(request->named, declared, request->descriptor)))
        hash_insert(&linkers, hash, space_offset(linker));
    mutex_unlock(&lock);
    return linker;
}

static Method *find_basic(Thread *t, const Request *request, const Method *declared) {
    Method *linker = shared_basic_linker(request, declared);
    if (!linker)
        throw_new(t, EXC_ILLEGAL_ARGUMENT, "bad parameter count %d",
                  parameter_slots(request->descriptor->text) + method_has_receiver(declared));
    return linker;
}

/* invokeBasic and the linkTo methods exist with any type. The library stands in for the other polymorphic ones. */
static Method *find_method(Thread *t, const Request *request) {
    if (is_well_formed(request) && request->name != SYMBOL("<clinit>")) {
        Method *method = resolve_named_method(t, request->caller, request->named, request->name, request->descriptor);
        if (!method || !method_is_polymorphic(method)) return method;
        if (method_linker_kind(method) != METHOD_POLYMORPHIC) return find_basic(t, request, method);
    }
    throw_new(t, EXC_NO_SUCH_METHOD, "method resolution failed");
    return NULL;
}

static bool check_named_class(Thread *t, const Request *request) {
    const Class *named = request->named;
    if (request->kind == REF_INVOKE_VIRTUAL && class_is_interface(named))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "Found interface %s, but class was expected",
                         CLASS_JAVA_NAME(named));
    if (request->kind == REF_INVOKE_INTERFACE && !class_is_interface(named))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "Found class %s, but interface was expected",
                         CLASS_JAVA_NAME(named));
    return true;
}

/* For an instruction, verification sees to this. */
static bool check_direct_interface(Thread *t, const Request *request, const Method *method) {
    const Class *caller = request->caller;
    bool is_direct = !caller || !class_is_interface(request->named) || caller == request->named;
    for (int i = 0; !is_direct && i < caller->interface_count; i++)
        is_direct = class_interface(caller, i) == request->named;
    return is_direct ||
           throw_new(t, EXC_INCOMPATIBLE_CHANGE, "Interface method reference: '%s', is %s superinterface of %s",
                     METHOD_JAVA_NAME(method), vm_release->says_not_direct ? "not in a direct" : "in an indirect",
                     CLASS_JAVA_NAME(caller));
}

/* The library often speculates on its own methods, so such a request is only a question and makes no exception. */
static bool resolve_method_request(Thread *t, Ref member, const Request *request) {
    Thread *asker = request->is_speculative && !request->caller ? NULL : t;
    Method *method = check_named_class(asker, request) ? find_method(asker, request) : NULL;
    if (!method || !resolve_check_method_kind(asker, request->named, method, request->kind == REF_INVOKE_STATIC))
        return false;
    const bool is_special = request->kind == REF_INVOKE_SPECIAL;
    if (is_special && !check_direct_interface(asker, request, method)) return false;
    if (is_special) method = select_special_with_body(asker, request->caller ?: request->named, request->named, method);
    return method && fill_with_method(t, member, method, request->named, is_special);
}

/* The library checks access to fields, and whether they are static. */
static bool resolve_field_request(Thread *t, Ref member, const Request *request) {
    if (!is_well_formed(request)) return throw_new(t, EXC_NO_SUCH_FIELD, "field resolution failed");
    const Field *field = resolve_named_field(t, request->named, request->name, request->descriptor);
    if (!field) return false;
    fill_with_field(member, field, request->kind >= REF_PUT_FIELD);
    return true;
}

/* (MemberName, Class caller, int lookupMode, boolean speculative) */
NATIVE(member_resolve, NATIVES "resolve") {
    const Ref member = args[0].ref;
    const Ref named = MEMBER(Ref, member, "clazz"), name = MEMBER(Ref, member, "name");
    const Ref type = MEMBER(Ref, member, "type");
    result->ref = member;
    if (MEMBER(Ref, member, "method")) return true;
    if (!named || !name || !type) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "nothing to resolve");
    /* The public lookup stands for no class, so it must add no loader constraints. */
    const bool is_public_lookup = args[2].i == LOOKUP_UNCONDITIONAL;
    LOCAL_SYMBOLS(held);
    const Request request = {
        .named = class_is_array(mirror_class(named)) ? root_class() : mirror_class(named),
        .caller = args[1].ref && !is_public_lookup ? mirror_class(args[1].ref) : NULL,
        .name = string_to_symbol(&held, name),
        .descriptor = descriptor_of(&held, type),
        .kind = member_kind(member),
        .is_speculative = args[3].i,
    };
    if (!class_link(t, request.named)) return false;
    if ((member_is_field(member) ? resolve_field_request : resolve_method_request)(t, member, &request)) return true;
    if (!request.is_speculative || (t->exception && !exception_is(t, EXC_LINKAGE))) return false;
    t->exception = 0;
    result->ref = 0;
    return true;
}

static bool fill_if_null(Thread *t, Ref *slot, const Symbol *text) {
    if (!*slot) ref_store(slot, string_of_symbol(t, text));
    return *slot;
}

static bool expand_with(Thread *t, Ref member, const Class *owner, const Symbol *name, const Symbol *descriptor) {
    if (!MEMBER(Ref, member, "clazz")) SET_REF_FIELD(member, MEMBER_NAME, "clazz", class_mirror(owner));
    return fill_if_null(t, &MEMBER(Ref, member, "name"), name) &&
           fill_if_null(t, &MEMBER(Ref, member, "type"), descriptor);
}

NATIVE(member_expand, NATIVES "expand") {
    const Ref member = args[0].ref;
    const Field *field = member_field(member);
    if (field) return expand_with(t, member, GET(field->owner), GET(field->name), GET(field->descriptor));
    if (!MEMBER(Ref, member, "method")) return throw_new(t, EXC_INTERNAL, "nothing to expand");
    const Method *method = member_name_method(member);
    return expand_with(t, member, GET(method->owner), GET(method->name), GET(method->descriptor));
}

NATIVE(member_field_offset, NATIVES "objectFieldOffset") {
    const Field *field = member_field(args[0].ref);
    if (!field) return throw_new(t, EXC_INTERNAL, "mname not resolved");
    result->j = reflect_field_offset(t, field);
    return true;
}
NATIVE_ALIAS(member_field_offset, NATIVES "staticFieldOffset");

NATIVE(member_static_base, NATIVES "staticFieldBase") {
    result->ref = MEMBER(Ref, args[0].ref, "clazz");
    return true;
}

/* For the library's assertions: an index that is negative for a method that is not dispatched, and a target. */
NATIVE(member_vm_info, NATIVES "getMemberVMInfo") {
    const Ref member = args[0].ref;
    const HandleKind kind = member_kind(member);
    Value index = {.j = -1};
    if (member_is_field(member)) index.j = member_field(member)->offset;
    if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE) index.j = member_name_method(member)->slot;
    Ref box;
    result->ref = array_new(t, KNOWN_CLASS(t, "[Ljava/lang/Object;"), 2);
    if (!result->ref || !box_value(t, TYPE_LONG, index, &box)) return false;
    array_store_ref(result->ref, 0, box);
    array_store_ref(result->ref, 1, member_is_field(member) ? MEMBER(Ref, member, "clazz") : member);
    return true;
}

NATIVE(set_call_site_target, NATIVES "setCallSiteTargetNormal") {
    call_site_set_target(t, args[0].ref, args[1].ref);
    return true;
}
NATIVE_ALIAS(set_call_site_target, NATIVES "setCallSiteTargetVolatile");
NATIVE_ALIAS(native_nothing, NATIVES "clearCallSiteContext");
/* The VM names no constants for the library to compare with its own. */
NATIVE_ALIAS(native_nothing, NATIVES "getNamedCon");

/* Lambdas that the library spins have no archive. */
NATIVE_ALIAS(native_nothing, "java/lang/invoke/LambdaProxyClassArchive.addToArchive");
NATIVE_ALIAS(native_nothing, "java/lang/invoke/LambdaProxyClassArchive.findFromArchive");
