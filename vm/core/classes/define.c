/* From class file to RAM class (JVMS 5.3.5).
 *
 * Agents may first replace the bytes. A definition then parses them into a draft, loads and checks its supertypes, and
 * lays it out, which gives a frozen class. If a snapshot has a class with the same bytes and supertypes, adopting that
 * replaces the parse and the layout. Either way the class is then thawed, and last of all recorded under its name, so
 * no other thread sees it unfinished. Loading supertypes runs Java, so no lock is held, and threads may race to define
 * one name: the record decides. */
#include "vm/core/classes/define.h"
#include "base/text.h"
#include "frozen.h"
#include "hierarchy.h"
#include "jimage.h"
#include "options.h"
#include "source.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/names.h"
#include "vm/classfile/parser.h"
#include "vm/core/classes/access.h"
#include "vm/core/classes/boot_path.h"
#include "vm/core/classes/constraints.h"
#include "vm/core/classes/describe.h"
#include "vm/core/classes/layout.h"
#include "vm/core/classes/module.h"
#include "vm/core/classes/unload.h"
#include "vm/core/frozen/adopt.h"
#include "vm/core/frozen/thaw.h"
#include "vm/core/frozen/unlink.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/roots.h"
#include "vm/core/threads/exception.h"
#include "vm/options/release.h"

typedef Class *SupertypeLoader(Thread *t, Loader *loader, const Symbol *name);

/* A class that a thread is defining, and the supertype that it is loading for it. With a parallel-capable loader the
 * thread holds the lock of the one name and wants that of the other, so a circle of these would be a deadlock. */
typedef struct Pending {
    const Thread *thread;
    const Loader *loader;
    const Symbol *name, *supertype;
    struct Pending *next;
} Pending;
static Pending *all_pending; /* Never has a circle, as the entry that would close one is refused. */
static MUTEX(RANK_CLASSES) pending_lock;

/* If loading `name` has to wait for the class of `own`: the first class on the way that the same thread is defining. */
static const Symbol *find_circle(const Pending *own, const Symbol *name) {
    if (name == own->name) return name;
    for (const Pending *other = all_pending; other; other = other->next) {
        if (other->name != name || other->loader != own->loader || loader_find(own->loader, name)) continue;
        const Symbol *first = find_circle(own, other->supertype);
        if (first) return other->thread == own->thread ? name : first;
    }
    return NULL;
}

/* A circle through several loaders shows only when a definition starts again. */
static bool is_repeated(const Pending *own) {
    for (const Pending *other = all_pending; other; other = other->next)
        if (other->thread == own->thread && other->loader == own->loader && other->name == own->name) return true;
    return false;
}

static bool begin_waiting(Thread *t, Pending *own) {
    mutex_lock(&pending_lock);
    const Symbol *circular = is_repeated(own) ? own->name : find_circle(own, own->supertype);
    own->next = all_pending;
    if (!circular) all_pending = own;
    mutex_unlock(&pending_lock);
    return !circular || throw_new(t, "java/lang/ClassCircularityError", "%s", circular->text);
}

static void end_waiting(const Pending *own) {
    mutex_lock(&pending_lock);
    Pending **link = &all_pending;
    while (*link != own) link = &(*link)->next;
    *link = own->next;
    mutex_unlock(&pending_lock);
}

static bool link_supertype(Thread *t, Loader *loader, const Class *draft, uint16_t index, SupertypeLoader *load) {
    Pending own = {t, loader, GET(draft->name), pool_symbol(draft, index), NULL};
    /* No name leads to a hidden class, so nothing can wait for it. */
    const bool may_be_awaited = !(draft->flags & CLASS_HIDDEN) || index == draft->this_index;
    if (may_be_awaited && !begin_waiting(t, &own)) return false;
    Class *supertype = load(t, loader, own.supertype);
    if (may_be_awaited) end_waiting(&own);
    ClassLink *link = &pool_entry(draft, index)->cls;
    if (!link->offset) SET(*link, supertype);
    return supertype && GET(*link) == supertype;
}

