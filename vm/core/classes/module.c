#include "base/memory.h"
#include "base/utf8.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/module_graph.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/thread.h"
#include <stdio.h>

enum { STRING_HASH_FACTOR = 31, MODULE_TEXT_SIZE = 300 };

ModuleGraph module_graph;

/* Both give what String.hashCode does for the name with dots. */
static uint32_t hash_of_string(Ref string) {
    uint32_t hash = FIELD(uint32_t, string, "java/lang/String", "hash");
    if (hash) return hash;
    for (int32_t i = 0, length = string_length(string); i < length; i++)
        hash = hash * STRING_HASH_FACTOR + string_char_at(string, i);
    return hash;
}

static uint32_t hash_of_symbol(const Symbol *name) {
    uint32_t hash = 0;
    for (const char *at = name->text; *at;)
        hash = hash * STRING_HASH_FACTOR + (uint32_t)dot_for_slash(utf8_next_unit(&at));
    return hash;
}

static const Symbol *package_symbol(Package *package) {
    if (GET(package->symbol)) return GET(package->symbol);
    SymbolHolder *holder = segment_symbols(&GET(GET(package->module)->loader)->segments);
    SET(package->symbol, string_to_internal_name(holder, package->name));
    return GET(package->symbol);
}

Package *package_find(const Loader *loader, const Symbol *name) {
    const HashTable *packages = GET_ACQUIRE(loader->packages);
    if (!packages) return NULL;
    FOR_HASHED(link, packages, hash_of_symbol(name)) {
        if (package_symbol(space_at(link)) == name) return space_at(link);
    }
    return NULL;
}

Package *package_find_string(const Loader *loader, Ref name) {
    LOCAL_SYMBOLS(held);
    FOR_HASHED(link, GET_ACQUIRE(loader->packages), hash_of_string(name)) {
        Package *package = space_at(link);
        if (package->name == name || package_symbol(package) == string_to_internal_name(&held, name)) return package;
    }
    return NULL;
}

void package_add(Package *package, Module *module, Ref name) {
    ASSERT_LOCKED_LAST(&module_graph.lock);
    Loader *loader = GET(module->loader);
    package->name = name;
    package->exported_to.all = module->is_open;
    SET(package->module, module);
    loader_hash_insert(loader, &loader->packages, hash_of_string(name), package);
}

static bool module_set_lists(const ModuleSet *set, Ref module) {
    for (const ModuleEdge *edge = GET(set->first); edge; edge = GET(edge->next))
        if (edge->target == module) return true;
    return false;
}

void module_set_add(ModuleSet *set, Ref module) {
    ASSERT_LOCKED_LAST(&module_graph.lock);
    if (module_set_lists(set, module)) return;
    ModuleEdge *edge = GET(module_graph.spare_edges);
    if (edge)
        SET(module_graph.spare_edges, GET(edge->next));
    else
        edge = space_allocate_state(sizeof *edge);
    edge->target = module;
    SET(edge->next, GET(set->first));
    SET(set->first, edge);
}

/* Where a class stands among the modules. */
typedef struct {
    const Package *package; /* NULL in an unnamed module, as is `named`. */
    const Module *named;
    Ref object;
} Membership;

static Membership membership(const Loader *loader, const Symbol *package_name) {
    const Package *package = package_find(loader, package_name);
    if (package) return (Membership){package, GET(package->module), GET(package->module)->object};
    if (loader == loader_boot()) return (Membership){.object = module_graph.java_base ? module_graph.boot_unnamed : 0};
    return (Membership){.object =
                            loader->object ? FIELD(Ref, loader->object, "java/lang/ClassLoader", "unnamedModule") : 0};
}

Ref module_object_of(const Loader *loader, const Symbol *package) { return membership(loader, package).object; }

const Symbol *module_name_of(const Loader *loader, const Symbol *package_name) {
    const Package *package = package_find(loader, package_name);
    return package ? GET(GET(package->module)->name) : NULL;
}

Ref module_location_of(const Loader *loader, const Symbol *package_name) {
    const Package *package = package_find(loader, package_name);
    return package ? GET(package->module)->location : 0;
}

char *module_url_of(const Loader *loader, const Symbol *package) {
    const Ref location = module_location_of(loader, package);
    return location ? string_to_utf8(location) : NULL;
}

const Symbol *module_for_boot_class(const Symbol *class_name) {
    LOCAL_SYMBOLS(held);
    return module_graph.java_base ? module_name_of(loader_boot(), class_package_of(&held, class_name))
                                  : SYMBOL("java.base");
}

bool module_java_base_is_defined(void) { return module_graph.java_base; }

static bool module_set_has(const ModuleSet *set, Membership member) {
    return set->all || (set->all_unnamed && !member.named) || module_set_lists(set, member.object);
}

static const char *module_text(Membership member, char text[static MODULE_TEXT_SIZE]) {
    if (member.named)
        snprintf(text, MODULE_TEXT_SIZE, "module %s", GET(member.named->name)->text);
    else
        snprintf(text, MODULE_TEXT_SIZE, "unnamed module @0x%x", object_identity_hash(member.object));
    return text;
}
#define MODULE_TEXT(member) module_text(member, (char[MODULE_TEXT_SIZE]){0})

bool module_allows_access(const Class *from, const Class *target, char *reason, size_t reason_size) {
    if (!module_graph.java_base) return true;
    const Membership user = membership(GET(from->loader), GET(from->package));
    const Membership used = membership(GET(target->loader), GET(target->package));
    if (user.named == used.named) return true;
    const bool reads = !user.named || used.named == module_graph.java_base || module_set_has(&user.named->reads, used);
    if (reads && (!used.named || module_set_has(&used.package->exported_to, user))) return true;

    const char *user_text = MODULE_TEXT(user), *used_text = MODULE_TEXT(used);
    const char *package = CLASS_JAVA_NAME(&(Class){.name = target->package});
    char *cause = reads ? memory_format("%s does not export %s to %s", used_text, package, user_text)
                        : memory_format("%s does not read %s", user_text, used_text);
    snprintf(reason, reason_size, "class %s (in %s) cannot access class %s (in %s) because %s", CLASS_JAVA_NAME(from),
             user_text, CLASS_JAVA_NAME(target), used_text, cause);
    free(cause);
    return false;
}

static void prune(ModuleSet *set, bool keeps_none) {
    for (uint32_t *link = &set->first.offset; *link;) {
        ModuleEdge *edge = space_at(*link);
        if (!keeps_none && gc_is_live(edge->target)) {
            link = &edge->next.offset;
            continue;
        }
        *link = edge->next.offset;
        SET(edge->next, GET(module_graph.spare_edges));
        SET(module_graph.spare_edges, edge);
    }
}

/* The snapshot writer may still ask about a dead module, when its strings are gone. */
static void prune_module(Module *module, bool is_dead) {
    prune(&module->reads, is_dead);
    for (int32_t i = 0; i < array_length(module->package_names); i++) {
        Package *package = (Package *)(module + 1) + i;
        prune(&package->exported_to, is_dead);
        if (is_dead && loader_keeps_dead()) package_symbol(package);
    }
    if (is_dead) module->object = 0;
}

void module_forget_dead(void) {
    ASSERT_WORLD_STOPPED();
    for (const Loader *loader = loader_boot(); loader; loader = loader->next)
        for (Module *module = GET(loader->modules); module; module = GET(module->next))
            prune_module(module, loader->is_dead);
}
