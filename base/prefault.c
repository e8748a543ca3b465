#include "base/prefault.h"
#include "base/space.h"
#include "base/worker.h"
#include <semaphore.h>
#include <sys/param.h>

enum { REQUEST_COUNT = 16, STACK_SIZE = 64 * 1024, LEISURE_STEP = 32 };

typedef struct __attribute__((aligned(8))) {
    uint64_t first_page : 36;
    uint64_t page_count : 20;
    uint64_t patience : 8; /* 0 for no limit. */
} Request;

static Request requests[REQUEST_COUNT];
static uint32_t request_total, served_total;
static Request leisure;
static sem_t pending;
static bool is_enabled, is_started, has_stand_in;

/* A write that changes nothing. Unlike MADV_POPULATE_WRITE, it holds up no other thread's mmap. */
static void touch(Request request) {
    for (size_t page = request.first_page; page < (size_t)request.first_page + request.page_count; page++)
        __atomic_fetch_or((char *)(page * PAGE_BYTES), 0, __ATOMIC_RELAXED);
}

static void serve_waiting(void) {
    uint32_t next = __atomic_load_n(&served_total, __ATOMIC_ACQUIRE);
    for (uint32_t waiting; (waiting = __atomic_load_n(&request_total, __ATOMIC_ACQUIRE) - next);) {
        if (!__atomic_compare_exchange_n(&served_total, &next, next + 1, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            continue;
        Request request;
        __atomic_load(&requests[next++ % REQUEST_COUNT], &request, __ATOMIC_RELAXED);
        if (!request.patience || waiting <= request.patience) touch(request);
    }
}

static _Noreturn void *serve(__attribute__((unused)) void *argument) {
    for (uint32_t done = 0;; serve_waiting()) {
        Request range;
        __atomic_load(&leisure, &range, __ATOMIC_RELAXED);
        const uint32_t step = MIN((uint32_t)range.page_count - done, (uint32_t)LEISURE_STEP);
        touch((Request){(size_t)range.first_page + done, step, 0});
        done += step;
        if (!step) sem_wait(&pending);
    }
}

static void wake_helper(void) {
    sem_post(&pending);
    if (!__atomic_exchange_n(&is_started, true, __ATOMIC_RELAXED))
        worker_start("thaw-prefault", STACK_SIZE, serve, NULL);
}

static Request request_for(const void *start, size_t size, uint8_t patience) {
    return (Request){(uintptr_t)start / PAGE_BYTES, size / PAGE_BYTES, patience};
}

void prefault_stand_in(bool goes_on) {
    __atomic_store_n(&has_stand_in, goes_on, __ATOMIC_SEQ_CST);
    serve_waiting();
}

void prefault_enable(void) { is_enabled = !sem_init(&pending, false, 0); }

void prefault(void *start, size_t size) { prefault_unless_late(start, size, 0); }

void prefault_unless_late(void *start, size_t size, uint8_t patience) {
    if (!is_enabled) return;
    Request request = request_for(start, size, patience);
    __atomic_store(&requests[__atomic_fetch_add(&request_total, 1, __ATOMIC_RELAXED) % REQUEST_COUNT], &request,
                   __ATOMIC_RELAXED);
    if (!__atomic_load_n(&has_stand_in, __ATOMIC_RELAXED)) wake_helper();
}

void prefault_at_leisure(void *start, size_t size) {
    if (!is_enabled) return;
    Request range = request_for(start, size, 0);
    __atomic_store(&leisure, &range, __ATOMIC_RELAXED);
    wake_helper();
}