/* A stored class has its links already: false with no exception if the loader now gives another class. */
static bool supertypes_link(Thread *t, Loader *loader, Class *draft, SupertypeLoader *load) {
    if (!thread_poll(t)) return false;
    for (int i = 0; i < draft->interface_count; i++)
        if (!link_supertype(t, loader, draft, GET(draft->interfaces)[i], load)) return false;
    if (!draft->super_index) return true;
    if (!link_supertype(t, loader, draft, draft->super_index, load)) return false;
    draft->super = pool_entry(draft, draft->super_index)->cls;
    return true;
}

typedef enum { PERMITTED, IN_OTHER_MODULE, IN_OTHER_PACKAGE, NOT_LISTED } Permission;

static Permission permission_of(const Class *sealed, const Class *cls) {
    const Bytes permitted = attributes_find(sealed, sealed->attributes, SYMBOL("PermittedSubclasses"));
    if (!permitted.data) return PERMITTED;
    if (module_object_of(GET(sealed->loader), GET(sealed->package)) !=
        module_object_of(GET(cls->loader), GET(cls->package)))
        return IN_OTHER_MODULE;
    if (!(cls->access & ACC_PUBLIC) && !class_same_package(sealed, cls)) return IN_OTHER_PACKAGE;
    return class_list_names(sealed, permitted, GET(cls->name)) ? PERMITTED : NOT_LISTED;
}

static const char *module_text(const Class *cls) {
    const Symbol *name = module_name_of(GET(cls->loader), GET(cls->package));
    return name ? name->text : "unnamed module";
}

static bool refuse_subclass(Thread *t, const Class *draft, const Class *sealed, Permission permission) {
    const char *name = CLASS_JAVA_NAME(draft), *sealed_name = CLASS_JAVA_NAME(sealed);
    const char *loader = LOADER_NAME(GET(draft->loader)), *sealed_loader = LOADER_NAME(GET(sealed->loader));
    if (!vm_release->explains_sealing)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s cannot %s sealed %s %s", name,
                         !class_is_interface(sealed) ? "inherit from"
                         : class_is_interface(draft) ? "extend"
                                                     : "implement",
                         class_is_interface(sealed) ? "interface" : "class", sealed_name);
    if (permission == IN_OTHER_MODULE)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                         "Failed same module check: subclass %s is in module '%s' with loader %s, and sealed class %s "
                         "is in module '%s' with loader %s",
                         name, module_text(draft), loader, sealed_name, module_text(sealed), sealed_loader);
    if (permission == IN_OTHER_PACKAGE)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                         "Failed same package check: non-public subclass %s is in package '%s' with classloader %s, "
                         "and sealed class %s is in package '%s' with classloader %s",
                         name, GET(draft->package)->length ? GET(draft->package)->text : "unnamed", loader, sealed_name,
                         GET(sealed->package)->length ? GET(sealed->package)->text : "unnamed", sealed_loader);
    return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                     "Failed listed permitted subclass check: class %s is not a permitted subclass of %s", name,
                     sealed_name);
}

static bool refuse_access(Thread *t, const Class *draft, const Class *supertype) {
    const bool is_interface = class_is_interface(supertype);
    const char *role = is_interface ? "superinterface" : "superclass";
    char reason[2 * DESCRIPTION_SIZE];
    if (supertype->access & ACC_PUBLIC && !module_allows_access(draft, supertype, reason, sizeof reason))
        return throw_new(t, EXC_ILLEGAL_ACCESS, "%s%s check failed: %s", role, is_interface ? "" : " access", reason);
    return throw_new(t, EXC_ILLEGAL_ACCESS, "class %s cannot access its %s%s %s (%s)", CLASS_JAVA_NAME(draft),
                     !is_interface && supertype->access & ACC_ABSTRACT ? "abstract " : "", role,
                     CLASS_JAVA_NAME(supertype), CLASS_PLACES(draft, supertype));
}

