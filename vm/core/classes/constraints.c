/* Loader constraints keep the type system sound across loaders (JVMS 5.3.4).
 *
 * The verifier compares types by name. If class A of one loader passes a T to class B of another, and the loaders mean
 * different classes by "T", B would use the object with the wrong layout. Loading T in both to compare would be too
 * eager, so linking only notes that the two must agree, and whichever loads T later is held to that.
 *
 * Agreement is transitive, so this is union-find. A node is a pair of loader and name. Imposing a constraint joins two
 * sets, and a set's root has the class once any member has loaded it. A violation is a join of sets with different
 * classes, or a loader that is about to record another class than its set has. When a loader dies its nodes go, and the
 * survivors of each set stay joined. */
#include "vm/core/classes/constraints.h"
#include "base/text.h"
#include "hierarchy.h"
#include "source.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/boot_path.h"
#include "vm/core/classes/describe.h"
#include "vm/core/threads/exception.h"

/* What one loader means by one name. Those that must agree form a tree, whose root knows the class.
 * It lies in its loader's memory. */
typedef struct Meaning {
    const Symbol *name;
    const Loader *loader;
    const Class *cls; /* NULL until one of the loaders has loaded it. */
    struct Meaning *parent;
} Meaning;

/* Also held while a class is recorded, so that no constraint slips in between the check and the record. */
static MUTEX(RANK_CONSTRAINTS) lock;
static HashTable *meanings;
static bool any_imposed; /* Read without the lock. */

static uint32_t hash_of(const Loader *loader, const Symbol *name) {
    return hash_pair(space_offset(loader), name->hash);
}

static Meaning *root_of(Meaning *meaning) {
    for (; meaning->parent; meaning = meaning->parent)
        if (meaning->parent->parent) meaning->parent = meaning->parent->parent;
    return meaning;
}

static Meaning *find_root(const Loader *loader, const Symbol *name) {
    FOR_HASHED(link, meanings, hash_of(loader, name)) {
        Meaning *meaning = space_at(link);
        if (meaning->name == name && meaning->loader == loader) return root_of(meaning);
    }
    return NULL;
}

static Meaning *add_root(Loader *loader, const Symbol *name) {
    Meaning *meaning = loader_allocate(loader, sizeof *meaning);
    *meaning = (Meaning){.name = symbol_keep(segment_symbols(&loader->segments), name), .loader = loader};
    hash_insert(&meanings, hash_of(loader, name), space_offset(meaning));
    __atomic_store_n(&any_imposed, true, __ATOMIC_RELEASE);
    return meaning;
}

static bool bind(Loader *one, Loader *other, const Symbol *name, bool may_add) {
    Meaning *first = find_root(one, name), *second = find_root(other, name);
    const Class *first_class = first && first->cls ? first->cls : loader_find_live(one, name);
    const Class *second_class = second && second->cls ? second->cls : loader_find_live(other, name);
    if (first_class && second_class) return first_class == second_class;
    if (first && first == second) return true;
    if (!may_add) return false;
    if (!first) first = add_root(one, name);
    if (!second) second = add_root(other, name);
    first->parent = second;
    second->cls = first_class ? first_class : second_class;
    return true;
}

/* The first name in the descriptor on which the loaders cannot agree, or NULL. */
static const Symbol *bind_descriptor(SymbolHolder *holder, Loader *one, Loader *other, const Symbol *descriptor,
                                     bool may_add) {
    ASSERT(descriptor, "a member without a descriptor");
    for (const char *start = descriptor->text, *end; (start = strchr(start, 'L')); start = end) {
        end = strchr(++start, ';');
        if (text_starts_with(start, "java/")) continue; /* No other loader may define these. */
        const Symbol *name = symbol_intern_for(holder, start, (size_t)(end - start));
        mutex_lock(&lock);
        const bool agree = bind(one, other, name, may_add);
        mutex_unlock(&lock);
        if (!agree) return name;
    }
    return NULL;
}

#define REFUSAL __attribute__((noinline, cold)) static bool

