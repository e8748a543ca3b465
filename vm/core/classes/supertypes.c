#include "vm/core/classes/supertypes.h"
#include "hierarchy.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/describe.h"
#include "vm/core/classes/module.h"
#include "vm/core/threads/exception.h"
#include "vm/options/release.h"

/* A class that a thread is defining, and the supertype that it is loading for it. With a parallel-capable loader the
 * thread holds the lock of the one name and wants that of the other, so a circle of these would be a deadlock. */
typedef struct Pending {
    const Thread *thread;
    const Loader *loader;
    const Symbol *name, *supertype;
    struct Pending *next;
} Pending;
static Pending *all_pending; /* Never has a circle, as the entry that would close one is refused. */
static MUTEX(RANK_CLASSES) pending_lock;

/* If loading `name` has to wait for the class of `own`: the first class on the way that the same thread is defining. */
static const Symbol *find_circle(const Pending *own, const Symbol *name) {
    if (name == own->name) return name;
    for (const Pending *other = all_pending; other; other = other->next) {
        if (other->name != name || other->loader != own->loader || loader_find(own->loader, name)) continue;
        const Symbol *first = find_circle(own, other->supertype);
        if (first) return other->thread == own->thread ? name : first;
    }
    return NULL;
}

/* A circle through several loaders shows only when a definition starts again. */
static bool is_repeated(const Pending *own) {
    for (const Pending *other = all_pending; other; other = other->next)
        if (other->thread == own->thread && other->loader == own->loader && other->name == own->name) return true;
    return false;
}

static bool begin_waiting(Thread *t, Pending *own) {
    mutex_lock(&pending_lock);
    const Symbol *circular = is_repeated(own) ? own->name : find_circle(own, own->supertype);
    own->next = all_pending;
    if (!circular) all_pending = own;
    mutex_unlock(&pending_lock);
    return !circular || throw_new(t, "java/lang/ClassCircularityError", "%s", circular->text);
}

static void end_waiting(const Pending *own) {
    mutex_lock(&pending_lock);
    Pending **link = &all_pending;
    while (*link != own) link = &(*link)->next;
    *link = own->next;
    mutex_unlock(&pending_lock);
}

static bool link_supertype(Thread *t, Loader *loader, const Class *draft, uint16_t index, SupertypeLoader *load) {
    Pending own = {t, loader, GET(draft->name), pool_symbol(draft, index), NULL};
    /* No name leads to a hidden class, so nothing can wait for it. */
    const bool may_be_awaited = !(draft->flags & CLASS_HIDDEN) || index == draft->this_index;
    if (may_be_awaited && !begin_waiting(t, &own)) return false;
    Class *supertype = load(t, loader, own.supertype);
    if (may_be_awaited) end_waiting(&own);
    ClassLink *link = &pool_entry(draft, index)->cls;
    if (!link->offset) SET(*link, supertype);
    return supertype && GET(*link) == supertype;
}

bool supertypes_link(Thread *t, Loader *loader, Class *draft, SupertypeLoader *load) {
    if (!thread_poll(t)) return false;
    for (int i = 0; i < draft->interface_count; i++)
        if (!link_supertype(t, loader, draft, GET(draft->interfaces)[i], load)) return false;
    if (!draft->super_index) return true;
    if (!link_supertype(t, loader, draft, draft->super_index, load)) return false;
    draft->super = pool_entry(draft, draft->super_index)->cls;
    return true;
}

typedef enum { PERMITTED, IN_OTHER_MODULE, IN_OTHER_PACKAGE, NOT_LISTED } Permission;

static Permission permission_of(const Class *sealed, const Class *cls) {
    const Bytes permitted = attributes_find(sealed, sealed->attributes, SYMBOL("PermittedSubclasses"));
    if (!permitted.data) return PERMITTED;
    if (module_object_of(GET(sealed->loader), GET(sealed->package)) !=
        module_object_of(GET(cls->loader), GET(cls->package)))
        return IN_OTHER_MODULE;
    if (!(cls->access & ACC_PUBLIC) && !class_same_package(sealed, cls)) return IN_OTHER_PACKAGE;
    return class_list_names(sealed, permitted, GET(cls->name)) ? PERMITTED : NOT_LISTED;
}

