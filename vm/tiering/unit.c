/* Compiled callers go straight to their callee's code, with no test and no load. To lead them elsewhere, the first
 * instruction of that code, its head, is rewritten: into a jump to the next version, or into a call of the runtime. */
#include "vm/tiering/unit.h"
#include "base/lock.h"
#include "loader.h"
#include "vm/code/machine.h"
#include "vm/core/threads/thread.h"

/* Held while a list of units grows or the code of a method changes. */
static MUTEX(RANK_TIERS) lock;

Unit *unit_first(const Method *method) {
    if (!method->body.offset) return NULL; /* A native has stored code if an agent gave it a body in training. */
    const Profile *profile = GET(GET(method_body(method)->state)->profile);
    return profile ? GET(profile->jit.units) : NULL;
}

static Unit *find(const Method *method, uint32_t osr_bci) {
    Unit *unit = unit_first(method);
    while (unit && unit->osr_bci != osr_bci) unit = GET(unit->next);
    return unit;
}

bool unit_is_current(const Unit *unit) { return find(GET(unit->method), unit->osr_bci) == unit; }

Unit *unit_of(Method *method, uint32_t osr_bci) {
    Unit *unit = find(method, osr_bci);
    if (unit) return unit;
    Profile *profile = profile_of(method_body(method));
    mutex_lock(&lock);
    if (!(unit = find(method, osr_bci))) {
        const bool is_stored = osr_bci == NOT_OSR && method->entry != ENTRY_RUNTIME;
        ASSERT(!is_stored || method->entry >= SPACE_STORED_CODE, "a method has JIT code but no unit");
        unit = loader_allocate(method_keeper(method), sizeof *unit);
        *unit = (Unit){.next.offset = profile->jit.units.offset,
                       .method.offset = space_offset(method),
                       .osr_bci = osr_bci,
                       .state = is_stored ? UNIT_STORED : UNIT_INTERPRETED};
        __atomic_store_n(&profile->jit.units.offset, space_offset(unit), __ATOMIC_RELEASE);
    }
    mutex_unlock(&lock);
    return unit;
}

Unit *unit_with_code(const CodeRange *code) {
    Method *method = code_method(code);
    if (method->entry == code->code) return unit_of(method, NOT_OSR);
    Unit *unit = unit_first(method);
    while (unit && unit->entry != code->code) unit = GET(unit->next);
    return unit;
}

static uint64_t head_of(uint32_t entry) { return *(const uint64_t *)space_at(entry); }

/* If the system refuses, callers keep to the old code, which is correct too. */
static void redirect(Unit *start, uint32_t from, uint32_t to) {
    ASSERT_LOCKED_LAST(&lock);
    if (from >= SPACE_STORED_CODE) start->stored_entry = from;
    code_map_rewrite_head(from, target_head_jumping(head_of(from), from, to));
}

void unit_publish(Unit *unit, uint32_t entry) {
    if (unit_is_loop(unit)) return __atomic_store_n(&unit->entry, entry, __ATOMIC_RELEASE);
    Method *method = GET(unit->method);
    mutex_lock(&lock);
    const uint32_t old = unit->entry ? unit->entry : method->entry;
    __atomic_store_n(&method->entry, entry, __ATOMIC_RELEASE);
    if (old != ENTRY_RUNTIME) redirect(unit, old, entry);
    unit->entry = 0;
    mutex_unlock(&lock);
}

void unit_redirect(const CodeRange *code) {
    Method *method = code_method(code);
    if (method->entry == ENTRY_RUNTIME || method->entry == code->code) return;
    Unit *start = unit_of(method, NOT_OSR);
    mutex_lock(&lock);
    if (method->entry != ENTRY_RUNTIME && method->entry != code->code) redirect(start, code->code, method->entry);
    mutex_unlock(&lock);
}

void unit_set_aside(Unit *start) {
    ASSERT(!unit_is_loop(start), "a loop's code is set aside");
    Method *method = GET(start->method);
    mutex_lock(&lock);
    const uint32_t entry = method->entry;
    if (entry != ENTRY_RUNTIME) {
        start->entry = entry;
        start->head = head_of(entry);
        __atomic_store_n(&method->entry, ENTRY_RUNTIME, __ATOMIC_RELEASE);
        code_map_rewrite_head(entry, target_head_reentering(start->head, entry));
    }
    mutex_unlock(&lock);
}

void unit_reinstate(Unit *start) {
    ASSERT(!unit_is_loop(start), "a loop's code is reinstated");
    if (!start->entry) return;
    mutex_lock(&lock);
    /* In this order, or the runtime and the code would hand a call to and fro. */
    if (start->entry && code_map_rewrite_head(start->entry, start->head)) {
        __atomic_store_n(&GET(start->method)->entry, start->entry, __ATOMIC_RELEASE);
        start->entry = 0;
    }
    mutex_unlock(&lock);
}

void unit_forget_code(Unit *unit) {
    unit->entry = 0;
    if (unit_is_loop(unit)) return;
    ASSERT_WORLD_STOPPED();
    GET(unit->method)->entry = ENTRY_RUNTIME;
}

/* Its head may lead there by way of other old versions. The next call redirects it anew. */
void unit_bypass(const CodeRange *code) {
    ASSERT_WORLD_STOPPED();
    Unit *start = code_tables(code)->is_osr ? NULL : find(code_method(code), NOT_OSR);
    if (!start || !start->stored_entry) return;
    const uint32_t entry = start->stored_entry;
    if (!code_map_rewrite_head(entry, target_head_reentering(head_of(entry), entry)))
        fatal("cannot change stored code: %m");
    start->stored_entry = 0;
}
