#include "vm/interpreter/profile.h"
#include "vm/classes/loader.h"

Profile *profile_of(Method *method) {
    MethodState *state = GET(method->state);
    if (LIKELY(state->profile.offset)) return GET(state->profile);
    const size_t cells_size = profile_cell_count(method) * sizeof(ProfileCell);
    Profile *profile = loader_allocate(method_keeper(method), sizeof *profile + cells_size);
    if (method->trained.offset) memcpy(profile->cells, GET(method->trained)->cells, cells_size);
    uint32_t first = 0;
    __atomic_compare_exchange_n(&state->profile.offset, &first, space_offset(profile), false, __ATOMIC_RELEASE,
                                __ATOMIC_ACQUIRE);
    return GET(state->profile);
}
