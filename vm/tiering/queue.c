#include "vm/tiering/queue.h"
#include "base/futex.h"
#include "base/lock.h"
#include "base/worker.h"
#include "loader.h"
#include "vm/classfile/names.h"
#include "vm/tiering/jit.h"
#include "vm/tiering/policy.h"
#include "vm/tiering/reclaim.h"
#include <sys/param.h>

enum {
    SHORTEST_TICK = NANOS_PER_MILLI,
    LONGEST_BUSY_TICK = 10 * NANOS_PER_MILLI, /* An old process has found most of its hot code. */
    AGE_PER_TICK = 4096,
    IDLE_TICKS = 32, /* In a row. A busy server's threads are in system calls at most ticks, too. */
    /* A tick costs a wake-up, some 20 microseconds in a virtual machine. So ticks grow longer, by
     * steps, while more than this many samples fall in optimized code for each that does not. */
    FRUITLESS_PER_USEFUL = 8,
    STRETCH_STEP = NANOS_PER_MILLI / 16,
    MOST_STRETCH = 96,
    LONGEST_IDLE_TICK = NANOS_PER_SECOND,
    LONGEST_PIN = NANOS_PER_MILLI, /* Or the passes that follow, which take a few times as long. */
    INSTRUCTIONS_PER_LOOK = 64,    /* At the clock. */
};

static MUTEX(RANK_QUEUE) lock;
static VEC(Unit *) waiting;
static uint32_t is_asleep; /* A futex. */
static bool is_started, must_start_over, was_sample_useful;
static int64_t nanos_compiling;
static CodeConstants constants_in_use; /* By the thread's current compilation. They change only under its pin. */
static struct {
    const Loader *mortal; /* The method's keeper, while only the pin keeps that alive. */
    bool is_pinned;
    int64_t pinned_at;
    uint32_t instructions;
} current;

static JitCounts counts;

JitCounts jit_counts(void) {
    return (JitCounts){__atomic_load_n(&counts.compiled, __ATOMIC_RELAXED),
                       __atomic_load_n(&counts.failed, __ATOMIC_RELAXED)};
}

int64_t jit_nanos(void) { return __atomic_load_n(&nanos_compiling, __ATOMIC_RELAXED); }

/* A version that finds no room is dropped. The unit goes on awaiting it, and asks again. Frees `compiled`. */
static void finish(Unit *unit, CompiledMethod *compiled, CodeConstants *constants, int64_t start) {
    const uint32_t room = compiled ? code_map_room_for(compiled) : 0;
    const bool is_possible = compiled && room <= code_map_capacity();
    const uint32_t entry = is_possible ? code_map_install(compiled, constants) : 0;
    stored_code_free(compiled);
    constants->count = 0;
    unit->lacked_size = room;
    unit->lacked_at = is_possible && !entry ? reclaim_count() : 0;
    if (entry) {
        unit->idle_sweeps = 0;
        unit_publish(unit, entry);
    }
    if (!unit->lacked_at) policy_advance(unit, entry ? EVENT_COMPILED : EVENT_FAILED);
    __atomic_add_fetch(entry ? &counts.compiled : &counts.failed, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&nanos_compiling, clock_nanos(CLOCK_MONOTONIC) - start, __ATOMIC_RELAXED);
}

static void dequeue(Unit *unit) { __atomic_store_n(&unit->is_queued, false, __ATOMIC_RELEASE); }

static void compile_at_once(Thread *t, Unit *unit) {
    const char *const activity = t->activity;
    char *description = ASSERTIONS_ON ? memory_format("compiling %s", METHOD_JAVA_NAME(GET(unit->method))) : NULL;
    t->activity = description ? description : "compiling the method that is called or looping";
    const int64_t start = clock_nanos(CLOCK_MONOTONIC);
    CodeConstants constants = {0};
    CompileRequest request;
    if (policy_begin_compiling(unit, &request)) {
        request.constants = &constants;
        finish(unit, compile(&request), &constants, start);
    }
    dequeue(unit);
    free(constants.items);
    t->activity = activity;
    free(description);
}

/* The one that has asked most often. NULL announces that the caller will sleep. */
static Unit *take_most_wanted(void) {
    mutex_lock(&lock);
    size_t best = 0;
    for (size_t i = 1; i < waiting.count; i++)
        if (waiting.items[i]->reports >= waiting.items[best]->reports) best = i;
    Unit *unit = waiting.count ? waiting.items[best] : NULL;
    if (unit) waiting.items[best] = waiting.items[--waiting.count];
    is_asleep = !unit;
    mutex_unlock(&lock);
    return unit;
}

static void pin(void) {
    world_pin();
    current.is_pinned = true;
    current.pinned_at = clock_nanos(CLOCK_MONOTONIC);
}

/* Building a graph reads objects and links classes, so the world is pinned meanwhile, and a long build lets it stop
 * now and then. The later passes need only that the method is not unloaded. A short compilation keeps the pin for that,
 * so that a program which drops a class and collects finds it gone. A long one keeps the class alive instead. */
