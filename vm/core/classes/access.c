#include "vm/core/classes/access.h"
#include "base/text.h"
#include "hierarchy.h"
#include "options.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/describe.h"
#include "vm/core/classes/failures.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/module.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/objects/object.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/exception.h"
#include "vm/options/release.h"
#include <stdio.h>

static bool is_exempt(const Class *from) { return from->flags & (CLASS_VM_MADE | CLASS_MAGIC); }

static Ref domain_of(const Class *cls) { return FIELD(Ref, class_mirror(cls), "java/lang/Class", "protectionDomain"); }

/* -XX:+RelaxAccessControlCheck opens to each other the old classes that a built-in loader has from one place. */
static bool is_relaxed(const Thread *t, const Class *from, const Class *target) {
    return vm_options.relaxes_access && from->major_version < JAVA_8 && target->major_version < JAVA_8 && t &&
           !t->exception && from->loader.offset == target->loader.offset && loader_is_builtin(GET(from->loader)) &&
           !class_is_frozen(from) && !class_is_frozen(target) && domain_of(from) == domain_of(target);
}

static bool refuse_class(Thread *t, const Class *from, const Class *target) {
    return t && throw_new(t, EXC_ILLEGAL_ACCESS, "failed to access class %s from class %s (%s)",
                          CLASS_JAVA_NAME(target), CLASS_JAVA_NAME(from), CLASS_PLACES(target, from));
}

static bool check_modules(Thread *t, const Class *from, const Class *target) {
    char reason[2 * DESCRIPTION_SIZE];
    if (!t) return module_allows_access(from, target, NULL, 0);
    return module_allows_access(from, target, reason, sizeof reason) || throw_new(t, EXC_ILLEGAL_ACCESS, "%s", reason);
}

bool access_check_class(Thread *t, const Class *from, const Class *target) {
    while (class_is_array(target)) target = GET(target->component);
    if (is_exempt(from) || class_is_primitive(target) || class_same_package(from, target)) return true;
    return target->access & ACC_PUBLIC ? check_modules(t, from, target)
                                       : is_relaxed(t, from, target) || refuse_class(t, from, target);
}

bool has_security_manager(void) {
    return vm_release->has_security_manager && KNOWN_STATIC(Ref, "java/lang/System", "security");
}

/* A program that has removed its manager may well install one again. */
static bool had_security_manager;

/* The packages that java.security restricts, and those that the JDK does not export, go by these names. */
static bool is_jdk_internal(const Class *cls) {
    const char *name = class_name(cls);
    return cls->flags & CLASS_TRUSTED &&
           (text_starts_with(name, "sun/") || text_starts_with(name, "com/sun/") || strstr(name, "/internal/")) &&
           GET(cls->loader) != loader_builtin(LOADER_APP);
}

bool access_package_may_be_refused(const Class *from, const Class *target) {
    while (class_is_array(target)) target = GET(target->component);
    if (!vm_release->has_security_manager || from->flags & (CLASS_TRUSTED | CLASS_VM_MADE) ||
        class_is_primitive(target))
        return false;
    return had_security_manager || has_security_manager() || is_jdk_internal(target);
}

/* On HotSpot, a protection domain that has once reached a class through its loader is not refused it later. */
static bool domain_has_link(const Loader *loader, Ref domain, const Class *target) {
    ClassSegmentIter classes = class_segment_iter(loader);
    for (const Class *cls; (cls = class_segment_next(&classes));)
        for (uint16_t i = 1; i < cls->pool_count && !(cls->flags & CLASS_VM_MADE) && domain_of(cls) == domain; i++)
            if (pool_tag(cls, i) == POOL_CLASS && GET(pool_entry(cls, i)->cls) == target) return true;
    return false;
}

bool access_check_package(Thread *t, const Class *from, const Loader *loader, const Class *target) {
    static __thread bool is_checking; /* The manager's own code resolves classes too. */
    if (!t) return !access_package_may_be_refused(from, target);
    if (!loader->object || class_is_frozen(from) || is_checking || !has_security_manager()) return true;
    had_security_manager = true;
    const Ref domain = domain_of(from);
    while (class_is_array(target)) target = GET(target->component);
    if (!domain || class_is_primitive(target)) return true;
    is_checking = true;
    const bool allowed =
        call_direct(t,
                    KNOWN_METHOD(t, "java/lang/ClassLoader", "checkPackageAccess",
                                 "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"),
                    ARGS({.ref = loader->object}, {.ref = class_mirror(target)}, {.ref = domain}), NULL);
    is_checking = false;
    if (!allowed && exception_is(t, "java/lang/SecurityException") && domain_has_link(loader, domain, target))
        t->exception = 0;
    return !t->exception;
}

