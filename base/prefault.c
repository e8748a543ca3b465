#include "base/prefault.h"
#include "base/space.h"
#include "base/worker.h"
#include <semaphore.h>

enum { REQUEST_COUNT = 16, STACK_SIZE = 64 * 1024 };

typedef struct __attribute__((aligned(8))) {
    uint32_t first_page;
    uint32_t page_count : 24;
    uint32_t patience : 8; /* 0 for no limit. */
} Request;

static Request requests[REQUEST_COUNT];
static uint32_t request_total, served_total;
static sem_t pending;
static bool is_enabled, is_started, has_stand_in;

static void serve_waiting(void) {
    uint32_t next = __atomic_load_n(&served_total, __ATOMIC_ACQUIRE);
    for (uint32_t waiting; (waiting = __atomic_load_n(&request_total, __ATOMIC_ACQUIRE) - next);) {
        if (!__atomic_compare_exchange_n(&served_total, &next, next + 1, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            continue;
        Request request;
        __atomic_load(&requests[next++ % REQUEST_COUNT], &request, __ATOMIC_RELAXED);
        if (request.patience && waiting > request.patience) continue;
        /* A write that changes nothing. Unlike MADV_POPULATE_WRITE, it holds up no other thread's mmap. */
        for (size_t page = request.first_page; page < request.first_page + request.page_count; page++)
            __atomic_fetch_or(space_base + page * PAGE_BYTES, 0, __ATOMIC_RELAXED);
    }
}

static _Noreturn void *serve(__attribute__((unused)) void *argument) {
    for (;;)
        if (!sem_wait(&pending)) serve_waiting();
}

void prefault_stand_in(bool goes_on) {
    __atomic_store_n(&has_stand_in, goes_on, __ATOMIC_SEQ_CST);
    serve_waiting();
}

void prefault_enable(void) { is_enabled = !sem_init(&pending, false, 0); }

void prefault(void *start, size_t size) { prefault_unless_late(start, size, 0); }

void prefault_unless_late(void *start, size_t size, uint8_t patience) {
    if (!is_enabled) return;
    Request request = {(uint32_t)((size_t)((char *)start - space_base) / PAGE_BYTES), (uint32_t)(size / PAGE_BYTES),
                       patience};
    __atomic_store(&requests[__atomic_fetch_add(&request_total, 1, __ATOMIC_RELAXED) % REQUEST_COUNT], &request,
                   __ATOMIC_RELAXED);
    if (__atomic_load_n(&has_stand_in, __ATOMIC_RELAXED)) return;
    sem_post(&pending);
    if (!__atomic_exchange_n(&is_started, true, __ATOMIC_RELAXED))
        worker_start("thaw-prefault", STACK_SIZE, serve, NULL);
}
