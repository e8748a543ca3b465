/* The classes that linking a site resolves (JVMS 5.4.3.5, 5.4.3.6), whether or not its code will need them. */
#include "vm/jdk/invoke/site.h"
#include "hierarchy.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/load.h"
#include "vm/core/classes/resolve.h"

Class *site_check_class(Thread *t, const Class *host, Class *cls) {
    return cls && access_check_package(t, host, GET(host->loader), cls) && access_check_class(t, host, cls) ? cls
                                                                                                            : NULL;
}

Class *site_resolve_type(Thread *t, const Class *host, const char *type) {
    return site_check_class(t, host, class_load_descriptor(t, GET(host->loader), type));
}

static bool add_class(Site *site, Class *cls) {
    if (cls && cls != class_identity(site->host) && !class_is_primitive(cls)) VEC_PUSH(&site->classes, cls);
    return cls;
}

/* Of a field or a method. */
static bool add_descriptor(Site *site, const Symbol *descriptor) {
    for (const char *type = descriptor->text; *type; type = descriptor_skip(type)) {
        while (*type == '(' || *type == ')') type++;
        if (!add_class(site, site_resolve_type(site->t, site->host, type))) return false;
    }
    return true;
}

/* The class that names it has been resolved. */
static bool member_exists(const Class *host, uint16_t index) {
    const Class *named = GET(pool_entry(host, pool_entry(host, index)->first)->cls);
    const Symbol *name = pool_member_name(host, index), *descriptor = pool_member_descriptor(host, index);
    if (pool_tag(host, index) == POOL_FIELD) return class_find_field(named, name, descriptor);
    return class_find_method(named, name, descriptor);
}

static bool add_argument(Site *site, uint16_t index) {
    Class *host = site->host;
    switch (pool_tag(host, index)) {
    case POOL_CLASS: return add_class(site, resolve_class(site->t, host, index));
    case POOL_METHOD_TYPE: return add_descriptor(site, pool_symbol(host, index));
    case POOL_METHOD_HANDLE: {
        const uint16_t member = pool_entry(host, index)->second;
        return add_argument(site, pool_entry(host, member)->first) && member_exists(host, member) &&
               add_descriptor(site, pool_member_descriptor(host, member));
    }
    default: return true;
    }
}

bool site_load_classes(Site *site) {
    bool resolved = add_descriptor(site, site->descriptor);
    for (int i = 0; resolved && i < site->bootstrap.argument_count; i++)
        resolved = add_argument(site, bootstrap_argument(site->bootstrap, i));
    return resolved;
}
