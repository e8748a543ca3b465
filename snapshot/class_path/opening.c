#include "snapshot/class_path/opening.h"
#include "base/text.h"
#include "frozen.h"
#include "library_path.h"
#include "process.h"
#include "questions.h"
#include "snapshot/class_path/folders.h"
#include "snapshot/class_path/manifest.h"
#include "snapshot/class_path/pinned_jar.h"
#include "snapshot/file/report.h"
#include <unistd.h>

/* What this run has made of an entry of the plan. */
typedef struct {
    PinnedJar pin;
    const char *path;     /* Where it was opened or found missing. */
    const char *url_path; /* As library_url_path has it, once the library has the entry. */
    Ref *url, *jar_file, *manifest;
} Opened;

typedef enum { VM_OPENS, LIBRARY_OPENS, PLAN_ABANDONED } Phase;

/* The monitor of library_path guards what changes. */
static struct {
    const ClassPathEntry *plan;
    Opened *opened;
    size_t count, module_count;
    Phase phase;
    size_t confirmed;    /* The entries below this are as planned. Read without the monitor. */
    size_t opened_by_vm; /* Those below this are the VM's, and the library has been through those below `replayed`. */
    size_t replayed;
    size_t next_element;                   /* Of library_path_element. */
    size_t next_compared, next_in_library; /* In the plan, and of library_path_entry. */
} run;

static bool is_confirmed(size_t index) { return index < __atomic_load_n(&run.confirmed, __ATOMIC_ACQUIRE); }
static void confirm(size_t index) {
    if (!is_confirmed(index)) __atomic_store_n(&run.confirmed, index + 1, __ATOMIC_RELEASE);
}

/* The file that the library would open for a URL, for the caller to free. NULL if that is not sure. */
static char *file_of_url(Ref url) {
    char *encoded = url ? library_url_path(url) : NULL, *path = encoded ? manifest_decode_url(encoded) : NULL;
    free(encoded);
    if (path && class_path_is_native(path)) return path;
    free(path);
    return NULL;
}

/* The library has made the URL of each element of the class path, and the plan leaves out those that repeat one. */
static bool take_element(size_t index) {
    const ClassPathEntry *entry = &run.plan[index];
    for (;; run.next_element++) {
        const Ref url = library_path_element(run.next_element);
        char *path = file_of_url(url);
        if (!path) return false;
        const bool is_same = !strcmp(path, entry->path);
        bool is_repeated = false;
        for (size_t i = run.module_count; !is_same && !is_repeated && i < index; i++)
            is_repeated = run.plan[i].kind != ENTRY_MISSING && !strcmp(run.plan[i].path, path);
        if (is_same || (!is_repeated && !*entry->path && !text_ends_with(path, "/"))) {
            run.next_element++;
            run.opened[index].path = path;
            run.opened[index].url = library_keep(url);
            return true;
        }
        free(path);
        if (!is_repeated) return false;
    }
}

/* `is_open` is false if the entry must be left to the library. */
static bool open_in_vm(Thread *t, size_t index, bool *is_open) {
    const ClassPathEntry *entry = &run.plan[index];
    Opened *opened = &run.opened[index];
    *is_open = entry->is_plain;
    if (*is_open && entry->jar && !library_prepare_for_jar(t, entry->jar->survey.has_versions, is_open)) return false;
    if (entry->link) opened->path = entry->path;
    *is_open = *is_open && (entry->link || take_element(index)) &&
               (entry->kind == ENTRY_JAR ? pinned_jar_open(&opened->pin, entry)
                                         : entry->kind == ENTRY_DIRECTORY || access(opened->path, F_OK));
    return true;
}

static bool advance_in_vm(Thread *t, size_t target) {
    while (run.phase == VM_OPENS && !is_confirmed(target)) {
        bool is_open;
        if (!open_in_vm(t, run.confirmed, &is_open)) return false;
        if (is_open)
            confirm(run.opened_by_vm++);
        else
            run.phase = LIBRARY_OPENS;
    }
    return true;
}

