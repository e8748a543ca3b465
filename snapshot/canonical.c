#include "snapshot/canonical.h"
#include "vm/classfile/bytecode.h"
#include "vm/interpreter/profile.h"

enum { FLAT_CALLS = 200 }; /* Enough for small callees to be inlined on the main paths. */

static int by_name(const void *a, const void *b) {
    const Class *left = *(Class *const *)a, *right = *(Class *const *)b;
    return strcmp(class_name(left), class_name(right)) ?: memcmp(&left->content, &right->content, sizeof left->content) ?: (left > right) - (left < right);
}

void canonical_sort(ClassVec *classes) {
    if (classes->count) qsort(classes->items, classes->count, sizeof(Class *), by_name);
}

void canonical_flatten_profile(Method *method) {
    Profile *profile = profile_of(method);
    *profile = (Profile){.calls = FLAT_CALLS};
    memset(profile->cells, 0, profile_cell_count(method) * sizeof(ProfileCell));
    for (uint32_t bci = 0; bci < method->code_length;) {
        const Insn insn = insn_at(GET(method->code), bci);
        if (insn.op >= OP_invokevirtual && insn.op <= OP_invokedynamic)
            profile->cells[bci / 3].receiver.offset = PROFILE_ANY_RECEIVER;
        bci = insn.next_bci;
    }
}
