#include "vm/core/threads/os_stack.h"
#include "base/commit.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/space.h"
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>

enum { GUARD_SIZE = PAGE_BYTES, MOST_KEPT = 8 };

typedef struct OsStack {
    char *low; /* Just above the guard. */
    size_t size, committed;
    void (*body)(void *argument);
    void *argument;
    pthread_t thread;
    bool is_joined; /* Until then the thread may still be running on it. */
    struct OsStack *next;
} OsStack;

static __thread OsStack *own;
static MUTEX(RANK_INNERMOST) lock;
static OsStack *ended; /* The stacks of threads whose bodies have returned, newest first. */

static void release(OsStack *stack) {
    munmap(stack->low - GUARD_SIZE, stack->size + GUARD_SIZE);
    free(stack);
}

static bool is_vacant(OsStack *stack) {
    if (!stack->is_joined) stack->is_joined = !pthread_tryjoin_np(stack->thread, NULL);
    return stack->is_joined;
}

/* Takes a vacant stack off the list, after the first `skipped` ones. A size of 0 stands for any. */
static OsStack *take_vacant(size_t skipped, size_t size, size_t committed) {
    mutex_lock(&lock);
    OsStack **link = &ended;
    for (size_t i = 0; *link; i++, link = &(*link)->next)
        if (i >= skipped && (!size || ((*link)->size == size && (*link)->committed == committed)) && is_vacant(*link))
            break;
    OsStack *stack = *link;
    if (stack) *link = stack->next;
    mutex_unlock(&lock);
    return stack;
}

static void release_vacant(size_t kept) {
    for (OsStack *stack; (stack = take_vacant(kept, 0, 0));) release(stack);
}

static void retire(void *argument) {
    OsStack *stack = argument;
    release_vacant(MOST_KEPT);
    /* What a deep recursion has touched is not kept resident. */
    if (stack->committed == stack->size) {
        char *const unused_end = (char *)__builtin_frame_address(0) - (size_t)2 * PAGE_BYTES;
        if (unused_end > stack->low) madvise(stack->low, (size_t)(unused_end - stack->low), MADV_DONTNEED);
    }
    stack->thread = pthread_self();
    stack->is_joined = false;
    mutex_lock(&lock);
    stack->next = ended;
    ended = stack;
    mutex_unlock(&lock);
}

static void *run(void *stack) {
    own = stack;
    own->body(own->argument);
    retire(own);
    return NULL;
}

static int add_tls_size(struct dl_phdr_info *object, __attribute__((unused)) size_t info_size, void *total) {
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS) *(size_t *)total += object->dlpi_phdr[i].p_memsz;
    return 0;
}

/* The C library takes the thread-local storage of the libraries that the process began with from the stack's top. */
static size_t tls_size;
static void measure_tls(void) { dl_iterate_phdr(add_tls_size, &tls_size); }

static OsStack *stack_new(size_t size, size_t committed, size_t slack) {
    char *range = mmap(NULL, size + GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (range == MAP_FAILED) return NULL;
    OsStack *stack = memory_allocate(sizeof *stack);
    *stack = (OsStack){.low = range + GUARD_SIZE, .size = size, .committed = committed};
    if (commit_memory(stack->low + size - committed, committed, slack)) return stack;
    release(stack);
    return NULL;
}

int os_stack_start_thread(size_t size, size_t committed, void (*body)(void *argument), void *argument) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, measure_tls);
    size = ALIGN_UP(size + tls_size, PAGE_BYTES);
    committed = ALIGN_UP(committed + tls_size, PAGE_BYTES);
    OsStack *stack = take_vacant(0, size, committed);
    if (!stack) {
        static bool is_first = true; /* Without the first thread there is no program to throw an error in. */
        release_vacant(0);
        stack = stack_new(size, committed, __atomic_exchange_n(&is_first, false, __ATOMIC_RELAXED) ? 0 : COMMIT_SLACK);
    }
    if (!stack) return ENOMEM;
    stack->body = body;
    stack->argument = argument;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack->low, size);
    const int failure = pthread_create(&(pthread_t){0}, &attributes, run, stack);
    pthread_attr_destroy(&attributes);
    if (failure) release(stack);
    return failure;
}

static bool commit_rest(size_t slack) {
    if (own->committed < own->size && !commit_memory(own->low, own->size - own->committed, slack)) return false;
    own->committed = own->size;
    return true;
}

bool os_stack_grow(void) { return !own || commit_rest(COMMIT_SLACK); }

bool os_stack_absorb_fault(const void *address) {
    return own && (uintptr_t)address - (uintptr_t)own->low < own->size - own->committed && commit_rest(0);
}