static bool check_supertype(Thread *t, const Class *draft, const Class *supertype, bool as_interface) {
    if (as_interface && !class_is_interface(supertype))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE,
                         "class %s can not implement %s, because it is not an interface (%s)", CLASS_JAVA_NAME(draft),
                         CLASS_JAVA_NAME(supertype), CLASS_PLACE(supertype));
    if (!as_interface && class_is_interface(supertype))
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s has interface %s as super class", CLASS_JAVA_NAME(draft),
                         CLASS_JAVA_NAME(supertype));
    if (supertype->access & ACC_FINAL)
        return throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s cannot inherit from final class %s",
                         CLASS_JAVA_NAME(draft), CLASS_JAVA_NAME(supertype));
    const Permission permission = permission_of(supertype, draft);
    if (permission != PERMITTED) return refuse_subclass(t, draft, supertype, permission);
    return access_check_class(NULL, draft, supertype) || refuse_access(t, draft, supertype);
}

/* Gives `draft` its loader, and throws unless it may have those supertypes. Its message buffers stay out of the frames
 * that loading recurses through. */
__attribute__((noinline)) static bool supertypes_check(Thread *t, Loader *loader, Class *draft) {
    SET(draft->loader, loader);
    if (draft->super.offset && !check_supertype(t, draft, GET(draft->super), false)) return false;
    for (int i = 0; i < draft->interface_count; i++)
        if (!check_supertype(t, draft, class_interface(draft, i), true)) return false;
    return true;
}

uint32_t classes_parsed;
bool agents_have_seen_classes;

/* What a draft has taken from its keeper. A program may try a failing definition any number of times, so it all goes
 * back unless the draft becomes a class. */
typedef struct {
    Loader *keeper;
    bool is_searched; /* A built-in loader has found the class, so its texts are few enough to keep for ever. */
    ExtentVec blocks;
    SymbolHolder symbols;
} Attempt;

static Class *attempt_end(Attempt *attempt, Class *cls) {
    if (cls)
        symbol_hand_over(&attempt->symbols, &attempt->keeper->segments.symbols);
    else
        segment_take_back(&attempt->keeper->segments, &attempt->blocks);
    symbol_release(&attempt->symbols);
    free(attempt->blocks.items);
    return cls;
}

static void set_name(SymbolHolder *holder, Class *draft, const Symbol *name) {
    if (name != GET(draft->name)) SET(draft->name, symbol_keep(holder, name));
    SET(draft->package, class_package_of(holder, name));
}

static bool parse(Thread *t, const ClassDefinition *definition, ParseOptions options, Attempt *attempt, Class *draft) {
    const Loader *loader = definition->loader;
    if (!unload_make_room(t, attempt->keeper, definition->bytes.length * CLASS_EXPANSION_LIMIT)) return false;
    options.segments = &attempt->keeper->segments;
    options.blocks = &attempt->blocks;
    options.symbols = attempt->is_searched ? NULL : &attempt->symbols;
    options.contended = !vm_options.ignore_contended && (options.vm_annotations || vm_options.contended_anywhere);
    options.boot_loader = loader == loader_boot();
    options.preview = vm_options.enable_preview || options.trusted;
    options.name = definition->name;
    Error error;
    if (!classfile_parse(definition->bytes, &options, draft, &error)) return throw_error(t, &error);
    __atomic_add_fetch(&classes_parsed, 1, __ATOMIC_RELAXED);
    set_name(options.symbols, draft, definition->hidden && definition->name ? definition->name : GET(draft->name));
    SET(draft->keeper, definition->keeper);
    if (options.trusted) draft->flags |= CLASS_TRUSTED;
    if (definition->hidden) draft->flags |= CLASS_HIDDEN;
    return true;
}

static bool check_own_name(Thread *t, const Symbol *expected, const Class *draft) {
    return !expected || expected == GET(draft->name) ||
           throw_new(t, EXC_NO_CLASS_DEF, "%s (wrong name: %s)", expected->text, class_name(draft));
}

