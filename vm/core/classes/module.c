/* The module graph, and the natives that fill it in. Its records last as long as their loader, which
 * keeps their objects, and shrink only while the world is stopped. So readers take no lock; writers hold the graph's.
 *
 * Every start defines some 700 packages and uses few. So a package is known by the String that Java gave and by that
 * String's hash, and gets its Symbol only when a class asks for it. */
#include "vm/core/classes/module.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "hierarchy.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/boot_path.h"
#include "vm/core/objects/results.h"
#include "vm/core/objects/roots.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/native.h"
#include "vm/core/threads/thread.h"
#include <stdio.h>

enum { STRING_HASH_FACTOR = 31, MODULE_TEXT_SIZE = 300 };

/* A list of java.lang.Module objects, which it does not keep alive. */
typedef struct ModuleEdge {
    Ref target;
    LINK(struct ModuleEdge) next;
} ModuleEdge;

typedef struct {
    LINK(ModuleEdge) first;
    bool all, all_unnamed;
} ModuleSet;

/* A named module, followed by its packages. An unnamed one reads and exports everything, and needs no record. */
typedef struct Module {
    Ref object, location, package_names;
    SymbolLink name;
    LINK(Loader) loader;
    LINK(struct Module) next; /* In its loader. */
    ModuleSet reads;
    bool is_open, is_transformed;
} Module;

typedef struct Package {
    Ref name;
    SymbolLink symbol;
    LINK(Module) module;
    ModuleSet exported_to;
} Package;

static struct {
    MUTEX(RANK_MODULES) lock;
    LINK(ModuleEdge) spare_edges;
    Module *java_base;
    Ref boot_unnamed;
} module_graph;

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

/* NULL if no named module of the loader has it. This takes slashes, and the next a String with dots. */
static Package *package_find(const Loader *loader, const Symbol *name) {
    const HashTable *packages = GET_ACQUIRE(loader->packages);
    if (!packages) return NULL;
    FOR_HASHED(link, packages, hash_of_symbol(name)) {
        if (package_symbol(space_at(link)) == name) return space_at(link);
    }
    return NULL;
}

static Package *package_find_string(const Loader *loader, Ref name) {
    LOCAL_SYMBOLS(held);
    FOR_HASHED(link, GET_ACQUIRE(loader->packages), hash_of_string(name)) {
        Package *package = space_at(link);
        if (package->name == name || package_symbol(package) == string_to_internal_name(&held, name)) return package;
    }
    return NULL;
}

static void package_add(Package *package, Module *module, Ref name) {
    ASSERT_LOCKED_LAST(&module_graph.lock);
    Loader *loader = GET(module->loader);
    root_note(package->name = name);
    package->exported_to.all = module->is_open;
    SET(package->module, module);
    loader_hash_insert(loader, &loader->packages, hash_of_string(name), package);
}

static bool module_set_lists(const ModuleSet *set, Ref module) {
    for (const ModuleEdge *edge = GET(set->first); edge; edge = GET(edge->next))
        if (edge->target == module) return true;
    return false;
}