static const char *module_text(const Class *cls) {
    const Symbol *name = module_name_of(GET(cls->loader), GET(cls->package));
    return name ? name->text : "unnamed module";
}

static bool refuse_subclass(Thread *t, const Class *draft, const Class *sealed, Permission permission) {
    const char *name = CLASS_JAVA_NAME(draft), *sealed_name = CLASS_JAVA_NAME(sealed);
    const char *loader = LOADER_NAME(GET(draft->loader)), *sealed_loader = LOADER_NAME(GET(sealed->loader));
    if (!vm_release->explains_sealing)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s cannot %s sealed %s %s", name,
                         !class_is_interface(sealed) ? "inherit from"
                         : class_is_interface(draft) ? "extend"
                                                     : "implement",
                         class_is_interface(sealed) ? "interface" : "class", sealed_name);
    if (permission == IN_OTHER_MODULE)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                         "Failed same module check: subclass %s is in module '%s' with loader %s, and sealed class %s "
                         "is in module '%s' with loader %s",
                         name, module_text(draft), loader, sealed_name, module_text(sealed), sealed_loader);
    if (permission == IN_OTHER_PACKAGE)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                         "Failed same package check: non-public subclass %s is in package '%s' with classloader %s, "
                         "and sealed class %s is in package '%s' with classloader %s",
                         name, GET(draft->package)->length ? GET(draft->package)->text : "unnamed", loader, sealed_name,
                         GET(sealed->package)->length ? GET(sealed->package)->text : "unnamed", sealed_loader);
    return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                     "Failed listed permitted subclass check: class %s is not a permitted subclass of %s", name,
                     sealed_name);
}

static bool refuse_access(Thread *t, const Class *draft, const Class *supertype) {
    const bool is_interface = class_is_interface(supertype);
    const char *role = is_interface ? "superinterface" : "superclass";
    char reason[2 * DESCRIPTION_SIZE];
    if (supertype->access & ACC_PUBLIC && !module_allows_access(draft, supertype, reason, sizeof reason))
        return throw_new(t, EXC_ILLEGAL_ACCESS, "%s%s check failed: %s", role, is_interface ? "" : " access", reason);
    return throw_new(t, EXC_ILLEGAL_ACCESS, "class %s cannot access its %s%s %s (%s)", CLASS_JAVA_NAME(draft),
                     !is_interface && supertype->access & ACC_ABSTRACT ? "abstract " : "", role,
                     CLASS_JAVA_NAME(supertype), CLASS_PLACES(draft, supertype));
}

static bool check_supertype(Thread *t, const Class *draft, const Class *supertype, bool as_interface) {
    const char *name = CLASS_JAVA_NAME(draft), *super_name = CLASS_JAVA_NAME(supertype);
    if (as_interface && !class_is_interface(supertype))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                         "class %s can not implement %s, because it is not an interface (%s)", name, super_name,
                         CLASS_PLACE(supertype));
    if (!as_interface && class_is_interface(supertype))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s has interface %s as super class", name, super_name);
    if (supertype->access & ACC_FINAL)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s cannot inherit from final class %s", name, super_name);
    const Permission permission = permission_of(supertype, draft);
    if (permission != PERMITTED) return refuse_subclass(t, draft, supertype, permission);
    return access_check_class(NULL, draft, supertype) || refuse_access(t, draft, supertype);
}

bool supertypes_check(Thread *t, Loader *loader, Class *draft) {
    SET(draft->loader, loader);
    if (draft->super.offset && !check_supertype(t, draft, GET(draft->super), false)) return false;
    for (int i = 0; i < draft->interface_count; i++)
        if (!check_supertype(t, draft, class_interface(draft, i), true)) return false;
    return true;
}