static Class *lay_out(Thread *t, Loader *loader, const Class *draft) {
    const Method *overridden;
    Class *cls = layout_class(loader, draft, &overridden);
    if (overridden)
        throw_new(t, EXC_INCOMPATIBLE_CHANGE, "class %s overrides final method %s.%s%s", CLASS_JAVA_NAME(draft),
                  CLASS_JAVA_NAME(GET(overridden->owner)), GET(overridden->name)->text,
                  GET(overridden->descriptor)->text);
    else if (!cls)
        throw_new(t, EXC_LINKAGE, "class %s has over 65534 virtual methods or supertypes", CLASS_JAVA_NAME(draft));
    return cls;
}

/* A supertype may stay frozen until its subclass thaws. */
static Class *load_for_boot(Thread *t, Loader *loader, const Symbol *name) {
    Class *cls = loader_find(loader, name);
    if (!cls) cls = class_define_for_boot(t, name);
    return cls || t->exception ? cls : class_load(t, loader, name);
}

/* What the boot loader's search gives for a name. */
typedef struct {
    ClassDefinition definition; /* Its origin is NULL if there is no such class. */
    ByteVec outside;
    char *image_url;
} BootFile;

static BootFile boot_file_find(const Symbol *name) {
    const Symbol *module = module_for_boot_class(name);
    const BootPathClass outside = boot_path_find(module, name);
    const Bytes bytes = outside.origin ? (Bytes){outside.bytes.items, outside.bytes.count}
                        : module       ? jimage_find(module->text, name->text, ".class")
                                       : (Bytes){0};
    char *url = !outside.origin && bytes.data ? memory_format(IMAGE_URL_PREFIX "%s", module->text) : NULL;
    return (BootFile){{.loader = loader_boot(),
                       .bytes = bytes,
                       .name = name,
                       .origin = url ?: outside.origin,
                       .is_found_by_boot = true},
                      outside.bytes,
                      url};
}

static void boot_file_free(const BootFile *file) {
    if (file->image_url) jimage_release(file->definition.bytes);
    free(file->image_url);
    free(file->outside.items);
}

static bool is_as_in_image(const ClassDefinition *definition) {
    return !definition->is_changed && text_starts_with(definition->origin, IMAGE_URL_PREFIX);
}

static const ClassSource *boot_source(const ClassDefinition *definition) {
    return source_new(loader_boot(), is_as_in_image(definition) ? SOURCE_IMAGE : SOURCE_BOOT_PATH, definition->origin);
}

/* A patch of java.base runs before a verifier could. */
static void trust_if_in_module(Class *draft) {
    if (!module_for_boot_class(GET(draft->name))) return;
    vm_hooks.substitute_methods(draft);
    draft->flags |= CLASS_TRUSTED;
}

/* False with no exception if there is no such class. */
static bool parse_for_boot(Thread *t, const Symbol *name, Attempt *attempt, Class *draft) {
    const BootFile file = boot_file_find(name);
    const ParseOptions options = {.trusted = file.image_url, .vm_annotations = true};
    const bool parsed =
        file.definition.origin && parse(t, &file.definition, options, attempt, draft) && check_own_name(t, name, draft);
    if (parsed) {
        SET(draft->source, boot_source(&file.definition));
        trust_if_in_module(draft);
    }
    boot_file_free(&file);
    return parsed;
}

/* The boot loader takes no lock for a name, so another thread may be quicker, or the transformer itself. */
Class *class_define_found_by_boot(Thread *t, const Symbol *name) {
    const BootFile file = boot_file_find(name);
    Class *cls = file.definition.origin ? class_define(t, &file.definition) : NULL;
    boot_file_free(&file);
    if (t->exception && exception_is(t, EXC_LINKAGE) && (cls = loader_find_live(loader_boot(), name))) t->exception = 0;
    return cls;
}

