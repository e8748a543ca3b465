#include "snapshot/restore/stale.h"
#include "frozen.h"
#include "process.h"
#include "questions.h"
#include "snapshot/class_path/class_path.h"
#include "snapshot/class_path/folders.h"
#include "snapshot/class_path/module_path.h"
#include "snapshot/class_path/opening.h"
#include "snapshot/file/proof.h"
#include "snapshot/file/report.h"
#include <strings.h>

/* Checking stored classes against the modules of this run. Only the library can tell which modules a module path gives,
 * so this comes after the boot layer is made. */

static bool is_in_no_module(const Symbol *package) {
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++)
        if (module_name_of(loader_builtin(which), package)) return false;
    return true;
}

bool boot_layer_may_patch(const Class *cls) {
    const Symbol *module = module_name_of(GET(cls->loader), GET(cls->package));
    return module && boot_path_patch_may_change(module, GET(cls->loader) == loader_boot());
}

static bool package_fits(const Class *cls) {
    const ClassSource *source = GET(cls->source);
    if (source->kind == SOURCE_CLASS_PATH) return is_in_no_module(GET(cls->package));
    char *url = boot_layer_may_patch(cls) ? NULL : module_url_of(GET(cls->loader), GET(cls->package));
    if (!url) return false;
    const bool fits = source->kind == SOURCE_IMAGE ? !strcmp(url, GET(source->url)->text)
                                                   : class_path_find_module(url) == class_path_index_of(cls);
    free(url);
    return fits;
}

/* The classes of a package share their source. */
static bool fits(const Class *cls, const ClassSource **known_to_fit) {
    if (GET(cls->source) != *known_to_fit && !package_fits(cls)) return false;
    *known_to_fit = GET(cls->source);
    return true;
}

/* Withdraws each class that the boot layer might not give: its module is absent, another file or may be patched, or a
 * module has taken its package. */
static void boot_layer_withdraw_misfits(Thread *t) {
    bool any = false, any_of_jdk = false;
    const ClassSource *known_to_fit = NULL;
    const bool base_fits = !boot_path_patch_may_change(SYMBOL("java.base"), true);
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) {
        ClassSegmentIter iter = class_segment_iter(loader_builtin(which));
        for (Class *cls; (cls = class_segment_next_any(&iter));) {
            if (!class_may_be_withdrawn(cls) || cls->flags & CLASS_CORE) continue;
            if (GET(GET(cls->source)->url) == SYMBOL("jrt:/java.base") ? base_fits : fits(cls, &known_to_fit)) continue;
            report("not using %s: the modules have changed", CLASS_JAVA_NAME(cls));
            any |= withdraw_class(cls);
            any_of_jdk |= GET(cls->source)->kind == SOURCE_IMAGE;
        }
    }
    if (any) withdraw_dependents(NULL);
    if (!any_of_jdk) return;
    world_stop(t);
    unlink_withdrawn();
    world_resume(t);
}

typedef struct {
    ClassPath path;
    const EntryIdentity *stored;
    uint32_t stored_count;
    int *today;       /* For each stored entry, its index in `path`, or -1. */
    int *in_training; /* And the other way round, but -1 for a rebuilt jar. */
    int examined;     /* The index in `path` of the entry at hand. */
    JarIndex *jar;    /* That entry, if it is a rebuilt jar and can be read. */
    Error *error;
    bool is_stale, is_jdk_stale;
} Check;

static bool is_same(const Check *check, size_t stored_index, size_t index) {
    if (index >= check->path.count) return false;
    const ClassPathEntry *entry = &check->path.items[index];
    const EntryIdentity *stored = &check->stored[stored_index];
    return entry->kind == stored->kind && (entry->jar ? entry->jar->digest : 0) == stored->digest;
}

static void plan_up_to(Check *check, size_t limit) {
    class_path_extend(limit);
    check->path = *class_path_plan();
}

