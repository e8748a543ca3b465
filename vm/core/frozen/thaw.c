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
 * class is still frozen. docs/architecture.md has the five rules that this keeps.
 *
 * Thawing a class that was stored by name stands in for its loader's search. An agent that transforms classes can tell
 * the difference, so under one the loader does search, and the agent gets the file. If the definition then comes with
 * the stored bytes, it takes the frozen class over (define.c). Otherwise that is withdrawn, and a new class has the
 * name. Whoever had followed a link to the old one finds the link gone, and resolves it again. */
#include "vm/core/frozen/thaw.h"
#include "frozen.h"
#include "hierarchy.h"
#include "options.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/module.h"
#include "vm/core/classes/unload.h"
#include "vm/core/frozen/unlink.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/roots.h"
#include <stdio.h>

static Class *class_of_mirrors;
static bool agents_can_look;

bool searches_are_redefined;

void class_note_redefinition(const Class *cls) {
    const bool may_search = GET(cls->package) == SYMBOL("jdk/internal/loader") ||
                            class_is_subtype(object_class(loader_builtin(LOADER_APP)->object), cls);
    if (may_search && cls->super.offset) __atomic_store_n(&searches_are_redefined, true, __ATOMIC_RELAXED);
}

static const char *origin_of(const Class *cls) {
    return cls->flags & CLASS_VM_MADE                           ? class_name(GET(cls->nest_host))
           : cls->source.offset && GET(cls->source)->url.offset ? GET(GET(cls->source)->url)->text
                                                                : "";
}

void class_announce(Thread *t, Class *cls, const char *origin) {
    if (LIKELY(!vm_options.verbose_class && !agents_want(EVENT_CLASS_LOAD)) || class_is_array(cls) ||
        class_is_primitive(cls))
        return;
    if (vm_options.verbose_class) {
        printf("[class,load] %s source: %s\n", CLASS_JAVA_NAME(cls),
               class_is_stored(cls) ? "snapshot" : origin ?: origin_of(cls));
        fflush(stdout);
    }
    if (agents_want(EVENT_CLASS_LOAD)) vm_hooks.agents.post_class_event(t, EVENT_CLASS_LOAD, cls);
}

static Ref new_mirror(Thread *t, Class *cls, Ref protection_domain) {
    gc_buffer_switch(&t->buffer);
    const Ref mirror = object_new(t, class_of_mirrors);
    gc_buffer_switch(&t->buffer);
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

/* Rule 1 of docs/architecture.md. Another thread may thaw the class and set its statics meanwhile. */
static bool has_no_heap_reference(const Class *cls) {
    const ClassState *state = class_state(cls);
    Ref any = state->mirror | state->init_error;
    for (uint32_t i = 0; i < cls->root_count; i++) any |= __atomic_load_n(&state->roots[i], __ATOMIC_ACQUIRE);
    return !any || !class_is_frozen(cls);
}

/* Its supertypes are thawed. False with no exception if it has been withdrawn. */
static bool finish_thawing(Thread *t, Class *cls, Ref domain) {
    if (class_may_be_withdrawn(cls) && !constraints_admit_frozen(t, cls)) return false;
    const Ref mirror = new_mirror(t, cls, domain);
    if (mirror && publish(cls, mirror)) {
        unload_track_class(cls);
        class_announce(t, cls, NULL);
    }
    return mirror && !class_is_withdrawn(cls);
}

static bool show_if_made(Thread *t, Class *cls) {
    return !(cls->flags & CLASS_VM_MADE) || LIKELY(!__atomic_load_n(&agents_can_look, __ATOMIC_RELAXED)) ||
           vm_hooks.show_call_site(t, cls);
}

bool class_thaw_slow(Thread *t, Class *cls) {
    ASSERT(t, "a question thaws %s", class_name(cls));
    ASSERT_MAY_RUN_JAVA();
    ASSERT(!class_has_no_loader(cls), "%s thaws though no loader has adopted it", class_name(cls));
    ASSERT(loader_is_builtin(GET(cls->loader)) || class_is_derived(cls), "%s was frozen in a loader that can die",
           class_name(cls));
    ASSERT(has_no_heap_reference(cls), "frozen %s refers to the heap", class_name(cls));
    if (UNLIKELY(class_is_withdrawn(cls))) return false;
    if (class_needs_search(cls)) return class_load(t, GET(cls->loader), GET(cls->name)) == cls;
    const RootScope scope = scope_open(t);
    Ref domain = 0;
    if (UNLIKELY(vm_options.gc_stress)) gc_stress_section(1);
    /* The loader defines the package of a class before it loads the supertypes, which may be in it too. */
    const bool is_thawed = thread_poll(t) && find_protection_domain(t, cls, &domain) && show_if_made(t, cls) &&
                           thaw_supertypes(t, cls) && finish_thawing(t, cls, domain);
    if (UNLIKELY(vm_options.gc_stress)) gc_stress_section(-1);
    scope_close(t, scope);
    if (!is_thawed && !t->exception) withdraw_while_running(t, cls, true); /* A supertype may have gone first. */
    return is_thawed;
}

Class *class_thaw_or_reload(Thread *t, Class *cls) {
    if (class_thaw(t, cls)) return cls;
    return t->exception ? NULL : class_load(t, GET(cls->loader), GET(cls->name));
}

bool class_thaw_found(Thread *t, Class *cls, Ref protection_domain) {
    ASSERT_MAY_RUN_JAVA();
    return finish_thawing(t, cls, protection_domain);
}

static void show_sites_that_have_run(Thread *t) {
    const RootScope scope = scope_open(t);
    ClassVec made = {0};
    for (const Loader *loader = loader_boot(); loader; loader = __atomic_load_n(&loader->next, __ATOMIC_ACQUIRE)) {
        ClassSegmentIter iter = class_segment_iter(loader);
        for (Class *cls; (cls = class_segment_next(&iter));)
            if (cls->flags & CLASS_VM_MADE && root_local(t, class_mirror(cls))) VEC_PUSH(&made, cls);
    }
    for (size_t i = 0; i < made.count; i++)
        if (!vm_hooks.show_call_site(t, made.items[i])) t->exception = 0;
    free(made.items);
    scope_close(t, scope);
}

void class_thaw_for_agents(Thread *t) {
    ClassSegmentIter iter = class_segment_iter(loader_boot());
    for (Class *cls; (cls = class_segment_next_any(&iter));)
        if (cls->flags & CLASS_CORE && !class_thaw(t, cls)) t->exception = 0;
    if (!__atomic_exchange_n(&agents_can_look, true, __ATOMIC_SEQ_CST)) show_sites_that_have_run(t);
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
    class_announce(t, class_class, NULL);
    return state->mirror;
}
