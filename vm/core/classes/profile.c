#include "profile.h"
#include "loader.h"

Profile *profile_of(const MethodBody *body) {
    MethodState *state = GET(body->state);
    if (LIKELY(state->profile.offset)) return GET(state->profile);
    const size_t cells_size = profile_cell_count(body) * sizeof(ProfileCell);
    Profile *profile = loader_allocate(body_keeper(body), sizeof *profile + cells_size);
    if (body->trained.offset) memcpy(profile->cells, GET(body->trained)->cells, cells_size);
    uint32_t first = 0;
    __atomic_compare_exchange_n(&state->profile.offset, &first, space_offset(profile), false, __ATOMIC_RELEASE,
                                __ATOMIC_ACQUIRE);
    return GET(state->profile);
}

void profile_keep_receivers(const Class *cls, bool (*keeps)(const Class *from, const Class *receiver)) {
    for (int i = 0; i < cls->method_count; i++) {
        const MethodBody *body = GET(class_own_methods(cls)[i].body);
        Profile *profile = body ? GET(GET(body->state)->profile) : NULL;
        for (uint32_t bci = 0; profile && bci < body->code_length;) {
            const Insn insn = insn_at(body->code, bci);
            ProfileCell *cell = &profile->cells[bci / 3];
            if (profile_has_receiver(&insn, cell) && !keeps(cls, GET(cell->receiver)))
                cell->receiver.offset = PROFILE_ANY_RECEIVER;
            bci = insn.next_bci;
        }
    }
}
