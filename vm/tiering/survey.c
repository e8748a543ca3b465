#include "vm/tiering/survey.h"
#include "profile.h"
#include "vm/code/code_map.h"
#include "vm/tiering/jit.h"
#include <sys/param.h>

/* A survey costs milliseconds, which a run that is about to end would not win back, unless one method has a good
 * share of all its samples. */
enum { HOT_SAMPLES = 6, EARLY_HOT_SAMPLES = 24, EARLY_SAMPLES = 1000, DOMINANT_SHARE = 3 /* One in so many. */ };
enum { SURVEY_LEVELS = 9, SURVEYED_CALLS = 255, LARGEST_SURVEYED_CALLEE = 400, LARGEST_TAKEN_METHOD = 8000 };

/* What training saw would drown this run's few calls, and hide its receivers. */
static void forget_training(Method *method, Profile *profile) {
    if (method_body(method)->trained.offset && !profile->jit.reprofiled_calls && profile->calls < jit_thresholds.calls)
        memset(profile->cells, 0, profile_cell_count(method_body(method)) * sizeof(ProfileCell));
}

void survey_begin(Method *method) { profile_of(method_body(method))->jit.reprofiled_levels = SURVEY_LEVELS; }

void survey_end(Method *method) {
    profile_of(method_body(method))->jit.reprofiled_levels = 0;
    entrance_reinstate(entrance_of(method, NOT_OSR));
}

static uint32_t samples_needed(void) {
    static uint32_t taken;
    if (taken >= EARLY_SAMPLES || ++taken >= EARLY_SAMPLES) return HOT_SAMPLES;
    return MAX(MIN(taken / DOMINANT_SHARE, (uint32_t)EARLY_HOT_SAMPLES), (uint32_t)HOT_SAMPLES);
}

void survey_sample(uint32_t offset) {
    const CodeRange *range = code_map_find(offset);
    if (!range || code_tables(range)->is_osr || !jit_works_in_background()) return;
    Method *method = code_method(range);
    Entrance *start = entrance_of(method, NOT_OSR);
    if (start->is_hot || start->is_queued || start->is_refused || ++start->samples < samples_needed()) return;
    if (!entrance_set_aside(start, range->code)) return;
    start->is_hot = true;
    start->versions = 0;
    Profile *profile = profile_of(method_body(method));
    forget_training(method, profile);
    profile->jit.calls_due = profile->calls + jit_thresholds.calls;
    profile->jit.reprofiled_calls = SURVEYED_CALLS;
    survey_begin(method);
}

bool survey_takes_loop(uint32_t offset, const Site *site) {
    const CodeTables *tables = site->tables;
    Method *root = GET(tables->scopes[0].method), *looping = GET(tables->scopes[site->scope].method);
    /* A loop that might not get code of its own is better off where it is. */
    if (tables->is_hot || tables->is_osr || site->depth || method_body(root)->code_length > LARGEST_TAKEN_METHOD)
        return false;
    const Entrance *start = entrance_if_any(root, NOT_OSR);
    if (!start || !start->is_hot || root->entry == code_map_find(offset)->code) return false;
    forget_training(looping, profile_of(method_body(looping)));
    return true;
}

bool survey_includes(const Profile *caller, Method *callee) {
    if (callee->kind != METHOD_BYTECODE || callee->flags & METHOD_HAS_INTRINSIC ||
        method_body(callee)->code_length > LARGEST_SURVEYED_CALLEE)
        return false;
    Profile *profile = profile_of(method_body(callee));
    if (profile->jit.reprofiled_calls >= SURVEYED_CALLS) return false;
    forget_training(callee, profile);
    profile->jit.reprofiled_levels =
        ++profile->jit.reprofiled_calls >= SURVEYED_CALLS ? 0 : caller->jit.reprofiled_levels - 1;
    return true;
}