REFUSAL refuse_field(Thread *t, const Class *from, const Field *field, const Symbol *type) {
    const Class *owner = GET(field->owner);
    const char *type_name = CLASS_JAVA_NAME(&(Class){.name = {space_offset(type)}});
    return throw_new(t, EXC_LINKAGE,
                     "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the "
                     "current class, %s, and the class loader %s for the field's defining %s, %s, have different Class "
                     "objects for type %s (%s; %s)",
                     GET(field->name)->text, type_name, LOADER_NAME(GET(from->loader)), CLASS_JAVA_NAME(from),
                     LOADER_NAME(GET(owner->loader)), class_kind_name(owner), CLASS_JAVA_NAME(owner), type_name,
                     CLASS_PLACE_AND_PARENT(from), CLASS_PLACE_AND_PARENT(owner));
}

REFUSAL refuse_override(Thread *t, const Class *cls, const Method *selected, const Method *declared,
                        const Symbol *type) {
    const Class *lower = GET(selected->owner), *upper = GET(declared->owner);
    const char *type_name = CLASS_JAVA_NAME(&(Class){.name = {space_offset(type)}});
    const char *lower_loader = LOADER_NAME(GET(lower->loader)), *upper_loader = LOADER_NAME(GET(upper->loader));
    /* To HotSpot, a default method that the superclass selected is part of the vtable. */
    const Class *super = GET(cls->super);
    if (class_is_interface(upper) &&
        (lower != cls || !class_is_subtype(super, upper) ||
         class_find_method(super, GET(declared->name), GET(declared->descriptor)) != declared))
        return throw_new(t, EXC_LINKAGE,
                         "loader constraint violation in interface itable initialization for class %s: when selecting "
                         "method '%s' the class loader %s for super interface %s, and the class loader %s of the "
                         "selected method's %s, %s have different Class objects for the type %s used in the signature "
                         "(%s; %s)",
                         CLASS_JAVA_NAME(cls), METHOD_JAVA_NAME(declared), upper_loader, CLASS_JAVA_NAME(upper),
                         lower_loader, class_kind_name(lower), CLASS_JAVA_NAME(lower), type_name,
                         CLASS_PLACE_AND_PARENT(upper), CLASS_PLACE_AND_PARENT(lower));
    return throw_new(t, EXC_LINKAGE,
                     "loader constraint violation for class %s: when selecting overriding method '%s' the class loader "
                     "%s of the selected method's type %s, and the class loader %s for its super type %s have "
                     "different Class objects for the type %s used in the signature (%s; %s)",
                     CLASS_JAVA_NAME(cls), METHOD_JAVA_NAME(selected), lower_loader, CLASS_JAVA_NAME(lower),
                     upper_loader, CLASS_JAVA_NAME(upper), type_name, CLASS_PLACE_AND_PARENT(lower),
                     CLASS_PLACE_AND_PARENT(upper));
}

REFUSAL refuse_call(Thread *t, const Class *from, const Method *method, const Symbol *type) {
    const Class *owner = GET(method->owner);
    return throw_new(t, EXC_LINKAGE,
                     "loader constraint violation: when resolving %smethod '%s' the class loader %s of the current "
                     "class, %s, and the class loader %s for the method's defining class, %s, have different Class "
                     "objects for the type %s used in the signature (%s; %s)",
                     class_is_interface(owner) ? "interface " : "", METHOD_JAVA_NAME(method),
                     LOADER_NAME(GET(from->loader)), GET(from->name)->text, LOADER_NAME(GET(owner->loader)),
                     GET(owner->name)->text, type->text, CLASS_PLACE_AND_PARENT(from), CLASS_PLACE_AND_PARENT(owner));
}

static const Symbol *disputed_type(SymbolHolder *holder, const Class *from, const Class *owner,
                                   const Symbol *descriptor, bool may_add) {
    Loader *one = GET(from->loader), *other = GET(owner->loader);
    if (one == other || (loader_is_builtin(one) && loader_is_builtin(other) && !class_is_appended_to_boot(owner)))
        return NULL;
    return bind_descriptor(holder, one, other, descriptor, may_add);
}

