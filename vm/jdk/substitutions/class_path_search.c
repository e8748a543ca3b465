/* The library asks each entry of a class path in turn. This asks only those that may have the name, among the entries
 * that are open and of a kind that it knows. At any other it leaves the whole search to the bytecode, which is harmless
 * as a miss in such an entry changes nothing. */
#include "vm/jdk/substitutions/class_path_search.h"
#include "hierarchy.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/monitor.h"
#include "vm/jdk/class_path_fields.h"
#include "vm/jdk/replacement.h"
#include "vm/jdk/substitutions/name_filter.h"

#define DEQUE "java/util/ArrayDeque"

/* A subclass of JarFile comes from a URL's cache, where the program can close it. JDK 17 follows a jar's INDEX.LIST to
 * other jars. */
static bool filter_jar(Thread *t, Ref loader) {
    enum { WORDS_PER_ENTRY = 3 };
    const Ref jar = FIELD(Ref, loader, JAR_LOADER, "jar");
    if (!jar || !class_is_boot_class(object_class(jar), SYMBOL(JAR_FILE)) ||
        object_optional_field(loader, SYMBOL("index"), SYMBOL("Ljdk/internal/util/jar/JarIndex;")))
        return true;
    const bool has_versions =
        !__atomic_load_n(&FIELD(bool, jar, JAR_FILE, "hasCheckedSpecialAttributes"), __ATOMIC_ACQUIRE) ||
        FIELD(bool, jar, JAR_FILE, "isMultiRelease");
    const Ref source = jar_file_source(jar);
    const Ref entries = source ? FIELD(Ref, source, ZIP_SOURCE, "entries") : 0;
    if (!entries || array_length(entries) != WORDS_PER_ENTRY * FIELD(int32_t, source, ZIP_SOURCE, "total")) return true;
    return name_filter_attach(t, loader, entries, WORDS_PER_ENTRY, has_versions);
}

static bool has_unopened_entries(Thread *t, Ref path) {
    const Ref urls = root_local(t, FIELD(Ref, path, CLASS_PATH, "unopenedUrls"));
    monitor_enter(t, urls);
    const bool has_any = FIELD(int32_t, urls, DEQUE, "head") != FIELD(int32_t, urls, DEQUE, "tail");
    monitor_exit(t, urls);
    return has_any;
}

/* The first open entry from `*next` on that may have the name, rooted; or null, and whether that ends the search. */
static Ref next_candidate(Thread *t, Ref path, FilterKey key, int32_t *next, bool *is_last) {
    monitor_enter(t, path);
    const Ref list = class_path_loaders(path), loaders = list_elements(list);
    const int32_t count = FIELD(bool, path, CLASS_PATH, "closed") ? 0 : list_size(list);
    while (*next < count && name_filter_excludes(array_ref(loaders, *next), key)) ++*next;
    const Ref candidate = *next < count ? root_local(t, array_ref(loaders, (*next)++)) : 0;
    *is_last = !candidate && !has_unopened_entries(t, path);
    monitor_exit(t, path);
    return candidate;
}

static bool is_known(Ref loader) {
    return name_filter_exists(loader) || is_jar_loader(loader) || is_file_loader(loader);
}

/* With few entries there is little to save. A virtual thread must be able to yield in an entry's code. */
static bool is_worth_filtering(const Thread *t, Ref path) {
    enum { FEWEST_ENTRIES = 4 };
    return list_size(class_path_loaders(path)) >= FEWEST_ENTRIES && !t->continuation &&
           !KNOWN_STATIC(bool, CLASS_PATH, "DEBUG");
}

/* An entry has a method of the same name and type. The replacement of a nested jar's would only filter again. */
static bool ask_entry(Thread *t, Ref loader, const Value *args, Value *result) {
    const Method *own = ((const NativeFrame *)t->top_frame)->method;
    const Class *base = KNOWN_CLASS(t, URL_LOADER);
    Method *method = class_declared_method(base, GET(own->name), GET(own->descriptor));
    const Value entry_args[] = {{.ref = loader}, args[1], args[own->arg_count - 1]};
    return object_class(loader) == base ? call_direct(t, replacement_original(method), entry_args, result)
                                        : call_virtual(t, method, entry_args, result);
}

/* (this, String), and before JDK 24 whether to ask the security manager. */
bool class_path_search(Thread *t, const Value *args, Value *result) {
    const Ref path = args[0].ref;
    FilterKey key;
    if (!is_worth_filtering(t, path) || !name_filter_key(args[1].ref, &key))
        return replacement_hand_over(t, args, result);
    for (int32_t next = 0; !result->ref;) {
        bool is_last;
        const Ref loader = next_candidate(t, path, key, &next, &is_last);
        if (is_last) return true;
        if (!loader || !is_known(loader)) return replacement_hand_over(t, args, result);
        if (!ask_entry(t, loader, args, result)) return false;
        /* A search that has memory enough for the bytecode must not fail for want of a filter. */
        if (is_jar_loader(loader) && name_filter_is_due(loader) && !filter_jar(t, loader)) exception_take(t);
    }
    return true;
}
