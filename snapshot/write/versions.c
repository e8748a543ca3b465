#include "snapshot/write/versions.h"
#include "frozen.h"
#include "questions.h"

/* One with a keeper came late in a long series, and whether a method may be deleted depends on an option. */
static bool is_worth_storing(const Class *version) {
    for (int i = 0; i < version->method_count; i++)
        if (GET(version->methods)[i].flags & METHOD_DELETED) return false;
    return !class_is_frozen(version) && !class_keeper(version)->is_keeper;
}

static void restore_methods(Class *cls, bool remembers) {
    for (int i = 0; i < cls->method_count; i++) {
        Method *method = &GET(cls->methods)[i], first = GET(cls->history)->first[i];
        if (remembers) first.flags |= method->flags & METHOD_REDEFINED;
        *method = first;
    }
    cls->history.offset = 0;
}

bool versions_put_aside(bool drops_all, Error *error) {
    for (const Loader *loader = loader_boot(); loader; loader = loader_next_any(loader)) {
        ClassSegmentIter classes = class_segment_iter(loader);
        for (Class *cls; (cls = class_segment_next_any(&classes));) {
            if (class_is_version(cls) && (drops_all || !is_worth_storing(cls)))
                class_state(cls)->status = CLASS_WITHDRAWN;
            if (!cls->history.offset) continue;
            /* Any class may have linked to those. */
            if (GET(cls->history)->added_count)
                return error_set(error, ERR_SNAPSHOT, "a redefinition has added methods to %s", CLASS_JAVA_NAME(cls));
            restore_methods(cls, !drops_all);
        }
    }
    return true;
}
