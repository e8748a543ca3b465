/* Which bootstrap methods the VM does without, and how an agent can still rewrite them.
 *
 * A site that is linked in C loads none of the classes that its bootstrap would run, and a snapshot has linked it
 * before the run began. But its class stays frozen until the site first runs, which is when the library would link it.
 * So under an agent, thawing such a class first loads what the library would have: the classes that the site names, and
 * the bootstrap's own. If an agent has changed the bootstrap, then or by an earlier redefinition, its row in the table
 * of substitutions is detached. The classes of all its sites that have yet to run are then withdrawn, and the library
 * links those sites. One that has run stays as it is, as on any VM. */
#include "vm/jdk/invoke/bootstraps.h"
#include "vm/core/classes/initialize.h"
#include "vm/core/classes/load.h"
#include "vm/core/frozen/unlink.h"
#include "vm/core/hooks.h"
#include "vm/jdk/invoke/invoke.h"

#define BOOTSTRAP_HEAD "(Ljava/lang/invoke/MethodHandles$Lookup;" STRING_TYPE
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define CALL_SITE "Ljava/lang/invoke/CallSite;"

static const KnownBootstrap known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     BOOTSTRAP_HEAD METHOD_TYPE METHOD_TYPE "Ljava/lang/invoke/MethodHandle;" METHOD_TYPE ")" CALL_SITE, lambda_spin,
     false},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", BOOTSTRAP_HEAD METHOD_TYPE "[" OBJECT_TYPE ")" CALL_SITE,
     lambda_spin_with_flags, false},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     BOOTSTRAP_HEAD METHOD_TYPE STRING_TYPE "[" OBJECT_TYPE ")" CALL_SITE, concat_spin_with_recipe, true},
    {"java/lang/invoke/StringConcatFactory", "makeConcat", BOOTSTRAP_HEAD METHOD_TYPE ")" CALL_SITE, concat_spin, true},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     BOOTSTRAP_HEAD "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" STRING_TYPE
                    "[Ljava/lang/invoke/MethodHandle;)" OBJECT_TYPE,
     record_spin, true},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", BOOTSTRAP_HEAD METHOD_TYPE "[" OBJECT_TYPE ")" CALL_SITE,
     switch_spin_on_types, true},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", BOOTSTRAP_HEAD METHOD_TYPE "[" OBJECT_TYPE ")" CALL_SITE,
     switch_spin_on_enum, true},
};

/* By the index in that table. */
static struct {
    bool is_shown;    /* Its classes are loaded. */
    bool was_refused; /* The library has had to link one of its sites. */
} states[COUNT_OF(known_bootstraps)];

const KnownBootstrap *bootstrap_recognize(const Site *site) {
    const Class *host = site->host;
    if (pool_tag(host, site->index) != POOL_INVOKE_DYNAMIC) return NULL;
    const PoolEntry *handle = pool_entry(host, site->bootstrap.handle_index);
    if (pool_tag(host, handle->second) != POOL_METHOD) return NULL;
    for (const KnownBootstrap *known = known_bootstraps; known < known_bootstraps + COUNT_OF(known_bootstraps); known++)
        if (handle_names_static(host, site->bootstrap.handle_index, known->owner, known->name) &&
            strcmp(known->descriptor, pool_member_descriptor(host, handle->second)->text) == 0)
            return known;
    return NULL;
}

/* The snapshot writer undoes redefinitions before it asks. The next run is likely to repeat them, and would lose the
 * code of each method that had a site linked in C. */
bool bootstrap_may_be_bypassed(Thread *t, const KnownBootstrap *known) {
    bool *const was_refused = &states[known - known_bootstraps].was_refused;
    if (!t && __atomic_load_n(was_refused, __ATOMIC_RELAXED)) return false;
    if (library_may_be_bypassed(t, known->owner, known->name, known->descriptor)) return true;
    if (t && !t->exception) __atomic_store_n(was_refused, true, __ATOMIC_RELAXED);
    return false;
}

/* A debugger sets its breakpoints when a class is linked. */
static bool load_and_link(Thread *t, const Symbol *name) {
    Class *cls = class_load(t, loader_boot(), name);
    return cls && class_link(t, cls);
}

static bool load_classes_of(Thread *t, const KnownBootstrap *known) {
    if (!load_and_link(t, symbol_of(known->owner))) return false;
    const Method *method = boot_method_find(t, known->owner, known->name, known->descriptor);
    if (!method || !(method->flags & METHOD_SUBSTITUTED)) return true; /* The library will load them. */
    const ClassNames names = vm_hooks.substituted_classes(method);
    for (size_t i = 0; i < names.count && !t->exception; i++) load_and_link(t, names.items[i]);
    free(names.items);
    return !t->exception;
}

/* A transformer may use the bootstrap while it works on one of these classes. Loading that again would define it
 * without the transformer's answer. */
static bool show_to_agents(Thread *t, const KnownBootstrap *known) {
    static __thread bool is_showing[COUNT_OF(known_bootstraps)];
    const ptrdiff_t which = known - known_bootstraps;
    if (__atomic_load_n(&states[which].is_shown, __ATOMIC_ACQUIRE) || is_showing[which]) return true;
    is_showing[which] = true;
    const bool is_shown = load_classes_of(t, known);
    is_showing[which] = false;
    if (is_shown) __atomic_store_n(&states[which].is_shown, true, __ATOMIC_RELEASE);
    return is_shown;
}

/* An adapter of reflection has none. */
static bool has_site(const Class *made) { return GET(made->methods)->pool_index; }

static Site site_of(Thread *t, const Class *made) {
    return site_at(t, GET(made->nest_host), GET(made->methods)->pool_index);
}

static bool has_rewritten_bootstrap(Class *made) {
    if (!has_site(made)) return false;
    const Site site = site_of(NULL, made);
    const KnownBootstrap *known = bootstrap_recognize(&site);
    return known && !library_may_be_bypassed(NULL, known->owner, known->name, known->descriptor);
}

bool invoke_show_site(Thread *t, Class *made) {
    if (!has_site(made)) return true;
    Site site = site_of(t, made);
    if (site.host->flags & CLASS_TRUSTED) site_load_classes(&site); /* Linking or confirming any other has done so. */
    free(site.classes.items);
    const KnownBootstrap *known = bootstrap_recognize(&site);
    if (t->exception || (known && !show_to_agents(t, known))) return false;
    if (known && class_status(made) == CLASS_FROZEN && !bootstrap_may_be_bypassed(t, known) && !t->exception)
        withdraw_made_classes(t, has_rewritten_bootstrap);
    return !t->exception;
}