Class *class_define_for_boot(Thread *t, const Symbol *name) {
    Loader *loader = loader_boot();
    Class draft = {0};
    Attempt attempt = {.keeper = loader, .is_searched = true};
    const bool is_sound = parse_for_boot(t, name, &attempt, &draft) &&
                          supertypes_link(t, loader, &draft, load_for_boot) &&
                          (draft.flags & CLASS_TRUSTED || supertypes_check(t, loader, &draft));
    Class *cls = attempt_end(&attempt, is_sound ? lay_out(t, loader, &draft) : NULL);
    if (!cls) return NULL;
    /* The segment comes first, as another thread may thaw the class as soon as it has a name. The loser of a race
     * stays frozen for good. */
    segment_add_class(&loader->segments, cls);
    return constraints_record(t, loader, cls);
}

static bool is_reflection_loader(const Loader *loader) {
    return loader->object &&
           GET(object_class(loader->object)->name) == SYMBOL("jdk/internal/reflect/DelegatingClassLoader") &&
           GET(object_class(loader->object)->loader) == loader_boot();
}

static bool check_name(Thread *t, const ClassDefinition *definition, const Class *draft) {
    const Loader *loader = definition->loader;
    if (!check_own_name(t, definition->name, draft)) return false;
    if (text_starts_with(class_name(draft), "java/") && loader != loader_boot() &&
        loader != loader_builtin(LOADER_PLATFORM))
        return throw_new(t, "java/lang/SecurityException",
                         "Class loader (instance of): %s tried to load prohibited package name: %s",
                         LOADER_NAME(loader), CLASS_JAVA_NAME(&(Class){.name = draft->package}));
    return true;
}

static Class *throw_duplicate(Thread *t, const Loader *loader, const Class *existing) {
    throw_new(t, EXC_LINKAGE, "loader %s attempted duplicate %s definition for %s. (%s)", LOADER_NAME(loader),
              class_kind_name(existing), CLASS_JAVA_NAME(existing), CLASS_PLACE_AND_PARENT(existing));
    return NULL;
}

/* Whether the loader gives a frozen class the supertypes that it was laid out on. False may come with no exception. */
static bool supertypes_fit(Thread *t, Loader *loader, const Class *frozen) {
    Class draft = *frozen;
    return supertypes_link(t, loader, &draft, class_load) &&
           (draft.flags & CLASS_TRUSTED || supertypes_check(t, loader, &draft));
}

/* Before any other thread can use the class. */
static bool accept_transformation(Thread *t, const ClassDefinition *definition, const Class *cls) {
    if (!definition->transformation) return true;
    transformation_commit(cls, definition->transformation);
    return transformation_add_reads(t, cls);
}

/* A frozen class was never loaded as far as Java knows, so a definition of the same bytes takes it over. */
static bool take_over(Thread *t, const ClassDefinition *definition, Class *frozen) {
    return supertypes_fit(t, definition->loader, frozen) && accept_transformation(t, definition, frozen) &&
           class_thaw_found(t, frozen, definition->protection_domain);
}

static Class *define_again(Thread *t, const ClassDefinition *definition, Class *existing) {
    const bool is_same = class_is_frozen(existing) && GET(existing->loader) == definition->loader &&
                         class_has_content(existing, definition->bytes);
    if (is_same && take_over(t, definition, existing)) return existing;
    return t->exception ? NULL : throw_duplicate(t, definition->loader, existing);
}

/* Gives the frozen class that has the name and cannot be withdrawn, if there is one. */
static Class *frozen_in_the_way(Thread *t, const Loader *loader, const Symbol *name, bool is_found) {
    Class *existing = loader_find(loader, name);
    if (!existing || !class_is_frozen(existing)) return NULL;
    const bool may_go = GET(existing->loader) == loader && class_may_be_withdrawn(existing);
    return may_go && withdraw_while_running(t, existing, is_found) ? NULL : existing;
}

