/* Every search for a program's resource starts in the built-in loaders, which try its name in each of some 70 modules.
 * Nearly always no module of the run-time image even has the name's folder, and one test tells that. */
#include "vm/jdk/substitutions/module_resources.h"
#include "base/text.h"
#include "jimage.h"
#include "vm/core/objects/text.h"
#include "vm/core/threads/call.h"
#include "vm/jdk/replacement.h"
#include "vm/jdk/substitutions/name_filter.h"

#define BUILTIN_LOADER "jdk/internal/loader/BuiltinClassLoader"
#define MAP "java/util/concurrent/ConcurrentHashMap"
#define REFERENCE "jdk/internal/module/ModuleReferenceImpl"

enum { SEARCHES_BEFORE_FILTER = 3 * 32 }; /* A lookup asks three loaders. These take about as long as making it. */

static bool is_off;

void module_resources_turn_off(void) { __atomic_store_n(&is_off, true, __ATOMIC_RELAXED); }

static bool is_due(void) {
    static uint32_t searches;
    return __atomic_load_n(&searches, __ATOMIC_RELAXED) >= SEARCHES_BEFORE_FILTER ||
           __atomic_add_fetch(&searches, 1, __ATOMIC_RELAXED) >= SEARCHES_BEFORE_FILTER;
}

/* A patched module has another reader, as has one of the module path. */
static bool is_read_from_image(Ref reference) {
    if (!reference || !class_is_boot_class(object_class(reference), SYMBOL(REFERENCE))) return false;
    const Ref supplier = FIELD(Ref, reference, REFERENCE, "readerSupplier");
    return supplier && text_starts_with(class_name(object_class(supplier)), "jdk/internal/module/SystemModuleFinders$");
}

/* A bin that is a tree, or is being moved, starts with a node that has no value. */
static bool are_all_read_from_image(Ref modules) {
    const Ref table = FIELD(Ref, modules, MAP, "table");
    for (int32_t i = 0; table && i < array_length(table); i++)
        for (Ref node = array_ref(table, i); node; node = FIELD(Ref, node, MAP "$Node", "next"))
            if (!is_read_from_image(FIELD(Ref, node, MAP "$Node", "val"))) return false;
    return true;
}

/* A loader only ever gains modules, so the verdict holds for as long as their count does. */
static bool has_only_image_modules(Ref loader) {
    const Ref modules = FIELD(Ref, loader, BUILTIN_LOADER, "nameToModule");
    if (!class_is_boot_class(object_class(modules), SYMBOL(MAP)) || FIELD(Ref, modules, MAP, "counterCells"))
        return false;
    const int64_t count = __atomic_load_n(&FIELD(int64_t, modules, MAP, "baseCount"), __ATOMIC_ACQUIRE);
    int64_t *checked = &FIELD(int64_t, loader, BUILTIN_LOADER, "vmImageModules");
    if (count != *checked && !are_all_read_from_image(modules)) return false;
    *checked = count;
    return true;
}

/* (this, String) */
bool module_resources_search(Thread *t, const Value *args, Value *result) {
    const Ref loader = args[0].ref, name = args[1].ref;
    if (__atomic_load_n(&is_off, __ATOMIC_RELAXED) || !is_due() || !name_filter_may_answer(name) ||
        jimage_may_have_folder_of(string_text(name).bytes) || !has_only_image_modules(loader))
        return replacement_hand_over(t, args, result);
    return call_direct(t, KNOWN_METHOD(t, "java/util/Collections", "emptyList", "()Ljava/util/List;"), NULL, result);
}
