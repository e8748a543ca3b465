#include "vm/classes/withdraw.h"
#include "frozen.h"

bool withdraw_class(Class *cls) {
    ClassStatus frozen = CLASS_FROZEN;
    return __atomic_compare_exchange_n(&class_state(cls)->status, &frozen, CLASS_WITHDRAWN, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE) ||
           frozen == CLASS_WITHDRAWN;
}

static bool has_withdrawn_supertype(const Class *cls) {
    for (const Class *super = GET(cls->super); super; super = GET(super->super))
        if (class_status(super) == CLASS_WITHDRAWN) return true;
    for (int i = 0; i < cls->itable_count; i++)
        if (class_status(GET(GET(cls->itable)[i].interface)) == CLASS_WITHDRAWN) return true;
    return false;
}

void withdraw_subclasses(void) {
    ClassSegmentIter iter = class_segment_iter(loader_builtin(LOADER_APP));
    for (Class *cls; (cls = class_segment_next_any(&iter));)
        if (class_may_be_withdrawn(cls) && has_withdrawn_supertype(cls)) withdraw_class(cls);
}