static void module_set_add(ModuleSet *set, Ref module) {
    ASSERT_LOCKED_LAST(&module_graph.lock);
    if (module_set_lists(set, module)) return;
    ModuleEdge *edge = GET(module_graph.spare_edges);
    if (edge)
        SET(module_graph.spare_edges, GET(edge->next));
    else
        edge = space_allocate_state(sizeof *edge);
    root_note(edge->target = module);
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

/* A String; null if the module has none, or is unnamed. */
static Ref module_location_of(const Loader *loader, const Symbol *package_name) {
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
    if (!reason) return false;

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

static void visit_set(const ModuleSet *set, RefVisitor *visitor) {
    for (const ModuleEdge *edge = GET(set->first); edge; edge = GET(edge->next)) visitor->visit(visitor, edge->target);
}

void module_visit_objects(const Loader *loader, RefVisitor *visitor) {
    for (const Module *module = GET_ACQUIRE(loader->modules); module; module = GET(module->next))
        visitor->visit(visitor, module->object);
    visitor->visit(visitor, module_object_of(loader, SYMBOL("")));
}

void module_visit_untraced(RefVisitor *visitor) {
    for (const Loader *loader = loader_boot(); loader; loader = loader->next) {
        for (const Module *module = GET(loader->modules); module; module = GET(module->next)) {
            visit_set(&module->reads, visitor);
            for (int32_t i = 0; i < array_length(module->package_names); i++) {
                const Package *package = (const Package *)(module + 1) + i;
                visitor->visit(visitor, package->name);
                visit_set(&package->exported_to, visitor);
            }
        }
    }
}

void module_forget_dead(void) {
    ASSERT_WORLD_STOPPED();
    for (const Loader *loader = loader_boot(); loader; loader = loader->next)
        for (Module *module = GET(loader->modules); module; module = GET(module->next))
            prune_module(module, loader->is_dead);
}

/* The natives through which java.lang.Module and BootLoader tell the VM of modules, and ask it of boot packages. */

/* NULL for an unnamed module. */
#define MODULE_RECORD(object) FIELD(Module *, object, "java/lang/Module", "vmModule")

static Loader *loader_of_module(Ref object) { return loader_of(FIELD(Ref, object, "java/lang/Module", "loader")); }

static bool is_java_package(Ref name) {
    static const char prefix[] = "java.";
    const int32_t length = string_length(name);
    for (int32_t i = 0; prefix[i]; i++)
        if ((i < length ? string_char_at(name, i) : '.') != prefix[i]) return false;
    return true;
}

/* The boot layer precedes the classes of its packages, and a module in no layer is one that the library has made for
 * its proxies. Not searching for these keeps a start from reading every stored class. */
static bool may_come_too_late(const Module *module) {
    return FIELD(Ref, module->object, "java/lang/Module", "layer") &&
           KNOWN_STATIC(Ref, "java/lang/System", "bootLayer");
}

static bool has_class_in_package(const Loader *loader, Ref name) {
    LOCAL_SYMBOLS(held);
    const Symbol *package = string_to_internal_name(&held, name);
    ClassSegmentIter classes = class_segment_iter(loader);
    for (const Class *cls; (cls = class_segment_next(&classes));)
        if (GET(cls->package) == package) return true;
    return false;
}

/* Why a module cannot be defined. It is thrown only once the graph's lock is released. */
typedef struct {
    const char *exception;
    char *message;
} Refusal;

static Refusal check_package(const Module *module, Ref name, bool is_late) {
    const Loader *loader = GET(module->loader);
    const Symbol *module_name = GET(module->name);
    const bool prohibited =
        loader != loader_boot() && loader != loader_builtin(LOADER_PLATFORM) && is_java_package(name);
    const Package *taken = package_find_string(loader, name);
    if (!prohibited && !taken && !(is_late && has_class_in_package(loader, name))) return (Refusal){0};
    char *text = string_to_utf8(name), *message;
    if (prohibited)
        message =
            memory_format("Class loader (instance of): %s @%x tried to define prohibited package name: %s",
                          CLASS_JAVA_NAME(object_class(loader->object)), object_identity_hash(loader->object), text);
    else if (taken)
        message =
            memory_format("Package %s for module %s is already in another module, %s, defined to the class loader",
                          text, module_name->text, GET(GET(taken->module)->name)->text);
    else
        message = memory_format("Package %s for module %s is already in the unnamed module defined to the class loader",
                                text, module_name->text);
    free(text);
    return (Refusal){prohibited ? EXC_ILLEGAL_ARGUMENT : EXC_ILLEGAL_STATE, message};
}

static Refusal check_module(const Module *module) {
    const Symbol *name = GET(module->name);
    const bool is_late = may_come_too_late(module);
    Refusal refusal = {0};
    for (const Module *other = GET(GET(module->loader)->modules); other; other = GET(other->next))
        if (GET(other->name) == name)
            return (Refusal){EXC_ILLEGAL_STATE, memory_format("Module %s is already defined", name->text)};
    for (int32_t i = 0; !refusal.exception && i < array_length(module->package_names); i++)
        refusal = check_package(module, array_ref(module->package_names, i), is_late);
    return refusal;
}

static Module *add_module(const Module *draft) {
    const int32_t count = array_length(draft->package_names);
    Loader *loader = GET(draft->loader);
    Module *module = loader_allocate_state(loader, sizeof *module + (size_t)count * sizeof(Package));
    *module = *draft;
    SET(module->next, GET(loader->modules));
    SET(loader->modules, module);
    loader_keep(loader, module->object);
    loader_keep(loader, module->location);
    loader_keep(loader, module->package_names);
    for (int32_t i = 0; i < count; i++)
        package_add((Package *)(module + 1) + i, module, array_ref(draft->package_names, i));
    return MODULE_RECORD(module->object) = module;
}

/* Until now only java.base's classes could load, and their Class objects have had no module. */
static void adopt_early_classes(Module *java_base) {
    module_graph.java_base = java_base;
    ClassSegmentIter classes = class_segment_iter(loader_boot());
    for (const Class *cls; (cls = class_segment_next(&classes));)
        SET_REF_FIELD(class_mirror(cls), "java/lang/Class", "module", java_base->object);
}

NATIVE(define_module, "java/lang/Module.defineModule0") {
    Module draft = {.object = args[0].ref, .is_open = args[1].i, .location = args[3].ref, .package_names = args[4].ref};
    Loader *loader = loader_of_module(draft.object);
    const Symbol *name =
        string_to_symbol(segment_symbols(&loader->segments), FIELD(Ref, draft.object, "java/lang/Module", "name"));
    if (!name) return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Module name is too long");
    const bool is_base = name == SYMBOL("java.base");
    if (is_base && loader != loader_boot())
        return throw_new(t, EXC_ILLEGAL_ARGUMENT, "Class loader must be the boot class loader");
    SET(draft.name, name);
    SET(draft.loader, loader);

    mutex_lock(&module_graph.lock);
    const Refusal refusal = check_module(&draft);
    Module *module = refusal.exception ? NULL : add_module(&draft);
    mutex_unlock(&module_graph.lock);

    if (!module) throw_new(t, refusal.exception, "%s", refusal.message);
    free(refusal.message);
    if (module && is_base) adopt_early_classes(module);
    return module;
}

static void add_to_set(ModuleSet *set, Ref module) {
    /* The set is pruned when a loader is unloaded, so an unnamed module's loader needs a record. */
    if (!MODULE_RECORD(module)) loader_of_module(module);
    mutex_lock(&module_graph.lock);
    module_set_add(set, module);
    mutex_unlock(&module_graph.lock);
}

Ref module_note_transformed(const Loader *loader, const Symbol *package_name) {
    const Package *package = package_find(loader, package_name);
    Module *module = package ? GET(package->module) : NULL;
    if (!module || !loader_builtin(LOADER_APP)->object) return 0;
    const Ref app_unnamed = FIELD(Ref, loader_builtin(LOADER_APP)->object, "java/lang/ClassLoader", "unnamedModule");
    mutex_lock(&module_graph.lock);
    const bool is_first = !module->is_transformed;
    module->is_transformed = true;
    module_set_add(&module->reads, module_graph.boot_unnamed);
    module_set_add(&module->reads, app_unnamed);
    mutex_unlock(&module_graph.lock);
    return is_first ? module->object : 0;
}

NATIVE(add_reads, "java/lang/Module.addReads0") {
    Module *from = MODULE_RECORD(args[0].ref);
    if (from && args[1].ref) add_to_set(&from->reads, args[1].ref);
    if (from && !args[1].ref) from->reads.all_unnamed = true;
    return true;
}

typedef enum { TO_ONE_MODULE, TO_ALL, TO_ALL_UNNAMED } Audience;

/* `args` has the module, the package's name and, for TO_ONE_MODULE, that module. */
static bool export_package(Thread *t, const Value *args, Audience audience) {
    const Module *from = MODULE_RECORD(args[0].ref);
    if (!from || from->is_open) return true;
    Package *package = package_find_string(GET(from->loader), args[1].ref);
    if (!package || GET(package->module) != from) {
        char *name = string_to_utf8(args[1].ref);
        throw_new(t, EXC_ILLEGAL_ARGUMENT, "Package %s not found in from_module %s", name, GET(from->name)->text);
        free(name);
        return false;
    }
    if (audience == TO_ONE_MODULE) add_to_set(&package->exported_to, args[2].ref);
    if (audience == TO_ALL) package->exported_to.all = true;
    if (audience == TO_ALL_UNNAMED) package->exported_to.all_unnamed = true;
    return true;
}

NATIVE(add_exports, "java/lang/Module.addExports0") { return export_package(t, args, TO_ONE_MODULE); }
NATIVE(add_exports_to_all, "java/lang/Module.addExportsToAll0") { return export_package(t, args, TO_ALL); }
NATIVE(add_exports_to_unnamed, "java/lang/Module.addExportsToAllUnnamed0") {
    return export_package(t, args, TO_ALL_UNNAMED);
}

NATIVE(set_boot_unnamed_module, "jdk/internal/loader/BootLoader.setBootLoaderUnnamedModule0") {
    module_graph.boot_unnamed = args[0].ref;
    loader_keep(loader_boot(), args[0].ref);
    return true;
}

static Ref module_location(const Class *cls) { return module_location_of(loader_boot(), GET(cls->package)); }

/* The library can make a Package only for a boot class that was found somewhere, which a proxy, say, was not. */
static bool has_location(const Class *cls) { return module_location(cls) || boot_path_of_package(GET(cls->package)); }

NATIVE(system_package_names, "jdk/internal/loader/BootLoader.getSystemPackageNames") {
    VEC(const Symbol *) names = {0};
    ClassSegmentIter classes = class_segment_iter(loader_boot());
    for (const Class *cls; (cls = class_segment_next(&classes));) {
        const Symbol *package = GET(cls->package);
        size_t i = 0;
        while (i < names.count && names.items[i] != package) i++;
        if (i == names.count && package->length && has_location(cls)) VEC_PUSH(&names, package);
    }
    result->ref = string_array_new(t, (int32_t)names.count);
    for (size_t i = 0; i < names.count && !t->exception; i++)
        array_store_ref(result->ref, (int32_t)i, string_new(t, names.items[i]->text));
    free(names.items);
    return !t->exception;
}

/* The location of the package's module; or, on the appended boot class path, the jar or directory of one class. */
NATIVE(system_package_location, "jdk/internal/loader/BootLoader.getSystemPackageLocation") {
    LOCAL_SYMBOLS(held);
    const Symbol *name = string_to_symbol(&held, args[0].ref);
    if (!name || (!package_find(loader_boot(), name) && !boot_path_of_package(name))) return true;
    ClassSegmentIter classes = class_segment_iter(loader_boot());
    for (const Class *cls; (cls = class_segment_next(&classes));) {
        if (GET(cls->package) != name || !has_location(cls)) continue;
        result->ref = module_location(cls) ?: string_new(t, boot_path_of_package(name));
        break;
    }
    return !t->exception;
}
