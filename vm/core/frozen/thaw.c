/* Thawing gives a frozen class its place in this process.
 *
 * A frozen class is complete as native data: parsed, laid out, perhaps linked and compiled. But its ClassState is all
 * zero, so it has no Class object, and as far as Java can tell it is not loaded. Classes of a snapshot start so, and so
 * does each new one, which lets loading and restoring share this path. Other classes may link to it, since a link needs
 * no state. Whatever does need state, such as `new`, a static member or the Class object, tests the status first.
 *
 * To thaw is to do what remains of loading, in loading's order: have the loader define the package and give the
 * protection domain, thaw the supertypes, check the loader constraints, and make the Class object. Those steps run Java
 * and can fail, so they take no lock, change nothing in the class, and may be done by several threads at once. One
 * compare-and-swap then sets status and Class object together. The losers' objects are garbage, and after a failure the
 * class is still frozen. docs/architecture.md has the five rules that this keeps. */
#include "vm/core/frozen/thaw.h"
#include "frozen.h"
#include "options.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/module.h"
#include "vm/core/classes/unload.h"
#include "vm/core/frozen/adopt.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include <stdio.h>

static Class *class_of_mirrors;

void class_announce(const Class *cls, const char *origin) {
    if (LIKELY(!vm_options.verbose_class) || class_is_array(cls) || class_is_primitive(cls)) return;
    printf("[class,load] %s source: %s\n", CLASS_JAVA_NAME(cls), class_is_stored(cls) ? "snapshot" : origin);
    fflush(stdout);
}

static Ref new_mirror(Thread *t, Class *cls, Ref protection_domain) {
    const Ref mirror = object_new(t, class_of_mirrors);
    if (!mirror) return 0;
    const Loader *loader = GET(cls->loader);
    SET(FIELD(ClassLink, mirror, "java/lang/Class", "vmClass"), cls);
    SET_REF_FIELD(mirror, "java/lang/Class", "classLoader", loader->object);
    SET_REF_FIELD(mirror, "java/lang/Class", "module", module_object_of(loader, GET(cls->package)));
    SET_REF_FIELD(mirror, "java/lang/Class", "protectionDomain", protection_domain);
    FIELD(uint16_t, mirror, "java/lang/Class", "modifiers") = cls->modifiers;
    FIELD(bool, mirror, "java/lang/Class", "primitive") = class_is_primitive(cls);
    if (class_is_array(cls))
        SET_REF_FIELD(mirror, "java/lang/Class", "componentType", class_mirror(GET(cls->component)));
    return mirror;
}

static bool supertypes_are_thawed(const Class *cls) {
    for (int i = 0; i < cls->itable_count; i++)
        if (class_is_frozen(GET(GET(cls->itable)[i].interface))) return false;
    return !cls->super.offset || !class_is_frozen(GET(cls->super));
}

static bool publish(Class *cls, Ref mirror) {
    _Static_assert(offsetof(ClassState, status) == 0 && offsetof(ClassState, mirror) == 4, "one word holds both");
    ASSERT(supertypes_are_thawed(cls), "%s thaws before one of its supertypes", class_name(cls));
    ClassState *state = class_state(cls);
    const bool has_no_code = class_is_array(cls) || class_is_primitive(cls);
    uint64_t frozen = 0;
    const uint64_t thawed = (uint64_t)mirror << 32 | (has_no_code ? CLASS_INITIALIZED : CLASS_LOADED);
    return __atomic_compare_exchange_n((uint64_t *)state, &frozen, thawed, false, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE);
}

/* In the order of loading, which decides the jar that a package is defined from. */
static bool thaw_supertypes(Thread *t, const Class *cls) {
    for (int i = 0; i < cls->interface_count; i++)
        if (!class_thaw(t, class_interface(cls, i))) return false;
    if (cls->super.offset && !class_thaw(t, GET(cls->super))) return false;
    return !class_is_array(cls) || class_thaw(t, GET(cls->component));
}

static bool find_protection_domain(Thread *t, const Class *cls, Ref *domain) {
    if (cls->flags & CLASS_VM_MADE) {
        Class *host = GET(cls->nest_host);
        if (!class_thaw(t, host)) return false;
        *domain = FIELD(Ref, class_mirror(host), "java/lang/Class", "protectionDomain");
        return true;
    }
    return class_is_array(cls) || GET(cls->loader) == loader_boot() || (*domain = source_prepare(t, cls));
}

static const char *origin_of(const Class *cls) {
    return cls->flags & CLASS_VM_MADE                           ? class_name(GET(cls->nest_host))
           : cls->source.offset && GET(cls->source)->url.offset ? GET(GET(cls->source)->url)->text
                                                                : "";
}

/* Rule 1 of docs/architecture.md. Another thread may thaw the class and set its statics meanwhile. */
static bool has_no_heap_reference(const Class *cls) {
    const ClassState *state = class_state(cls);
    Ref any = state->mirror | state->init_error;
    for (uint32_t i = 0; i < cls->root_count; i++) any |= __atomic_load_n(&state->roots[i], __ATOMIC_ACQUIRE);
    return !any || !class_is_frozen(cls);
}

bool class_thaw_slow(Thread *t, Class *cls) {
    ASSERT(t, "a question thaws %s", class_name(cls));
    ASSERT_MAY_RUN_JAVA();
    ASSERT(!class_has_no_loader(cls), "%s thaws though no loader has adopted it", class_name(cls));
    ASSERT(loader_is_builtin(GET(cls->loader)) || class_is_derived(cls), "%s was frozen in a loader that can die",
           class_name(cls));
    ASSERT(has_no_heap_reference(cls), "frozen %s refers to the heap", class_name(cls));
    const RootScope scope = scope_open(t);
    Ref domain = 0, mirror = 0;
    if (UNLIKELY(vm_options.gc_stress)) gc_stress_section(1);
    /* The loader defines the package of a class before it loads the supertypes, which may be in it too. */
    if (thread_poll(t) && find_protection_domain(t, cls, &domain) && thaw_supertypes(t, cls) &&
        (!class_may_be_withdrawn(cls) || constraints_admit_frozen(t, cls)))
        mirror = new_mirror(t, cls, domain);
    if (UNLIKELY(vm_options.gc_stress)) gc_stress_section(-1);
    if (mirror && publish(cls, mirror)) {
        unload_track_class(cls);
        if (UNLIKELY(vm_options.verbose_class)) class_announce(cls, origin_of(cls));
    }
    scope_close(t, scope);
    if (mirror && class_is_withdrawn(cls))
        return throw_new(t, EXC_LINKAGE, "duplicate definition of %s while it was being loaded", class_name(cls));
    return mirror;
}

bool class_thaw_new(Thread *t, Class *cls, Ref protection_domain, Ref class_data) {
    ASSERT_MAY_RUN_JAVA();
    ASSERT(has_no_heap_reference(cls), "frozen %s refers to the heap", class_name(cls));
    const Ref mirror = new_mirror(t, cls, protection_domain);
    if (!mirror) return false;
    SET_REF_FIELD(mirror, "java/lang/Class", "classData", class_data);
    return publish(cls, mirror);
}

bool class_thaw_first(Thread *t, Class *class_class) {
    class_of_mirrors = class_class;
    ClassState *state = class_state(class_class);
    state->status = CLASS_LOADED;
    if (!thaw_supertypes(t, class_class)) return false;
    state->mirror = new_mirror(t, class_class, 0);
    unload_track_class(class_class);
    class_announce(class_class, origin_of(class_class));
    return state->mirror;
}
