/* The call sites that are linked in C, each to a static method of a class made for it.
 *
 * A spin function gives NULL for a site that is invalid or unusual, so that the library links it and words any error.
 * It also gives NULL when a class is missing: with a thread, an exception is then pending. */
#pragma once
#include "vm/classfile/attributes.h"
#include "vm/jdk/invoke/assembler.h"

typedef struct {
    Thread *t;      /* May be NULL. */
    Class *host;    /* May be a version. */
    uint16_t index; /* Of the InvokeDynamic constant, or of a signature-polymorphic method. */
    const Symbol *name, *descriptor;
    BootstrapMethod bootstrap;
    ClassVec classes; /* From site_resolve_classes, for its caller to free. */
} Site;

/* Such sites are linked alike in every run, so the default snapshot can hold them. */
static inline bool site_is_in_boot_image(const Site *site) {
    return site->host->flags & CLASS_TRUSTED && GET(site->host->loader) == loader_boot();
}

/* Loads each class that the site's descriptor and static arguments name, in their order, and checks access to it.
 * Stops with no exception at a handle whose member is missing, as that error comes first. */
bool site_load_classes(Site *site);
/* Nothing that the JDK's boot classes name can be missing, and only an agent sees it being loaded. */
static inline bool site_resolve_classes(Site *site) { return site_is_in_boot_image(site) || site_load_classes(site); }
/* The same for one field descriptor, or 'V'. */
Class *site_resolve_type(Thread *t, const Class *host, const char *type);
/* Only the checks. Gives `cls`, which may be NULL, or NULL if they fail. */
Class *site_check_class(Thread *t, const Class *host, Class *cls);

/* Also for a Dynamic constant. */
static inline Site site_at(Thread *t, Class *host, uint16_t index) {
    Site site = {.t = t,
                 .host = host,
                 .index = index,
                 .name = pool_member_name(host, index),
                 .descriptor = pool_member_descriptor(host, index)};
    if (pool_tag(host, index) != POOL_METHOD)
        site.bootstrap = attributes_bootstrap_method(host, pool_entry(host, index)->first);
    return site;
}

/* For a MethodHandle constant. Names are enough for the library's methods, as no other loader may define their classes.
 */
static inline bool handle_names_static(const Class *host, uint16_t index, const char *owner, const char *name) {
    const PoolEntry *handle = pool_entry(host, index);
    return handle->first == REF_INVOKE_STATIC && strcmp(name, pool_member_name(host, handle->second)->text) == 0 &&
           strcmp(owner, pool_symbol(host, pool_entry(host, handle->second)->first)->text) == 0;
}

/* The pool index of a static argument, or 0 if there is none with this tag at `position`. */
static inline uint16_t site_argument(const Site *site, int position, PoolTag tag) {
    if (position >= site->bootstrap.argument_count) return 0;
    const uint16_t index = bootstrap_argument(site->bootstrap, position);
    return pool_tag(site->host, index) == tag ? index : 0;
}

/* The text of a String or MethodType argument, or NULL. */
static inline const Symbol *site_text_argument(const Site *site, int position, PoolTag tag) {
    const uint16_t index = site_argument(site, position, tag);
    return index ? pool_symbol(site->host, index) : NULL;
}

/* Whether the table of substitutions lets the VM do the work of this method of the library. If not, an exception may be
 * pending. `t` may be NULL. */
static inline bool library_may_be_bypassed(Thread *t, const char *class_name, const char *name,
                                           const char *descriptor) {
    const Method *method = boot_method_find(t, class_name, name, descriptor);
    return method && method->flags & METHOD_SUBSTITUTED;
}

Method *lambda_spin(const Site *site);
Method *lambda_spin_with_flags(const Site *site);
Method *concat_spin(const Site *site);
Method *concat_spin_with_recipe(const Site *site);
Method *record_spin(const Site *site);
Method *switch_spin_on_types(const Site *site);
Method *switch_spin_on_enum(const Site *site);