/* For what a built-in loader's own search has found. NULL with no exception unless a frozen class has those bytes. */
static Class *take_over_if_same(Thread *t, const ClassDefinition *definition) {
    Class *frozen = loader_find(definition->loader, definition->name);
    if (!frozen || !class_may_be_withdrawn(frozen)) return NULL;
    const bool is_same =
        definition->is_found_by_boot ? is_as_in_image(definition) : class_has_content(frozen, definition->bytes);
    return is_same && take_over(t, definition, frozen) ? frozen : NULL;
}

static bool is_jar(const char *url) { return url && (text_ends_with(url, ".jar") || strstr(url, ".jar!/")); }

/* Publishing checks this too, but a class that has been laid out cannot be taken back. */
static bool check_name_is_free(Thread *t, const ClassDefinition *definition, const Class *draft) {
    const Class *existing = definition->hidden ? NULL : loader_find_live(definition->loader, GET(draft->name));
    return !existing || throw_duplicate(t, definition->loader, existing);
}

static Class *build(Thread *t, const ClassDefinition *definition, ParseOptions options, const ContentHash *content,
                    const ClassSource *source, Attempt *attempt) {
    Loader *loader = definition->loader;
    Class draft = {0};
    if (!parse(t, definition, options, attempt, &draft) || !check_name(t, definition, &draft) ||
        !supertypes_link(t, loader, &draft, class_load) || (!options.trusted && !supertypes_check(t, loader, &draft)) ||
        !check_name_is_free(t, definition, &draft))
        return NULL;
    if (definition->is_found_by_boot) trust_if_in_module(&draft);
    if (!definition->hidden && !definition->is_changed && is_jar(definition->origin)) draft.flags |= CLASS_FROM_JAR;
    if (module_name_of(loader, GET(draft.package))) draft.flags |= CLASS_IN_NAMED_MODULE;
    SET(draft.source, source);
    draft.content = *content;
    Class *cls = lay_out(t, loader, &draft);
    if (cls && !source && cls->flags & CLASS_FROM_JAR) SET(cls->source, source_of_claim(t, cls, definition->origin));
    return cls;
}

/* NULL with no exception if no stored class fits. */
static Class *adopt(Thread *t, const ClassDefinition *definition, const ContentHash *content) {
    Class *stored = adopt_find(definition->loader, content);
    const bool fits = stored && check_name(t, definition, stored) && supertypes_fit(t, definition->loader, stored);
    return fits && adopt_claim(stored, definition) ? stored : NULL;
}

static Class *publish(Thread *t, const ClassDefinition *definition, Class *cls) {
    Loader *loader = definition->loader;
    if (definition->nest_host) {
        SET(cls->nest_host, definition->nest_host);
        loader_keep_class(class_keeper(cls), definition->nest_host);
    }
    if (!accept_transformation(t, definition, cls) ||
        !class_thaw_new(t, cls, definition->protection_domain, definition->class_data))
        return NULL;
    if (!definition->hidden) frozen_in_the_way(t, loader, GET(cls->name), definition->is_found_by_boot);
    Class *recorded = definition->hidden ? cls : constraints_record(t, loader, cls);
    if (recorded != cls) return recorded ? define_again(t, definition, recorded) : NULL;
    segment_add_class(&class_keeper(cls)->segments, cls);
    unload_track_class(cls);
    /* An adopted class has the substitutes of its training run. */
    const bool may_differ = definition->is_changed || class_is_stored(cls);
    if (may_differ && definition->is_found_by_boot && module_for_boot_class(GET(cls->name)))
        vm_hooks.agents.note_changed_class(t, cls);
    class_announce(t, cls, definition->origin ? definition->origin : "__JVM_DefineClass__");
    return cls;
}