/* What comes after the training run's entries cannot matter while they are all still in front. */
static void scan(Check *check) {
    class_path_expect(check->stored, check->stored_count);
    plan_up_to(check, check->stored_count);
    for (uint32_t i = 0; i < check->stored_count; i++)
        if (!is_same(check, i, i)) plan_up_to(check, SIZE_MAX);
}

static int *unmatched(size_t count) { return memset(memory_allocate(count * sizeof(int)), -1, count * sizeof(int)); }

static void pair(Check *check, uint32_t stored_index, size_t index) {
    if (check->today[stored_index] >= 0 || !is_same(check, stored_index, index) || check->in_training[index] >= 0)
        return;
    check->today[stored_index] = (int)index;
    check->in_training[index] = (int)stored_index;
    if (check->path.items[index].jar) proof_add(PROOF_OF_ENTRIES + stored_index, check->path.items[index].jar->stamp);
}

/* Directories have no identity, so they pair up in order, and their classes are then checked one by one. */
static void match_entries(Check *check) {
    check->today = unmatched(check->stored_count);
    check->in_training = unmatched(check->path.count);
    for (uint32_t i = 0; i < check->stored_count; i++) pair(check, i, i);
    for (uint32_t i = 0; i < check->stored_count; i++)
        for (size_t index = 0; check->today[i] < 0 && index < check->path.count; index++) pair(check, i, index);
}

static StaleObserver *observer;

void stale_observe(StaleObserver *new_observer) { observer = new_observer; }

static void withdraw(Check *check, Class *cls, const char *file, Staleness how) {
    static const char *const verbs[] = {[STALE_CHANGED] = "is not the file that gave",
                                        [STALE_LOST] = "has lost the entry that gave",
                                        [STALE_SHADOWED] = "now shadows"};
    withdraw_class(cls);
    if (observer) observer(cls, file, how);
    if (!check->is_stale)
        error_set(check->error, ERR_SNAPSHOT, "%s %s %s", file ?: "the class path", verbs[how], class_name(cls));
    check->is_stale = true;
    check->is_jdk_stale |= GET(cls->source)->kind == SOURCE_IMAGE;
}

static bool is_from_entry(const Class *cls) { return class_may_be_withdrawn(cls) && source_is_entry(GET(cls->source)); }
static int index_today(const Check *check, const Class *cls) { return check->today[GET(cls->source)->path_index]; }

static void for_each_class(Check *check, void (*examine)(Check *check, Class *cls)) {
    ClassSegmentIter iter = class_segment_iter(loader_builtin(LOADER_APP));
    for (Class *cls; (cls = class_segment_next_any(&iter));)
        if (is_from_entry(cls)) examine(check, cls);
}

static void examine_if_gone(Check *check, Class *cls) {
    const uint32_t index = GET(cls->source)->path_index;
    if (check->today[index] >= 0) return;
    if (index < check->path.count && check->in_training[index] < 0)
        withdraw(check, cls, check->path.items[index].path, STALE_CHANGED);
    else
        withdraw(check, cls, NULL, STALE_LOST);
}

static void examine_in_directory(Check *check, Class *cls) {
    if (index_today(check, cls) < check->examined) return;
    const char *folder = check->path.items[check->examined].path;
    const bool is_own = index_today(check, cls) == check->examined;
    if (is_own ? folder_gives(folder, cls) : !folder_has(folder, cls)) return;
    char *file = folder_file_of(folder, cls);
    withdraw(check, cls, file, is_own ? STALE_CHANGED : STALE_SHADOWED);
    free(file);
}

