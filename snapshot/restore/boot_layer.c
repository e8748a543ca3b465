#include "snapshot/restore/boot_layer.h"
#include "frozen.h"
#include "process.h"
#include "questions.h"
#include "snapshot/class_path/class_path.h"
#include "snapshot/file/report.h"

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

void boot_layer_withdraw_misfits(Thread *t) {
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