/* Any folder will do, as its classes are checked one by one. The library finds nothing under a URL with dots for names.
 */
static bool match_folder(Opened *opened, const LibraryEntry *theirs, const char *url_path) {
    if (!theirs->folder || !url_path || strstr(url_path, "/./") || strstr(url_path, "/../")) return false;
    char *path = library_folder_path(theirs->folder);
    const bool is_usable = class_path_is_native(path);
    if (is_usable) opened->path = memory_format("%s/", path);
    free(path);
    return is_usable;
}

static bool match_jar(size_t index, const LibraryEntry *theirs) {
    const PlannedJar *jar = run.plan[index].jar;
    PinnedJar *pin = &run.opened[index].pin;
    if (!theirs->jar_file) return false;
    if (is_confirmed(index)) return pin->is_borrowed && pin->descriptor == library_jar_descriptor(theirs->jar_file);
    return (!jar->survey.has_versions || library_jar_follows_options(theirs->jar_file)) &&
           pinned_jar_borrow(pin, jar, theirs->jar_file);
}

static bool match(size_t index, const LibraryEntry *theirs) {
    Opened *opened = &run.opened[index];
    char *url_path = library_url_path(theirs->url);
    const bool is_same = run.plan[index].jar   ? match_jar(index, theirs)
                         : is_confirmed(index) ? theirs->folder
                                               : match_folder(opened, theirs, url_path);
    if (!is_same) {
        free(url_path);
        return false;
    }
    if (!is_confirmed(index)) opened->url = library_keep(theirs->url);
    if (theirs->jar_file && !opened->jar_file)
        __atomic_store_n(&opened->jar_file, library_keep(theirs->jar_file), __ATOMIC_RELEASE);
    __atomic_store_n(&opened->url_path, url_path, __ATOMIC_RELEASE);
    confirm(index);
    return true;
}

/* The library may pass over a jar that it knows from its own index by another name. */
static bool may_be_absent(size_t index) {
    const ClassPathEntry *entry = &run.plan[index];
    for (size_t i = run.module_count; entry->jar && entry->jar->survey.index.items && i < index; i++)
        if (run.plan[i].jar == entry->jar) return true;
    return entry->kind == ENTRY_MISSING;
}

static void compare_with_library(void) {
    for (LibraryEntry theirs; run.phase != PLAN_ABANDONED && run.next_compared < run.count &&
                              library_path_entry(run.next_in_library, &theirs);) {
        const size_t index = run.next_compared++;
        if (run.plan[index].kind != ENTRY_MISSING && match(index, &theirs))
            run.next_in_library++;
        else if (!may_be_absent(index))
            run.phase = PLAN_ABANDONED;
        if (run.confirmed > run.opened_by_vm && run.phase == VM_OPENS) run.phase = LIBRARY_OPENS;
    }
}

static bool catch_up(Thread *t, size_t target) {
    library_path_lock(t);
    const bool advanced = advance_in_vm(t, target);
    if (run.phase == LIBRARY_OPENS) compare_with_library();
    library_path_unlock(t);
    return advanced;
}

/* Gets as far as the entry `target` on the way to `cls`. False if that fails, maybe with an exception pending. */
static bool reach(Thread *t, size_t target, const Class *cls) {
    if (is_confirmed(target)) return true;
    if (!catch_up(t, target)) return false;
    return is_confirmed(target) || (library_path_search(t, cls) && catch_up(t, target) && is_confirmed(target));
}

/* An entry that the library has passed over gives no class. */
static bool is_intact(size_t index) { return pinned_jar_is_intact(&run.opened[index].pin, run.plan[index].jar); }

static bool class_path_gives(Thread *t, const Class *cls, size_t own) {
    for (size_t i = run.module_count; i <= own; i++) {
        if (run.plan[i].kind != ENTRY_DIRECTORY) continue;
        if (!reach(t, i, cls)) return false;
        if (i == own) return folder_gives(run.opened[i].path, cls);
        if (folder_has(run.opened[i].path, cls)) return false;
    }
    return reach(t, own, cls) && is_intact(own);
}