/* An entry for any release counts, whether or not the jar is multi-release. So does a folder of that name. */
static Class *class_of_file(const Loader *loader, Bytes entry) {
    static const char versions[] = "META-INF/versions/", suffix[] = ".class";
    if (entry.length && entry.data[entry.length - 1] == '/') entry.length--;
    const char *start = (const char *)entry.data, *end = start + entry.length - strlen(suffix);
    if (entry.length <= strlen(suffix) || memcmp(end, suffix, strlen(suffix)) != 0) return NULL;
    if (end - start > (ptrdiff_t)strlen(versions) && !strncasecmp(start, versions, strlen(versions))) {
        const char *slash = memchr(start + strlen(versions), '/', (size_t)(end - start) - strlen(versions));
        if (slash) start = slash + 1;
    }
    const Symbol *name = symbol_find(NULL, start, (size_t)(end - start));
    return name ? loader_find(loader, name) : NULL;
}

static void examine_jar_entry(const char *jar, Bytes entry, void *context) {
    Check *check = context;
    Class *cls = class_of_file(loader_builtin(LOADER_APP), entry);
    if (cls && is_from_entry(cls) && index_today(check, cls) > check->examined)
        withdraw(check, cls, jar, STALE_SHADOWED);
}

/* No class of a patch is stored by name, so any that it has is new. */
static void examine_patch_entry(const char *file, Bytes entry, void *context) {
    for (BuiltinLoader which = 0; which < BUILTIN_LOADER_COUNT; which++) {
        Class *cls = class_of_file(loader_builtin(which), entry);
        if (cls && class_may_be_withdrawn(cls)) withdraw(context, cls, file, STALE_SHADOWED);
    }
}

/* Rebuilt jars. A build gives a jar other bytes, if only other times, though most of its classes stay the same. So a
 * stored jar that is gone pairs up with the new one that has most of its names, and is then checked class by class. */

static RebuiltJars rebuilt;

RebuiltJars stale_rebuilt_jars(void) { return rebuilt; }

static void count_name(__attribute__((unused)) const char *jar, Bytes entry, void *counts) {
    const Class *cls = class_of_file(loader_builtin(LOADER_APP), entry);
    if (cls && is_from_entry(cls)) ((uint32_t *)counts)[GET(cls->source)->path_index]++;
}

typedef struct {
    int index;
    uint32_t name_count;
} Successor;

/* Two stored jars must not become one, as they could be two modules. */
static void offer_as_successor(const Check *check, int index, Successor *successors) {
    const ClassPathEntry *entry = &check->path.items[index];
    uint32_t *counts = memory_allocate(check->stored_count * sizeof *counts), best = 0, most = 0;
    Error ignored;
    jar_visit_names(entry->path, count_name, counts, &ignored);
    for (uint32_t i = 0; i < check->stored_count; i++)
        if (check->today[i] < 0 && check->stored[i].kind == entry->kind && counts[i] > most) most = counts[best = i];
    if (most > successors[best].name_count) successors[best] = (Successor){index, most};
    free(counts);
}

/* Only the library checks signatures, so a signed jar gives no class by name. */
static void match_rebuilt_jars(Check *check) {
    Successor *successors = memory_allocate(check->stored_count * sizeof *successors);
    for (int index = 0; index < (int)check->path.count; index++) {
        const PlannedJar *jar = check->path.items[index].jar;
        if (jar && !jar->survey.is_signed && check->in_training[index] < 0)
            offer_as_successor(check, index, successors);
    }
    for (uint32_t i = 0; i < check->stored_count; i++)
        if (successors[i].name_count) check->today[i] = successors[i].index;
    free(successors);
}

static bool is_rebuilt(const Check *check, int index) {
    for (uint32_t i = 0; check->in_training[index] < 0 && i < check->stored_count; i++)
        if (check->today[i] == index) return true;
    return false;
}

/* An entry for some release, or a folder of the class's name, may be found in place of the one that was compared. */
static void examine_variant(const char *jar, Bytes entry, void *context) {
    Check *check = context;
    Class *cls = class_of_file(loader_builtin(LOADER_APP), entry);
    if (cls && is_from_entry(cls) && index_today(check, cls) == check->examined &&
        entry.length != GET(cls->name)->length + strlen(".class"))
        withdraw(check, cls, jar, STALE_CHANGED);
}

