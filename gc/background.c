/* A program that allocates nothing never collects, and one whose new objects all die young never marks the old ones. So
 * the thread looks for garbage of its own accord: soon after the program has gone idle, and now and then while it is
 * busy. It cannot tell that data has been dropped, as one store can do that. So it goes on looking for as long as any
 * thread runs at all, ever more rarely, until that takes a hundredth of a processor.
 *
 * That leaves long gaps in a large heap. But marking costs only as much as is alive, so a marking that is cut short
 * still ends if nearly everything has died. Such glances fill the gaps. */
#include "gc/background.h"
#include "base/futex.h"
#include "base/prefault.h"
#include "base/worker.h"
#include "gc/cycle.h"
#include "gc/trace.h"
#include <sys/param.h>

#define SECONDS(count) ((int64_t)(count)*NANOS_PER_SECOND)
#define TICK SECONDS(1)
#define FIRST_IDLE_GAP SECONDS(2)
#define GLANCE_GAP SECONDS(5)
#define BUSY_GAP SECONDS(60)
enum {
    STACK_SIZE = SPACE_MB,
    SLICE_NANOS = 100 * 1000, /* A pause may have to wait so long for the thread. */
    BUSY_SHARE = 8,           /* A program that uses more than one part in so many of a processor is not idle. */
    /* The gaps, as multiples of what the last marking cost. */
    FIRST_IDLE_FACTOR = 4,
    LONGEST_IDLE_FACTOR = 100,
    BUSY_FACTOR = 200,
    PAUSE_SPACING = 3, /* After an evacuation, the program runs for so many times as long. */
};

static bool is_started;
static uint32_t wakeups; /* A futex. */

typedef struct {
    int64_t time, others_cost; /* At the last tick. The second is the processor time of all other threads. */
    int64_t last_busy, idle_gap;
    int64_t last_look;
    uint64_t wakeups_at_look, wakeups_at_marking; /* The client's. A glance is a look, but no marking. */
} Watch;

/* Does all that the cycle can do beside the program. False if it then needs no pause. */
static bool work_up_to_pause(void) {
    bool has_more, needs_pause;
    do {
        gc_client.pin_world();
        has_more = cycle_work(deadline_after_nanos(SLICE_NANOS));
        needs_pause = cycle_needs_pause();
        gc_client.unpin_world();
        prefault_stand_in(has_more);
    } while (has_more);
    return needs_pause;
}

static void run_cycle(void) {
    while (work_up_to_pause()) {
        gc_client.stop_world();
        const int64_t start = clock_nanos(CLOCK_MONOTONIC);
        /* A pause that had no time left to evacuate is tried again soon, while there is little to catch up on. */
        const bool has_moved = collector_serve_cycle() == GC_PHASE_MIXED;
        const int64_t rest = has_moved ? PAUSE_SPACING * (clock_nanos(CLOCK_MONOTONIC) - start) : 0;
        gc_client.resume_world();
        if (rest) futex_wait(&(uint32_t){0}, 0, deadline_after_nanos(rest));
    }
}

static void look_for_garbage(Watch *watch, Look look) {
    gc_client.stop_world();
    watch->last_look = watch->time;
    watch->wakeups_at_look = gc_client.count_wakeups();
    if (look != LOOK_GLANCE) watch->wakeups_at_marking = watch->wakeups_at_look;
    collector_look_for_garbage(look);
    gc_client.resume_world();
}

static void tick(Watch *watch, int64_t now) {
    const int64_t others_cost = clock_nanos(CLOCK_PROCESS_CPUTIME_ID) - clock_nanos(CLOCK_THREAD_CPUTIME_ID);
    const bool is_busy = (others_cost - watch->others_cost) * BUSY_SHARE > now - watch->time;
    watch->time = now;
    watch->others_cost = others_cost;
    const int64_t cost = gc_policy_marking_cost(), since_marking = (int64_t)gc_usage().nanos_since_full;
    if (is_busy) {
        watch->last_busy = now;
        watch->idle_gap = 0;
        if (since_marking >= MAX(BUSY_GAP, BUSY_FACTOR * cost)) look_for_garbage(watch, LOOK_BUSY);
        return;
    }
    if (now - watch->last_busy < FIRST_IDLE_GAP - TICK / 2) return;
    const uint64_t count = gc_client.count_wakeups();
    if ((!watch->idle_gap || count != watch->wakeups_at_marking) &&
        since_marking >= MAX(watch->idle_gap, FIRST_IDLE_FACTOR * cost)) {
        watch->idle_gap =
            MIN(MAX(watch->idle_gap / 2 * 3, FIRST_IDLE_GAP), MAX(GLANCE_GAP, LONGEST_IDLE_FACTOR * cost));
        look_for_garbage(watch, LOOK_IDLE);
    } else if (count != watch->wakeups_at_look && now - watch->last_look >= GLANCE_GAP &&
               LONGEST_IDLE_FACTOR * cost > GLANCE_GAP) {
        look_for_garbage(watch, LOOK_GLANCE);
    }
}

static _Noreturn void *serve(__attribute__((unused)) void *argument) {
    Watch watch = {.time = clock_nanos(CLOCK_MONOTONIC)};
    for (;;) {
        const uint32_t seen = __atomic_load_n(&wakeups, __ATOMIC_ACQUIRE);
        run_cycle();
        futex_wait(&wakeups, seen, watch.time + TICK);
        const int64_t now = clock_nanos(CLOCK_MONOTONIC);
        if (now >= watch.time + TICK) tick(&watch, now);
    }
}

bool background_wake(void) {
    if (!is_started)
        return is_started = gc_client.stop_world && worker_start("thaw-collector", STACK_SIZE, serve, NULL);
    if (cycle_phase() != CYCLE_NONE) {
        __atomic_add_fetch(&wakeups, 1, __ATOMIC_RELEASE);
        futex_wake(&wakeups, 1);
    }
    return true;
}