static bool open_module(size_t index) {
    return class_path_is_native(run.plan[index].path) && pinned_jar_open(&run.opened[index].pin, &run.plan[index]);
}

static bool is_accessible(const Class *cls, const Class *super) {
    return source_always_exports(GET(super->source), super, GET(cls->source)) || access_allows_class(cls, super);
}

static bool supertypes_are_accessible(const Class *cls) {
    for (int i = 0; i < cls->interface_count; i++)
        if (!is_accessible(cls, class_interface(cls, i))) return false;
    return is_accessible(cls, GET(cls->super));
}

static bool is_lost(size_t index) {
    const PinState state = __atomic_load_n(&run.opened[index].pin.state, __ATOMIC_ACQUIRE);
    if (state == PIN_OVERWRITTEN) return true;
    return index < run.module_count
               ? state != PIN_INTACT
               : __atomic_load_n(&run.phase, __ATOMIC_ACQUIRE) == PLAN_ABANDONED && !is_confirmed(index);
}

/* Withdrawing walks all classes, so those that share the cause go at once. */
static void withdraw_with_fellows(Class *cls, size_t own) {
    withdraw_class(cls);
    ClassSegmentIter iter = class_segment_iter(loader_builtin(LOADER_APP));
    for (Class *other; is_lost(own) && (other = class_segment_next_any(&iter));) {
        if (!class_may_be_withdrawn(other) || !source_is_entry(GET(other->source)) || !class_is_stored(other)) continue;
        const size_t index = (size_t)class_path_index_of(other);
        if (index == own || (index >= run.module_count && is_lost(index))) withdraw_class(other);
    }
    withdraw_dependents(NULL);
}

static void examine(Thread *t, Class *cls) {
    if (!class_is_stored(cls)) return;
    const size_t own = (size_t)class_path_index_of(cls);
    const bool is_given = own < run.module_count ? open_module(own) && is_intact(own) : class_path_gives(t, cls, own);
    if (thread_has_exception(t) || (is_given && supertypes_are_accessible(cls))) return;
    report("not using %s: %s", CLASS_JAVA_NAME(cls),
           is_given ? "a supertype is not accessible" : "the loader's search has changed since the start");
    withdraw_with_fellows(cls, own);
}

static int find_confirmed(const char *url) {
    static const char scheme[] = "file:";
    for (size_t i = run.module_count; text_starts_with(url, scheme) && is_confirmed(i); i++) {
        const char *url_path = __atomic_load_n(&run.opened[i].url_path, __ATOMIC_ACQUIRE);
        if (url_path && !strcmp(url_path, url + strlen(scheme))) return (int)i;
    }
    return -1;
}

static int locate(Thread *t, SourceKind kind, const char *url) {
    int index = kind == SOURCE_MODULE_JAR ? class_path_find_module(url) : find_confirmed(url);
    if (index < 0 && kind == SOURCE_CLASS_PATH) {
        library_path_lock(t);
        compare_with_library();
        library_path_unlock(t);
        index = find_confirmed(url);
    }
    if (index < 0 || run.plan[index].kind == ENTRY_DIRECTORY) return index;
    return run.opened[index].pin.is_borrowed && is_intact((size_t)index) ? index : -1;
}

/* Racing threads make equal objects, and either may be kept. */
static Ref url_of(Thread *t, size_t index) {
    Opened *opened = &run.opened[index];
    if (!__atomic_load_n(&opened->url, __ATOMIC_ACQUIRE)) {
        const Ref base = url_of(t, (size_t)run.plan[index].parent);
        const Ref url = base ? library_resolve_url(t, base, run.plan[index].link) : 0;
        if (!url) return 0;
        __atomic_store_n(&opened->url, library_keep(url), __ATOMIC_RELEASE);
    }
    return *opened->url;
}