static bool jar_gives(const JarIndex *jar, const Class *cls) {
    char *name = folder_file_of("", cls);
    ByteVec bytes = {0};
    const bool is_equal =
        jar_index_read(jar, name, &bytes) && class_has_content(cls, (Bytes){bytes.items, bytes.count});
    free(bytes.items);
    free(name);
    return is_equal;
}

static void examine_in_rebuilt_jar(Check *check, Class *cls) {
    if (index_today(check, cls) != check->examined) return;
    if (check->jar && jar_gives(check->jar, cls))
        rebuilt.class_count++;
    else
        withdraw(check, cls, check->path.items[check->examined].path, STALE_CHANGED);
}

static bool is_as_planned(const ClassPathEntry *entry) {
    struct stat status;
    return !stat(entry->path, &status) && file_stamp_of(&status).hash == entry->jar->stamp.hash;
}

/* What was compared must be the file that opening.h will confirm. If it has changed meanwhile, no class stays. */
static void examine_rebuilt_jar(Check *check, const ClassPathEntry *entry) {
    Error ignored;
    const bool is_listed = jar_visit_names(entry->path, examine_variant, check, &ignored);
    check->jar = is_listed ? jar_index_open(entry->path, ".class") : NULL;
    for_each_class(check, examine_in_rebuilt_jar);
    if (check->jar) jar_index_close(check->jar);
    check->jar = NULL;
    if (!is_as_planned(entry)) for_each_class(check, examine_in_rebuilt_jar);
    rebuilt.path = entry->path;
    rebuilt.digest += entry->jar->digest;
}

/* A jar that came before another in training too has none of the classes that the other gave. */
static bool may_shadow(const Check *check, int index) {
    const int was = check->in_training[index];
    for (int i = 0; i < (was < 0 ? (int)check->stored_count : was); i++)
        if (check->today[i] > index) return true;
    return false;
}

static bool is_any_gone(const Check *check, bool jars_only) {
    for (uint32_t i = 0; i < check->stored_count; i++)
        if (check->today[i] < 0 && (!jars_only || check->stored[i].digest)) return true;
    return false;
}

static void examine_entries(Check *check) {
    if (is_any_gone(check, true)) match_rebuilt_jars(check);
    if (is_any_gone(check, false)) for_each_class(check, examine_if_gone);
    for (check->examined = 0; check->examined < (int)check->path.count; check->examined++) {
        const ClassPathEntry *entry = &check->path.items[check->examined];
        Error ignored; /* It was a whole jar a moment ago. */
        if (entry->kind == ENTRY_DIRECTORY)
            for_each_class(check, examine_in_directory);
        else if (entry->jar && may_shadow(check, check->examined))
            jar_visit_names(entry->path, examine_jar_entry, check, &ignored);
        if (is_rebuilt(check, check->examined)) examine_rebuilt_jar(check, entry);
    }
}

static void examine_class_path(Check *check) {
    scan(check);
    match_entries(check);
    examine_entries(check);
    class_path_set_places(check->today);
    opening_follow_plan();
    free(check->in_training);
}

bool stale_withdraw(const SnapshotRoots *roots, Error *error) {
    Check check = {.stored = GET(roots->class_path), .stored_count = roots->class_path_count, .error = error};
    if (check.stored_count) examine_class_path(&check);
    module_path_visit_patches(examine_patch_entry, &check);
    if (check.is_stale) withdraw_dependents(NULL);
    if (check.is_jdk_stale) unlink_withdrawn();
    if (module_path_is_given()) boot_set_layer_hook(boot_layer_withdraw_misfits);
    return !check.is_stale && (!rebuilt.path || error_set(error, ERR_SNAPSHOT, "%s has been rebuilt", rebuilt.path));
}