bool class_list_names(const Class *cls, Bytes list, const Symbol *name) {
    for (size_t at = 2; at + 2 <= list.length; at += 2)
        if (pool_symbol(cls, read_be16(list.data + at)) == name) return true;
    return false;
}

/* 0 for a class that claims no host. */
static uint16_t nest_host_index(const Class *cls) {
    const Bytes named = attributes_find(cls, cls->attributes, SYMBOL("NestHost"));
    return named.data && !(cls->flags & CLASS_HIDDEN) ? read_be16(named.data) : 0;
}

/* NULL if `host` is right for the class. */
static const char *membership_fault(const Class *cls, const Class *host) {
    if (class_is_array(host)) return "host is not an instance class";
    if (!class_same_package(cls, host)) return "types are in different packages";
    const Bytes members = attributes_find(host, host->attributes, SYMBOL("NestMembers"));
    return class_list_names(host, members, GET(cls->name)) ? NULL : "current type is not listed as a nest member";
}

/* JVMS 5.4.4: a host that fails to load or does not list the class leaves it in a nest of its own. */
static Class *determine_nest_host(Thread *t, Class *cls) {
    const uint16_t index = nest_host_index(cls);
    if (!index) return cls;
    Class *host = resolve_class(t, cls, index);
    if (host) return membership_fault(cls, host) ? cls : host;
    if (!t || exception_is(t, "java/lang/VirtualMachineError")) return NULL;
    t->exception = 0;
    return cls;
}

bool class_lost_its_nest(const Class *cls) { return GET(cls->nest_host) == cls && nest_host_index(cls); }

/* For the caller to free. NULL if the class is in the nest that it claims. */
static char *nest_fault(const Class *cls) {
    if (!class_lost_its_nest(cls)) return NULL;
    const PoolEntry *entry = pool_entry(cls, nest_host_index(cls));
    const Class *host = GET(entry->cls);
    const char *fault = host ? membership_fault(cls, host) : NULL;
    if (fault)
        return memory_format("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                             CLASS_JAVA_NAME(cls), LOADER_NAME(GET(cls->loader)), CLASS_JAVA_NAME(host),
                             LOADER_NAME(GET(host->loader)), fault);
    char *cause = failure_describe(entry);
    char *text = memory_format("Nest host resolution of %s with host %s failed%s%s", CLASS_JAVA_NAME(cls),
                               GET(entry->symbol)->text, cause ? ": " : "", cause ?: "");
    free(cause);
    return text;
}

const char *nest_faults(const Class *from, const Class *owner, uint16_t member_access, char *buffer, size_t size) {
    if (!(member_access & ACC_PRIVATE)) return "";
    char *first = nest_fault(class_identity(from)), *second = nest_fault(owner);
    if (!first && !second) return "";
    snprintf(buffer, size, ", (%s%s%s)", first ?: "", first && second ? ", " : "", second ?: "");
    free(first);
    free(second);
    return buffer;
}

Class *class_nest_host(Thread *t, Class *cls) {
    Class *host = GET(cls->nest_host);
    /* A hidden class links to the class that it was defined beside. */
    if (host && host != cls && cls->flags & CLASS_HIDDEN) return class_nest_host(t, class_identity(host));
    if (!host && (host = determine_nest_host(t, cls))) host = resolve_keep(&cls->nest_host.offset, host);
    return host && t ? class_thaw_or_reload(t, host) : host;
}

static bool are_nestmates(Thread *t, Class *a, Class *b) {
    const Class *host = class_nest_host(t, a);
    return host && host == class_nest_host(t, b);
}

static bool rules_allow_member(Thread *t, Class *from, const Class *named, Class *owner, uint16_t member_access) {
    if (member_access & ACC_PUBLIC || from == owner || is_exempt(from)) return true;
    if (member_access & ACC_PRIVATE) return are_nestmates(t, from, owner);
    if (class_same_package(from, owner)) return true;
    /* An interface is no subclass of Object, though it can be assigned to it. */
    if (!(member_access & ACC_PROTECTED) || class_is_interface(from) || !class_is_subtype(from, owner)) return false;
    return member_access & ACC_STATIC || class_is_subtype(named, from) || class_is_subtype(from, named);
}

bool access_allows_member(Thread *t, Class *from, const Class *named, Class *owner, uint16_t member_access) {
    return rules_allow_member(t, class_identity(from), named, owner, member_access) || is_relaxed(t, from, owner);
}

bool access_allows_class(const Class *from, const Class *target) { return access_check_class(NULL, from, target); }
