/* The natives that walk the stack for the sake of access control. */
#include "vm/core/classes/load.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/callers.h"

#define CONTEXT "java/security/AccessControlContext"

NATIVE(reflection_get_caller_class, "jdk/internal/reflect/Reflection.getCallerClass") {
    StackIter iter = stack_iter(t);
    stack_next(&iter);
    if (!stack_next(&iter)) return true;
    if (!(iter.method->flags & METHOD_CALLER_SENSITIVE))
        return throw_new(t, EXC_INTERNAL, "CallerSensitive annotation expected at frame 1");
    while (stack_next(&iter))
        if (!method_only_forwards_calls(iter.method)) return return_class(result, GET(iter.method->owner));
    return true;
}

NATIVE(vm_latest_user_defined_loader, "jdk/internal/misc/VM.latestUserDefinedLoader0") {
    for (StackIter iter = stack_iter(t); !result->ref && stack_next(&iter);) {
        const Class *owner = GET(iter.method->owner);
        if (GET(owner->loader) != loader_builtin(LOADER_PLATFORM) && !(owner->flags & CLASS_MAGIC))
            result->ref = GET(owner->loader)->object;
    }
    return true;
}

static int32_t stack_depth(const Thread *t) {
    int32_t depth = 0;
    for (StackIter iter = stack_iter(t); stack_next(&iter);) depth++;
    return depth;
}

NATIVE(security_manager_class_context, "java/lang/SecurityManager.getClassContext") {
    if (!FIELD(bool, args[0].ref, "java/lang/SecurityManager", "initialized"))
        return throw_new(t, "java/lang/SecurityException", "security manager not initialized.");
    const Ref classes = class_array_new(t, stack_depth(t));
    if (!classes) return false;
    int32_t count = 0;
    for (StackIter iter = stack_iter(t); stack_next(&iter);) {
        if (iter.method->access & ACC_NATIVE || method_only_forwards_calls(iter.method)) continue;
        array_store_ref(classes, count++, class_mirror(GET(iter.method->owner)));
    }
    return return_object(result, array_prefix(t, classes, count));
}

static Ref protection_domain(Ref mirror) { return FIELD(Ref, mirror, "java/lang/Class", "protectionDomain"); }

NATIVE(class_protection_domain, "java/lang/Class.getProtectionDomain0") {
    if (!args[0].ref) return throw_null_pointer(t);
    result->ref = protection_domain(args[0].ref);
    return true;
}
NATIVE_ALIAS(class_protection_domain, "java/security/AccessController.getProtectionDomain");

/* The protection domains on the stack, down to the newest doPrivileged. They are rooted. */
typedef struct {
    VEC(Ref) domains;
    bool privileged;
    Ref privileged_context;
} StackDomains;

/* The locals of AccessController.executePrivileged(action, context, caller). */
enum { PRIVILEGED_CONTEXT_LOCAL = 1, PRIVILEGED_CALLER_LOCAL = 2 };

static bool is_privileged_frame(const Method *method) {
    return GET(method->name) == SYMBOL("executePrivileged") &&
           class_is_boot_class(GET(method->owner), SYMBOL("java/security/AccessController"));
}

static StackDomains collect_domains(Thread *t) {
    StackDomains found = {0};
    Ref previous = 0;
    for (StackIter iter = stack_iter(t); !found.privileged && stack_next(&iter);) {
        const Class *owner = GET(iter.method->owner);
        Ref responsible = class_mirror(owner);
        if (is_privileged_frame(iter.method)) {
            found.privileged = true;
            found.privileged_context = stack_local(&iter, PRIVILEGED_CONTEXT_LOCAL);
            responsible = stack_local(&iter, PRIVILEGED_CALLER_LOCAL);
        }
        const Ref domain = responsible ? protection_domain(responsible) : 0;
        if (domain && domain != previous) VEC_PUSH(&found.domains, previous = root_local(t, domain));
    }
    return found;
}

static Ref context_new(Thread *t, const StackDomains *found) {
    const Ref context = instance_new(t, KNOWN_CLASS(t, CONTEXT));
    if (!context) return 0;
    SET_REF_FIELD(context, CONTEXT, "privilegedContext", found->privileged_context);
    FIELD(bool, context, CONTEXT, "isPrivileged") = found->privileged;
    FIELD(bool, context, CONTEXT, "isAuthorized") = true;
    const int32_t count = (int32_t)found->domains.count;
    if (count == 0) return context;
    const Ref domains = array_new(t, KNOWN_CLASS(t, "[Ljava/security/ProtectionDomain;"), count);
    for (int32_t i = 0; domains && i < count; i++) array_store_ref(domains, i, found->domains.items[i]);
    return SET_MADE_FIELD(context, CONTEXT, "context", domains) ? context : 0;
}

/* Null means that only privileged system code is on the stack. */
NATIVE(stack_access_control_context, "java/security/AccessController.getStackAccessControlContext") {
    const StackDomains found = collect_domains(t);
    const bool is_unrestricted = !found.domains.count && found.privileged && !found.privileged_context;
    const bool ok = is_unrestricted || return_object(result, context_new(t, &found));
    free(found.domains.items);
    return ok;
}

NATIVE(inherited_access_control_context, "java/security/AccessController.getInheritedAccessControlContext") {
    result->ref = FIELD(Ref, t->object, "java/lang/Thread", "inheritedAccessControlContext");
    return true;
}

/* Its calls keep the locals of executePrivileged live in compiled code. */
NATIVE_ALIAS(native_nothing, "java/security/AccessController.ensureMaterializedForStackWalk");