bool constraints_impose_on_field(Thread *t, const Class *from, const Field *field) {
    LOCAL_SYMBOLS(held);
    const Symbol *type = disputed_type(&held, from, GET(field->owner), GET(field->descriptor), t);
    return !type || (t && refuse_field(t, from, field, type));
}

bool constraints_impose_on_call(Thread *t, const Class *from, const Method *method) {
    LOCAL_SYMBOLS(held);
    const Symbol *type = disputed_type(&held, from, GET(method->owner), GET(method->descriptor), t);
    return !type || (t && refuse_call(t, from, method, type));
}

static bool impose_on_override(Thread *t, const Class *cls, const Method *selected, const Method *declared) {
    if (!selected || selected == declared) return true;
    LOCAL_SYMBOLS(held);
    const Symbol *type = disputed_type(&held, GET(selected->owner), GET(declared->owner), GET(declared->descriptor), t);
    return !type || refuse_override(t, cls, selected, declared, type);
}

static bool impose_on_interface(Thread *t, const Class *cls, const InterfaceEntry *entry) {
    const Class *interface = GET(entry->interface);
    for (int i = 0; entry->methods.offset && i < interface->method_count; i++) {
        const Method *declared = &GET(interface->methods)[i];
        if (declared->slot != METHOD_NO_SLOT &&
            !impose_on_override(t, cls, GET(GET(entry->methods)[declared->slot]), declared))
            return false;
    }
    return true;
}

bool constraints_impose_on_overrides(Thread *t, const Class *cls) {
    if (loader_is_builtin(GET(cls->loader)) && (!boot_path_is_appended || !cls->super.offset)) return true;
    const Class *super = GET(cls->super);
    for (int slot = 0; slot < super->vtable_count; slot++)
        if (!impose_on_override(t, cls, GET(cls->vtable[slot]), GET(super->vtable[slot]))) return false;
    for (int i = 0; i < cls->itable_count; i++)
        if (!impose_on_interface(t, cls, &GET(cls->itable)[i])) return false;
    return true;
}

__attribute__((noinline, cold)) static void refuse_class(Thread *t, const Loader *loader, const Class *cls,
                                                         const Class *earlier) {
    throw_new(t, EXC_LINKAGE,
              "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was "
              "previously loaded by %s. (%s)",
              LOADER_NAME(loader), class_kind_name(cls), CLASS_JAVA_NAME(cls), class_kind_name(earlier),
              LOADER_NAME(GET(earlier->loader)), CLASS_PLACE_AND_PARENT(earlier));
}

Class *constraints_record(Thread *t, Loader *loader, Class *cls) {
    mutex_lock(&lock);
    Meaning *root = find_root(loader, GET(cls->name));
    const bool violates = root && root->cls && root->cls != cls && !loader_find_live(loader, GET(cls->name));
    const Class *earlier = violates ? root->cls : NULL;
    Class *recorded = violates ? NULL : loader_record(loader, cls);
    if (root && recorded) root->cls = recorded;
    mutex_unlock(&lock);
    if (violates) refuse_class(t, loader, cls, earlier);
    return recorded;
}

bool constraints_admit_frozen(Thread *t, Class *cls) {
    return !__atomic_load_n(&any_imposed, __ATOMIC_ACQUIRE) || constraints_record(t, GET(cls->loader), cls);
}

/* Leaves `meaning` a live root, or directly below one. */
static void detach_from_dead(Meaning *meaning) {
    Meaning *root = root_of(meaning);
    if (root->cls && GET(root->cls->loader)->is_dead) root->cls = NULL;
    if (root->loader->is_dead) {
        meaning->cls = root->cls;
        root = root->parent = meaning;
    }
    meaning->parent = root == meaning ? NULL : root;
}

/* A dead loader's meanings stay readable until it is released, which comes later. */
static uint32_t keep_if_live(uint32_t link) {
    Meaning *meaning = space_at(link);
    if (meaning->loader->is_dead) return 0;
    detach_from_dead(meaning);
    return link;
}

void constraints_forget_dead(void) {
    ASSERT_WORLD_STOPPED();
    hash_sweep(meanings, keep_if_live);
}
