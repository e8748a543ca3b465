#include "vm/tiering/queue.h"
#include "base/futex.h"
#include "base/worker.h"
#include "loader.h"
#include "vm/classfile/names.h"
#include "vm/tiering/jit.h"
#include <sys/param.h>

enum {
    SHORTEST_TICK = NANOS_PER_MILLI,
    LONGEST_BUSY_TICK = 10 * NANOS_PER_MILLI, /* An old process has found most of its hot code. */
    AGE_PER_TICK = 4096,
    LONGEST_IDLE_TICK = NANOS_PER_SECOND,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VEC(Entrance *) waiting;
static uint32_t is_asleep; /* A futex. */
static bool is_started, must_start_over;
static int64_t nanos_compiling;
static CodeConstants constants_in_use; /* By the thread's current compilation. They change only under its pin. */

int64_t jit_nanos(void) { return __atomic_load_n(&nanos_compiling, __ATOMIC_RELAXED); }

static void finish(Entrance *entrance, CompiledMethod *compiled, CodeConstants *constants, int64_t start) {
    entrance_publish(entrance, compiled, constants);
    constants->count = 0;
    __atomic_store_n(&entrance->is_queued, false, __ATOMIC_RELEASE);
    __atomic_add_fetch(&nanos_compiling, clock_nanos(CLOCK_MONOTONIC) - start, __ATOMIC_RELAXED);
}

static void compile_at_once(Thread *t, Entrance *entrance) {
    const char *const activity = t->activity;
    char *description = ASSERTIONS_ON ? memory_format("compiling %s", METHOD_JAVA_NAME(GET(entrance->method))) : NULL;
    t->activity = description ? description : "compiling the method that is called or looping";
    const int64_t start = clock_nanos(CLOCK_MONOTONIC);
    CodeConstants constants = {0};
    CompileRequest request = entrance_request(entrance);
    request.constants = &constants;
    finish(entrance, compile(&request), &constants, start);
    free(constants.items);
    t->activity = activity;
    free(description);
}

/* Hot code runs well enough meanwhile, and has made few requests. NULL announces that the caller will sleep. */
static Entrance *take_most_wanted(void) {
    pthread_mutex_lock(&lock);
    size_t best = 0;
    for (size_t i = 1; i < waiting.count; i++)
        if (waiting.items[i]->requests >= waiting.items[best]->requests) best = i;
    Entrance *entrance = waiting.count ? waiting.items[best] : NULL;
    if (entrance) waiting.items[best] = waiting.items[--waiting.count];
    is_asleep = !entrance;
    pthread_mutex_unlock(&lock);
    return entrance;
}

/* Collections wait while the graph is built, which reads objects and links classes. They need not wait for the later
 * passes, unless they could unload the method. */
static bool compile_next(void) {
    world_pin();
    Entrance *entrance = take_most_wanted();
    if (entrance) {
        const int64_t start = clock_nanos(CLOCK_MONOTONIC);
        const bool is_permanent = loader_is_builtin(method_keeper(GET(entrance->method)));
        CompileRequest request = entrance_request(entrance);
        request.constants = &constants_in_use;
        request.after_building = is_permanent ? world_unpin : NULL;
        CompiledMethod *compiled = NULL;
        do {
            stored_code_free(compiled);
            must_start_over = false;
            compiled = compile(&request);
            if (is_permanent) world_pin();
        } while (must_start_over);
        finish(entrance, compiled, &constants_in_use, start);
    }
    world_unpin();
    return entrance;
}

static _Noreturn void *serve(__attribute__((unused)) void *argument) {
    const int64_t birth = clock_nanos(CLOCK_MONOTONIC);
    int64_t tick = SHORTEST_TICK;
    for (Deadline next_sample = birth + tick;;) {
        if (!compile_next()) futex_wait(&is_asleep, true, next_sample);
        const int64_t now = clock_nanos(CLOCK_MONOTONIC);
        if (now < next_sample) continue;
        tick = world_request_polls() ? MIN(SHORTEST_TICK + (now - birth) / AGE_PER_TICK, LONGEST_BUSY_TICK)
                                     : MIN(2 * tick, LONGEST_IDLE_TICK);
        next_sample = now + tick;
    }
}

static bool start_locked(void) {
    if (!is_started && jit_works_in_background())
        is_started = worker_start("thaw-compiler", COMPILER_STACK_SIZE, serve, NULL);
    return is_started;
}

void jit_start_sampling(void) {
    pthread_mutex_lock(&lock);
    start_locked();
    pthread_mutex_unlock(&lock);
}

void queue_add(Thread *t, Entrance *entrance) {
    entrance->requests++;
    if (entrance->is_refused || __atomic_exchange_n(&entrance->is_queued, true, __ATOMIC_ACQUIRE)) return;
    pthread_mutex_lock(&lock);
    const bool is_served = start_locked(), must_wake = is_asleep;
    if (is_served) VEC_PUSH(&waiting, entrance);
    is_asleep = false;
    pthread_mutex_unlock(&lock);
    if (must_wake) futex_wake(&is_asleep, 1);
    if (!is_served) compile_at_once(t, entrance);
}

void queue_forget_dead(void) {
    for (size_t i = waiting.count; i--;)
        if (method_keeper(GET(waiting.items[i]->method))->is_dead) waiting.items[i] = waiting.items[--waiting.count];
}

const CodeConstants *queue_constants_in_use(void) { return &constants_in_use; }

void queue_start_over(void) { must_start_over = true; }
