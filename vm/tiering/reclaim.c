/* Freeing JIT code. The code that some frame is in always stays.
 *
 * Such code keeps its constants alive. Other code holds them weakly: it would otherwise keep a call site's old target,
 * or a method handle and all that is bound to it, for as long as the method's class lives. A full collection frees the
 * code that has been replaced, and the code with a constant that has died. The constants also stand for the code's
 * links. It links only to classes that outlive its method and to those that it found through a constant, which keeps
 * them alive in turn. A young collection frees no code.
 *
 * When the code area is full, cold code is evicted. Compiled code counts nothing, so it is told from warm code as a
 * clock algorithm tells pages. A sweep sets all code aside. The next call of a method then reaches the policy, which
 * puts the code back at once and notes that it was used. Whatever is still set aside at the next sweep is idle, and up
 * to a quarter of the area is taken from it, the longest idle first.
 *
 * Sweeps are paced by the harm that the shortage does, not by the clock: the next is due once the units that lack room
 * have been interpreted for several times as long as a sweep takes. If the code in use is more than fits, sweeps find
 * nothing idle and become rarer. What is in the area stays there, and the rest is interpreted. */
#include "vm/tiering/reclaim.h"
#include "vm/code/frames.h"
#include "vm/tiering/policy.h"
#include "vm/tiering/queue.h"
#include <sys/param.h>

enum {
    EVICTED_SHARE = 4,    /* One part in so many. */
    MOST_IDLE_SWEEPS = 3, /* Code that has been idle for longer counts as no colder. */
    /* The shortage that pays for a sweep, in interpreted calls: a few milliseconds, and more for each piece of code. */
    LEAST_SHORTAGE = 32768,
    SHORTAGE_PER_CODE = 32,
    MOST_DOUBLINGS = 4, /* Of that, after sweeps in a row that freed little. */
};

static uint32_t count_of_sweeps = 1, shortage, shortage_due = LEAST_SHORTAGE, doublings;

uint32_t reclaim_count(void) { return count_of_sweeps; }

static void note_running(FrameLink *link, __attribute__((unused)) void *context) {
    JitCode *code = code_map_find_jit(frame_code_offset(link));
    if (code) code->is_running = true;
}

static bool is_on_a_stack(const JitCode *code) { return code->is_running || code->readers; }
static bool is_in_use(const JitCode *code) { return is_on_a_stack(code) || code_anchor(code); }

static bool is_unwanted(JitCode *code) {
    const bool is_kept = is_in_use(code) || unit_with_code(&code->range);
    code->is_running = false;
    if (!is_kept) unit_bypass(&code->range);
    return !is_kept;
}

/* Frees the code that is neither running nor current. */
static void sweep(void) {
    code_map_free_if(is_unwanted);
    count_of_sweeps++;
}

/* A young collection skips the code that has been through a collection, whose constants are old. */
void reclaim_visit_roots(GcRootVisitor *visitor) {
    const CodeConstants *compiling = queue_constants_in_use();
    gc_visit_roots(visitor, "a constant of the code being compiled", NULL, compiling->items, compiling->count);
    size_t count;
    JitCode *const *list = code_map_list(&count);
    const bool is_marking = visitor->scope == GC_ROOTS_FIRST || visitor->scope == GC_ROOTS_AGAIN;
    if (is_marking && count) frames_visit_running(note_running, NULL);
    for (size_t i = count; i-- && (visitor->scope != GC_ROOTS_YOUNG || !list[i]->is_old);)
        if (!is_marking || is_on_a_stack(list[i]))
            gc_visit_roots(visitor, "a constant of compiled code", NULL, list[i]->constants, list[i]->constant_count);
}

static bool has_dead_constant(const JitCode *code) {
    for (uint32_t i = 0; i < code->constant_count; i++)
        if (!gc_is_live(code->constants[i])) return true;
    return false;
}

void reclaim_code(GcKind kind) {
    size_t count;
    JitCode *const *list = code_map_list(&count);
    for (size_t i = count; i-- && !list[i]->is_old;) list[i]->is_old = true;
    if (kind == GC_YOUNG) return;
    for (size_t i = 0; i < count; i++) {
        Unit *unit = !is_in_use(list[i]) && has_dead_constant(list[i]) ? unit_with_code(&list[i]->range) : NULL;
        if (unit) policy_advance(unit, EVENT_DISCARDED);
    }
    sweep();
}

/* A poll brings the thread to where it can stop the world, even if it interprets too little to report. */
void reclaim_note_shortage(Thread *t, uint32_t calls) {
    shortage += calls;
    if (reclaim_is_due()) thread_request_poll(t);
}

bool reclaim_is_due(void) { return shortage >= shortage_due; }

/* Gives the bytes that the next sweep will free. */
static size_t evict_idle_code(size_t wanted) {
    size_t count, found = 0;
    JitCode *const *list = code_map_list(&count);
    for (size_t i = 0; i < count; i++)
        if (!is_in_use(list[i]) && !unit_with_code(&list[i]->range)) found += list[i]->room;
    for (uint32_t idle = MOST_IDLE_SWEEPS; idle; idle--) {
        for (size_t i = 0; i < count && found < wanted; i++) {
            Unit *unit = unit_with_code(&list[i]->range);
            if (!unit || unit->idle_sweeps < idle || is_in_use(list[i])) continue;
            policy_advance(unit, EVENT_EVICTED);
            found += list[i]->room;
        }
    }
    return found;
}

/* Gives the count of all code. */
static size_t watch_for_use(void) {
    size_t count;
    JitCode *const *list = code_map_list(&count);
    for (size_t i = 0; i < count; i++) {
        Unit *unit = unit_with_code(&list[i]->range);
        if (!unit) continue;
        unit->idle_sweeps += unit->idle_sweeps < MOST_IDLE_SWEEPS;
        if (unit_is_loop(unit)) continue;
        unit_set_aside(unit);
        Profile *profile = unit_profile(unit);
        profile->jit.calls_due = profile->calls + 1;
    }
    return count;
}

void reclaim_make_room(Thread *t) {
    world_stop(t);
    if (reclaim_is_due()) {
        frames_visit_running(note_running, NULL);
        const size_t wanted = code_map_capacity() / EVICTED_SHARE, found = evict_idle_code(wanted);
        sweep();
        doublings = found < wanted / 2 ? MIN(doublings + 1, (uint32_t)MOST_DOUBLINGS) : 0;
        shortage_due = (uint32_t)(LEAST_SHORTAGE + SHORTAGE_PER_CODE * watch_for_use()) << doublings;
        shortage = 0;
    }
    world_resume(t);
}