static void checkpoint(bool is_built) {
    if (!is_built && ++current.instructions % INSTRUCTIONS_PER_LOOK) return;
    const bool is_long = clock_nanos(CLOCK_MONOTONIC) - current.pinned_at > LONGEST_PIN;
    if (is_long && current.mortal) {
        if (current.mortal->object) VEC_PUSH(&constants_in_use, current.mortal->object);
        current.mortal = NULL;
    }
    if (current.mortal || !(is_long || is_built)) return;
    world_unpin();
    current.is_pinned = false;
    if (!is_built) pin();
}

static void compile_in_background(Unit *unit, CompileRequest *request) {
    const int64_t start = clock_nanos(CLOCK_MONOTONIC);
    const Loader *keeper = method_keeper(request->method);
    current.mortal = loader_is_builtin(keeper) ? NULL : keeper;
    request->constants = &constants_in_use;
    request->checkpoint = checkpoint;
    CompiledMethod *compiled = NULL;
    do {
        stored_code_free(compiled);
        must_start_over = false;
        compiled = compile(request);
        if (!current.is_pinned) pin();
    } while (must_start_over && unit_is_current(unit));
    if (must_start_over) {
        stored_code_free(compiled);
        compiled = NULL;
    }
    finish(unit, compiled, &constants_in_use, start);
}

static bool compile_next(void) {
    pin();
    Unit *unit = take_most_wanted();
    CompileRequest request;
    if (unit && policy_begin_compiling(unit, &request)) compile_in_background(unit, &request);
    if (unit) dequeue(unit);
    world_unpin();
    return unit;
}

void queue_note_useful_sample(void) { __atomic_store_n(&was_sample_useful, true, __ATOMIC_RELAXED); }

int64_t queue_next_tick(SamplingPace *pace, TickOutcome outcome, int64_t age) {
    pace->empty_ticks = outcome == TICK_EMPTY ? MIN(pace->empty_ticks + 1, IDLE_TICKS) : 0;
    if (outcome == TICK_FRUITLESS) pace->stretch = MIN(pace->stretch + 1, MOST_STRETCH);
    if (outcome == TICK_USEFUL) pace->stretch = MAX(pace->stretch - FRUITLESS_PER_USEFUL, 0);
    const int64_t busy_tick = SHORTEST_TICK + age / AGE_PER_TICK + pace->stretch * (int64_t)STRETCH_STEP;
    return pace->tick = pace->empty_ticks < IDLE_TICKS ? MIN(busy_tick, LONGEST_BUSY_TICK)
                                                       : MIN(2 * pace->tick, LONGEST_IDLE_TICK);
}

/* The threads answer after it has returned, so each tick is judged by the samples of the one before. */
static TickOutcome tick(void) {
    if (!world_request_polls()) return TICK_EMPTY;
    return __atomic_exchange_n(&was_sample_useful, false, __ATOMIC_RELAXED) ? TICK_USEFUL : TICK_FRUITLESS;
}

static _Noreturn void *serve(__attribute__((unused)) void *argument) {
    const int64_t birth = clock_nanos(CLOCK_MONOTONIC);
    SamplingPace pace = {0};
    for (Deadline next_sample = birth + SHORTEST_TICK;;) {
        if (!compile_next()) futex_wait(&is_asleep, true, next_sample);
        const int64_t now = clock_nanos(CLOCK_MONOTONIC);
        if (now >= next_sample) next_sample = now + queue_next_tick(&pace, tick(), now - birth);
    }
}

static bool start_locked(void) {
    if (!is_started && jit_works_in_background())
        is_started = worker_start("thaw-compiler", COMPILER_STACK_SIZE, serve, NULL);
    return is_started;
}

void jit_start_sampling(void) {
    mutex_lock(&lock);
    start_locked();
    mutex_unlock(&lock);
}

bool queue_add(Thread *t, Unit *unit) {
    if (unit->lacked_at && (unit->lacked_at == reclaim_count() || !code_map_has_room(unit->lacked_size))) return false;
    if (__atomic_exchange_n(&unit->is_queued, true, __ATOMIC_ACQUIRE)) return true;
    mutex_lock(&lock);
    const bool is_served = start_locked(), must_wake = is_asleep;
    if (is_served) VEC_PUSH(&waiting, unit);
    is_asleep = false;
    mutex_unlock(&lock);
    if (must_wake) futex_wake(&is_asleep, 1);
    if (!is_served) compile_at_once(t, unit);
    return true;
}

void queue_forget_dead(void) {
    ASSERT_WORLD_STOPPED();
    for (size_t i = waiting.count; i--;)
        if (method_keeper(GET(waiting.items[i]->method))->is_dead) waiting.items[i] = waiting.items[--waiting.count];
}

const CodeConstants *queue_constants_in_use(void) { return &constants_in_use; }

void queue_start_over(void) { must_start_over = true; }