/* The VM and the library share what either has read, as the file may be overwritten before the other would. */
static bool manifest_of(Thread *t, size_t index, Ref *manifest) {
    const PlannedJar *jar = run.plan[index].jar;
    Opened *opened = &run.opened[index];
    const Ref *known = __atomic_load_n(&opened->manifest, __ATOMIC_ACQUIRE);
    const Ref *jar_file = __atomic_load_n(&opened->jar_file, __ATOMIC_ACQUIRE);
    *manifest = known ? *known : 0;
    if (known || !jar) return true;
    if (jar_file && (!jar->is_plain || library_has_read_manifest(*jar_file)))
        return library_manifest_of(t, *jar_file, manifest);
    if (!library_parse_manifest(t, (Bytes){jar->survey.manifest.items, jar->survey.manifest.count}, manifest))
        return false;
    __atomic_store_n(&opened->manifest, library_keep(*manifest), __ATOMIC_RELEASE);
    return !jar_file || library_give_manifest(t, *jar_file, *manifest);
}

static bool describe_origin(Thread *t, const Class *cls, Ref *url, Ref *manifest) {
    const size_t index = (size_t)class_path_index_of(cls);
    ASSERT(is_confirmed(index), "%s thaws from an entry that is not confirmed", class_name(cls));
    return (*url = url_of(t, index)) && (!manifest || manifest_of(t, index, manifest));
}

/* The entry that the VM has opened in the library's place, or -1. */
static int next_replayed(Ref url) {
    char *path = file_of_url(url);
    size_t index = run.replayed;
    while (index < run.opened_by_vm && (!path || strcmp(run.opened[index].path, path) != 0)) index++;
    free(path);
    if (index == run.opened_by_vm) return -1;
    run.replayed = index + 1;
    return (int)index;
}

static Ref open_on_class_path(Thread *t, const JarRequest *request, Ref url) {
    const int index = next_replayed(url);
    if (index < 0) {
        if (run.phase == VM_OPENS) run.phase = LIBRARY_OPENS;
        return library_open_jar(t, request, NULL);
    }
    Opened *opened = &run.opened[index];
    if (run.plan[index].kind == ENTRY_MISSING) return library_miss_jar(t, opened->path);
    const Ref jar_file = pinned_jar_hand_over(t, &opened->pin, run.plan[index].jar, request);
    if (!jar_file) return 0;
    __atomic_store_n(&opened->jar_file, library_keep(jar_file), __ATOMIC_RELEASE);
    const Ref *manifest = __atomic_load_n(&opened->manifest, __ATOMIC_ACQUIRE);
    return !manifest || library_give_manifest(t, jar_file, *manifest) ? jar_file : 0;
}

static Ref open_on_module_path(Thread *t, const JarRequest *request, const char *path) {
    size_t index = 0;
    while (index < run.module_count && strcmp(run.plan[index].path, path) != 0) index++;
    return index < run.module_count && open_module(index)
               ? pinned_jar_hand_over(t, &run.opened[index].pin, run.plan[index].jar, request)
               : library_open_jar(t, request, NULL);
}

void opening_follow_plan(void) {
    static const SourceFollower follower = {examine, describe_origin, locate};
    const ClassPath *plan = class_path_plan();
    if (plan->count == run.count) return;
    free(run.opened);
    run.plan = plan->items;
    run.count = plan->count;
    run.opened = memory_allocate(run.count * sizeof *run.opened);
    while (run.module_count < run.count && run.plan[run.module_count].kind == ENTRY_MODULE) run.module_count++;
    run.confirmed = run.opened_by_vm = run.replayed = run.next_compared = run.module_count;
    source_follower = &follower;
    library_jar_opener = (JarOpener){open_on_class_path, run.module_count ? open_on_module_path : NULL};
}

EntryIdentity opening_identity_of(size_t index) {
    const PlannedJar *jar = run.plan[index].jar;
    if (!jar) return (EntryIdentity){.kind = run.plan[index].kind};
    const Bytes manifest = {jar->survey.manifest.items, jar->survey.manifest.count};
    return (EntryIdentity){jar->digest, run.plan[index].kind,
                           jar->is_plain || (run.opened[index].jar_file && manifest_is_plain(manifest))};
}
