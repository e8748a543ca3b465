/* Choosing the method that a call site or a signature-polymorphic call runs. */
#include "hierarchy.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"
#include "vm/core/frozen/adopt.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include "vm/jdk/invoke/bootstraps.h"
#include "vm/jdk/invoke/invoke.h"
#include "vm/jdk/invoke/linker.h"
#include "vm/jdk/invoke/upcall.h"
#include "vm/jdk/invoke/var_handle.h"

static Method draft_linker(Class *owner, MethodKind kind, uint16_t access, const Symbol *name,
                           const Symbol *descriptor) {
    Method draft = {
        .entry = ENTRY_RUNTIME, .slot = METHOD_NO_SLOT, .access = ACC_PRIVATE | ACC_FINAL | access, .kind = kind};
    SET(draft.owner, owner);
    SET(draft.name, name);
    SET(draft.descriptor, symbol_keep(class_symbols(owner), descriptor));
    return draft;
}

/* NULL if its arguments take more than 255 slots. */
static Method *new_linker(Method draft) {
    if (!descriptor_shape_method(&draft)) return NULL;
    Loader *keeper = method_keeper(&draft);
    SET(draft.state, loader_allocate_state(keeper, sizeof(MethodState)));
    return memcpy(loader_allocate(keeper, sizeof draft), &draft, sizeof draft);
}

/* For a site that the library links. No method can take what is too much for a linker, so the library refuses that. */
static Method *new_site_linker(const Site *site) {
    const bool is_dynamic = pool_tag(site->host, site->index) == POOL_INVOKE_DYNAMIC;
    Method draft = draft_linker(site->host, is_dynamic ? METHOD_CALL_SITE : METHOD_POLYMORPHIC,
                                is_dynamic ? ACC_STATIC : 0, site->name, site->descriptor);
    draft.pool_index = site->index;
    Method *linker = new_linker(draft);
    if (!linker && site->t) {
        const RootScope scope = scope_open(site->t);
        if (upcall_link(site->t, &draft, &(Ref){0})) throw_new(site->t, EXC_LINKAGE, "too many arguments");
        scope_close(site->t, scope);
    }
    return linker;
}

/* A class of the site could not be resolved. Only a LinkageError is final (JVMS 5.4.3), and only if no other thread has
 * linked the site meanwhile. Gives what that thread made, or NULL with the exception pending. */
static Method *settle_failure(const Site *site, MethodLink *link) {
    Thread *t = site->t;
    if (!t) return NULL;
    if (pool_tag(site->host, site->index) == POOL_INVOKE_DYNAMIC) upcall_wrap_exception(t);
    if (!exception_is(t, EXC_LINKAGE)) return NULL;
    Method *failed = new_site_linker(site);
    if (!failed) return NULL;
    linker_fail(t, failed);
    Method *first = resolve_keep(&link->offset, failed);
    if (first == failed) return NULL;
    t->exception = 0;
    return first;
}

static Method *find_shared(const Site *site) {
    for (int i = 0; i < site->host->call_site_count; i++) {
        Method *linked = GET(GET(site->host->call_sites)[i]);
        if (linked && !method_is_linker(linked) && linked->pool_index == site->index) return linked;
    }
    return NULL;
}

static Method *link_known(Site *site, const KnownBootstrap *known, MethodLink *link) {
    Thread *t = site->t;
    Method *method = known->sites_share ? find_shared(site) : NULL;
    if (method) return method;
    if (site_resolve_classes(site))
        method = bootstrap_may_be_bypassed(t, known) ? known->spin(site) : NULL;
    else if (t && t->exception)
        return settle_failure(site, link);
    if (method) method->pool_index = site->index;
    if (method || !t || (t->exception && !exception_is(t, EXC_LINKAGE))) return method;
    t->exception = 0; /* The library meets the same error, and words it. */
    return new_site_linker(site);
}

Method *invoke_resolve_call_site(Thread *t, Class *from, uint16_t pool_index, MethodLink *link) {
    Site site = site_at(t, from, pool_index);
    const KnownBootstrap *known = bootstrap_recognize(&site);
    const bool has_shape = parameter_slots(site.descriptor->text) <= UINT8_MAX;
    Method *method = known && has_shape ? link_known(&site, known, link) : new_site_linker(&site);
    free(site.classes.items);
    return method;
}

Method *invoke_link_basic(Class *from, const Method *declared, const Symbol *descriptor) {
    return new_linker(draft_linker(from, method_linker_kind(declared), declared->access & ACC_STATIC,
                                   GET(declared->name), descriptor));
}

Method *invoke_resolve_polymorphic(Thread *t, Class *from, uint16_t pool_index, const Method *declared) {
    Site site = site_at(t, from, pool_index);
    Method *method =
        method_linker_kind(declared) == METHOD_POLYMORPHIC ? NULL : invoke_link_basic(from, declared, site.descriptor);
    if (method) return method;
    Class *declaring = GET(declared->owner);
    if (GET(declaring->name) != SYMBOL("java/lang/invoke/VarHandle") || from->flags & CLASS_VM_MADE)
        return new_site_linker(&site);
    if (site_resolve_classes(&site)) {
        method = new_site_linker(&site);
        if (method) method = var_handle_stand_in(&site, declaring, method);
    } else {
        method = settle_failure(&site, &pool_entry(from, pool_index)->method);
    }
    free(site.classes.items);
    return method;
}

/* Resolves again what site_resolve_classes did. */
static bool confirm_site_classes(Thread *t, Class *host, MethodLink *link, const Method *expected) {
    const Class *made = GET(expected->owner);
    for (uint16_t i = made->this_index + 1; i < made->super_index; i++) {
        if (pool_tag(made, i) != POOL_CLASS) continue;
        const Class *linked = GET(pool_entry(made, i)->cls);
        const Class *found = site_check_class(t, host, class_load(t, GET(host->loader), GET(linked->name)));
        if (!found) {
            const Site site = site_at(t, host, expected->pool_index);
            settle_failure(&site, link);
        }
        if (found != linked) return false;
    }
    return true;
}

/* The rest of what the class has linked to. A fresh link need not meet an error that this meets. */
static bool confirm_other_links(Thread *t, const Class *host, const Class *made) {
    bool holds = true;
    for (uint16_t i = made->super_index; holds && i < made->pool_count; i++) {
        const Class *linked = pool_linked_class(made, i);
        if (!linked || linked == made || linked == class_identity(host)) continue;
        if (pool_tag(made, i) == POOL_CLASS)
            holds = !(linked->flags & CLASS_HIDDEN) &&
                    class_load(t, resolve_loader_for_vm_made(host, GET(linked->name)), GET(linked->name)) == linked;
        else if (pool_tag(made, i) != POOL_FIELD && GET(linked->loader) != loader_boot())
            holds = constraints_impose_on_call(t, host, GET(pool_entry(made, i)->method));
    }
    if (!holds && t->exception && exception_is(t, EXC_LINKAGE)) t->exception = 0;
    return holds;
}

bool invoke_confirm(Thread *t, Class *host, MethodLink *link, const Method *expected) {
    if (link->offset) return GET(*link) == expected;
    Class *made = GET(expected->owner);
    if (!confirm_site_classes(t, host, link, expected) || !confirm_other_links(t, host, made)) return false;
    const Site site = site_at(t, host, expected->pool_index);
    const KnownBootstrap *known = bootstrap_recognize(&site);
    if (known && !bootstrap_may_be_bypassed(t, known)) return false;
    adopt_companion(made, host);
    return resolve_keep(&link->offset, expected) == expected;
}
