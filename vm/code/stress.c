#include "vm/code/stress.h"
#include "loader.h"

/* In deoptimizations. Both are prime, so as not to keep step with a loop. */
enum { CALLER_PERIOD = 7, BODY_PERIOD = 251 };
enum { MOST_MARKED_CALLERS = 3 };

/* Only the pages that stand for code in use are ever touched. */
static void make_counters(RuntimeTable *table) {
    uint8_t *counters = memory_allocate((size_t)SPACE_LOADERS + sizeof(uint16_t));
    uintptr_t none = 0;
    if (!__atomic_compare_exchange_n(&table->stress_counters, &none, (uintptr_t)counters - (uintptr_t)space_base, false,
                                     __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        free(counters);
} /* NOLINT(clang-analyzer-unix.Malloc): the table keeps it. */

/* Their marks last for a while, so collections, stack walks and exceptions meet them. */
static void mark_callers(FrameLink *link) {
    for (int i = 0; i < MOST_MARKED_CALLERS && !target_is_entry_link(link = frame_caller(link)); i++) frame_mark(link);
}

/* This invalidates all code that has the body, while frames keep the old version. */
static void replace_with_copy(Thread *t, const MethodBody *body) {
    const size_t size = sizeof *body + body->code_length;
    body_replace(t, memcpy(loader_allocate(method_keeper(body_method(body)), size), body, size));
}

void stress_serve(Thread *t, StubFrame *frame) {
    static uint32_t served;
    RuntimeTable *table = space_at(SPACE_RUNTIME_TABLE);
    if (!table->stress_counters) make_counters(table);
    const uint32_t count = __atomic_add_fetch(&served, 1, __ATOMIC_RELAXED);
    frame_mark(&frame->link);
    if (count % CALLER_PERIOD == 0) mark_callers(&frame->link);
    const Site site = frame_site(&frame->link);
    /* Nothing would keep a result alive while the world is being stopped. */
    if (count % BODY_PERIOD == 0 && site.resumption <= RESUME_AFTER)
        replace_with_copy(t, GET(site.tables->scopes[site.scope].body));
}
