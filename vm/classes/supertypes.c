#include "vm/classes/supertypes.h"
#include "vm/classes/access.h"
#include "vm/classes/describe.h"
#include "vm/classes/hierarchy.h"
#include "vm/classes/module.h"
#include "vm/classes/names.h"
#include "vm/classfile/attributes.h"
#include "vm/runtime/exception.h"

/* A class whose supertypes this thread is loading. */
typedef struct Pending {
    const Loader *loader;
    const Symbol *name;
    const struct Pending *outer;
} Pending;
static __thread const Pending *pending;

static bool refuse_circularity(Thread *t, const Class *draft) {
    return throw_new(t, "java/lang/ClassCircularityError", "%s", class_name(draft));
}

static bool link_supertype(Thread *t, Loader *loader, const Class *draft, uint16_t index, SupertypeLoader *load) {
    if (index == draft->this_index) return refuse_circularity(t, draft);
    Class *supertype = load(t, loader, pool_symbol(draft, index));
    ClassLink *link = &pool_entry(draft, index)->cls;
    if (!link->offset) SET(*link, supertype);
    return supertype && GET(*link) == supertype;
}

bool supertypes_link(Thread *t, Loader *loader, Class *draft, SupertypeLoader *load) {
    for (const Pending *other = pending; other; other = other->outer)
        if (other->loader == loader && other->name == GET(draft->name)) return refuse_circularity(t, draft);
    if (!thread_poll(t)) return false;
    const Pending own = {loader, GET(draft->name), pending};
    pending = &own;
    bool linked = true;
    for (int i = 0; linked && i < draft->interface_count; i++)
        linked = link_supertype(t, loader, draft, GET(draft->interfaces)[i], load);
    if (linked && draft->super_index) {
        linked = link_supertype(t, loader, draft, draft->super_index, load);
        draft->super = pool_entry(draft, draft->super_index)->cls;
    }
    pending = own.outer;
    return linked;
}

static bool permits(const Class *sealed, const Class *cls) {
    const Bytes permitted = attributes_find(sealed, sealed->attributes, SYMBOL("PermittedSubclasses"));
    if (!permitted.data) return true;
    if (module_object_of(GET(sealed->loader), GET(sealed->package)) !=
        module_object_of(GET(cls->loader), GET(cls->package)))
        return false;
    if (!(cls->access & ACC_PUBLIC) && !class_same_package(sealed, cls)) return false;
    return class_list_names(sealed, permitted, GET(cls->name));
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
    if (!permits(supertype, draft))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s cannot %s sealed %s %s", name,
                         !as_interface               ? "inherit from"
                         : class_is_interface(draft) ? "extend"
                                                     : "implement",
                         as_interface ? "interface" : "class", super_name);
    if (access_check_class(NULL, draft, supertype)) return true;
    return throw_new(t, EXC_ILLEGAL_ACCESS, "class %s cannot access its %s%s %s (%s)", name,
                     !as_interface && supertype->access & ACC_ABSTRACT ? "abstract " : "",
                     as_interface ? "superinterface" : "superclass", super_name, CLASS_PLACES(draft, supertype));
}

bool supertypes_check(Thread *t, Loader *loader, Class *draft) {
    SET(draft->loader, loader);
    SET(draft->package, class_package_of(GET(draft->name)));
    if (draft->super.offset && !check_supertype(t, draft, GET(draft->super), false)) return false;
    for (int i = 0; i < draft->interface_count; i++)
        if (!check_supertype(t, draft, class_interface(draft, i), true)) return false;
    return true;
}
