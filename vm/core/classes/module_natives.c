/* The natives through which java.lang.Module and BootLoader tell the VM of modules, and ask it of boot packages. */
#include "options.h"
#include "source.h"
#include "vm/classfile/names.h"
#include "vm/core/classes/module_graph.h"
#include "vm/core/objects/allocate.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/native.h"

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
static bool has_location(const Class *cls) {
    return module_location(cls) || (GET(cls->source) && GET(cls->source)->kind == SOURCE_BOOT_PATH);
}

NATIVE(system_package_names, "jdk/internal/loader/BootLoader.getSystemPackageNames") {
    VEC(const Symbol *) names = {0};
    ClassSegmentIter classes = class_segment_iter(loader_boot());
    for (const Class *cls; (cls = class_segment_next(&classes));) {
        const Symbol *package = GET(cls->package);
        size_t i = 0;
        while (i < names.count && names.items[i] != package) i++;
        if (i == names.count && package->length && has_location(cls)) VEC_PUSH(&names, package);
    }
    result->ref = array_new(t, KNOWN_CLASS(t, "[Ljava/lang/String;"), (int32_t)names.count);
    for (size_t i = 0; i < names.count && !t->exception; i++)
        array_store_ref(result->ref, (int32_t)i, string_new(t, names.items[i]->text));
    free(names.items);
    return !t->exception;
}

/* The location of the package's module; or, on the appended boot class path, the jar or directory of one class. */
NATIVE(system_package_location, "jdk/internal/loader/BootLoader.getSystemPackageLocation") {
    LOCAL_SYMBOLS(held);
    const Symbol *name = string_to_symbol(&held, args[0].ref);
    if (!name || (!package_find(loader_boot(), name) && !options_property("jdk.boot.class.path.append"))) return true;
    ClassSegmentIter classes = class_segment_iter(loader_boot());
    for (const Class *cls; (cls = class_segment_next(&classes));) {
        if (GET(cls->package) != name || !has_location(cls)) continue;
        result->ref = module_location(cls) ?: string_new(t, GET(GET(cls->source)->url)->text);
        break;
    }
    return !t->exception;
}