static Class *define(Thread *t, const ClassDefinition *definition) {
    Loader *loader = definition->loader;
    const Symbol *name = definition->hidden ? NULL : definition->name;
    const bool is_found = definition->is_found_by_boot ||
                          (name && definition->origin && loader_is_builtin(loader) && source_search_is_asking(t));
    Class *existing = is_found ? take_over_if_same(t, definition) : NULL;
    if (existing || t->exception) return existing;
    if (name && (existing = frozen_in_the_way(t, loader, name, is_found))) return define_again(t, definition, existing);

    const ClassSource *source = definition->is_found_by_boot ? boot_source(definition)
                                : is_found && !definition->is_changed
                                    ? source_of_search(t, loader, name, definition->origin)
                                    : NULL;
    const bool privileged = loader == loader_boot() || loader == loader_builtin(LOADER_PLATFORM);
    const ParseOptions options = {
        .trusted = (source && source->kind == SOURCE_IMAGE) || is_reflection_loader(loader) ||
                   (loader == loader_boot() && definition->hidden),
        .vm_annotations = privileged || definition->vm_annotations,
    };
    const ContentHash content = source ? content_hash_of(definition->bytes, 0)
                                       : adopt_content_of(definition, options.trusted, options.vm_annotations);
    Attempt attempt = {.keeper = definition->keeper ? definition->keeper : loader, .is_searched = source};
    segment_note_block(&attempt.blocks, source, sizeof *source);
    Class *cls = adopt(t, definition, &content);
    if (!cls && !t->exception) cls = build(t, definition, options, &content, source, &attempt);
    return attempt_end(&attempt, cls) ? publish(t, definition, cls) : NULL;
}

static void transform(Thread *t, ClassDefinition *definition, Transformation *transformation) {
    __atomic_store_n(&agents_have_seen_classes, true, __ATOMIC_RELAXED);
    vm_hooks.agents.transform_class(t, definition, transformation);
    if (!transformation->answer.items) return;
    const Bytes given = definition->bytes, answer = transformation->bytes;
    definition->is_changed = answer.length != given.length || memcmp(answer.data, given.data, given.length) != 0;
    definition->bytes = answer;
    definition->transformation = transformation;
}

Class *class_define(Thread *t, const ClassDefinition *definition) {
    const RootScope scope = scope_open(t);
    ClassDefinition complete = *definition;
    if (definition->is_weak) complete.keeper = loader_new_keeper(definition->loader);
    Transformation transformation = {.bytes = definition->bytes};
    if (agents_want(EVENT_CLASS_FILE_LOAD_HOOK) && !definition->hidden) transform(t, &complete, &transformation);
    Class *cls = define(t, &complete);
    transformation_free(&transformation);
    if (complete.keeper) loader_enlist_keeper(complete.keeper, cls ? class_mirror(cls) : 0);
    scope_close(t, scope);
    return cls;
}

Class *class_define_vm_made(Class *host, Bytes bytes, Class *const *interfaces) {
    NO_COLLECTION();
    Loader *loader = GET(host->loader);
    const ParseOptions options = {.segments = &class_keeper(host)->segments,
                                  .symbols = class_symbols(host),
                                  .trusted = true,
                                  .vm_annotations = true};
    Class draft = {0};
    Error error;
    if (!classfile_parse(bytes, &options, &draft, &error))
        fatal("the VM spun a bad class for %s: %s", class_name(host), error.message);
    set_name(options.symbols, &draft, GET(draft.name));
    draft.flags |= CLASS_HIDDEN | CLASS_VM_MADE | CLASS_TRUSTED;
    SET(draft.nest_host, host);
    draft.keeper = host->keeper;
    SET(draft.super, loader_find(loader_boot(), SYMBOL("java/lang/Object")));
    pool_entry(&draft, draft.super_index)->cls = draft.super;
    for (int i = 0; i < draft.interface_count; i++)
        SET(pool_entry(&draft, GET(draft.interfaces)[i])->cls, interfaces[i]);
    const Method *overridden;
    Class *cls = layout_class(loader, &draft, &overridden);
    if (!cls) fatal("the class that the VM spun for %s is too large", class_name(host));
    segment_add_class(options.segments, cls);
    return cls;
}
