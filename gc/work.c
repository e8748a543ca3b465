#include "gc/work.h"
#include "base/lock.h"
#include "base/worker.h"

enum { HELPER_STACK_SIZE = 256 * 1024, MIN_SHARED_SLOTS = 1024 };

typedef struct {
    Work *work;
    void (*finish)(Work *work);
} Helper;

static struct {
    MUTEX(RANK_INNERMOST) lock;
    pthread_cond_t changed;
    Work offered;
    int waiting; /* Threads. Read without the lock too, as a hint. */
    int busy_helpers;
} pool = {.changed = PTHREAD_COND_INITIALIZER};

static void await_change(void) {
    __atomic_add_fetch(&pool.waiting, 1, __ATOMIC_RELAXED);
    mutex_wait(&pool.lock, &pool.changed);
    __atomic_sub_fetch(&pool.waiting, 1, __ATOMIC_RELAXED);
}

static bool take_offer(Work *empty) {
    const Work taken = pool.offered;
    pool.offered = *empty;
    *empty = taken;
    return !work_is_empty(&taken);
}

static _Noreturn void *help(void *argument) {
    const Helper *helper = argument;
    mutex_lock(&pool.lock);
    for (;;) {
        while (!take_offer(helper->work)) await_change();
        pool.busy_helpers++;
        mutex_unlock(&pool.lock);
        helper->finish(helper->work);
        mutex_lock(&pool.lock);
        if (!--pool.busy_helpers) pthread_cond_broadcast(&pool.changed);
    }
}

void work_add_helper(Work *work, void (*finish)(Work *work)) {
    Helper *helper = memory_allocate(sizeof *helper);
    *helper = (Helper){work, finish};
    if (!worker_start("thaw-marker", HELPER_STACK_SIZE, help, helper)) free(helper);
}

/* Every other object, so that both halves get some of the oldest, which lead to the most. */
static void split_objects(Work *from, Work *to) {
    const size_t count = from->objects.count;
    Ref *objects = from->objects.items, *given = VEC_EXTEND(&to->objects, count / 2);
    for (size_t i = 0; i < count; i++) (i % 2 ? given : objects)[i / 2] = objects[i];
    from->objects.count -= count / 2;
}

static void split_ranges(Work *from, Work *to) {
    for (size_t i = 0; i < from->ranges.count; i++) {
        SlotRange *range = &from->ranges.items[i];
        const ptrdiff_t half = (range->end - range->next) / 2;
        if (half < MIN_SHARED_SLOTS) continue;
        VEC_PUSH(&to->ranges, (SlotRange){range->end - half, range->end});
        range->end -= half;
    }
}

void work_offer(Work *work) {
    if (!__atomic_load_n(&pool.waiting, __ATOMIC_RELAXED)) return;
    mutex_lock(&pool.lock);
    if (work_is_empty(&pool.offered)) {
        split_objects(work, &pool.offered);
        split_ranges(work, &pool.offered);
        if (!work_is_empty(&pool.offered)) pthread_cond_signal(&pool.changed);
    }
    mutex_unlock(&pool.lock);
}

bool work_await(Work *work) {
    mutex_lock(&pool.lock);
    while (!take_offer(work) && pool.busy_helpers) await_change();
    mutex_unlock(&pool.lock);
    return !work_is_empty(work);
}
