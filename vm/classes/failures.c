#include "vm/classes/failures.h"
#include "vm/classes/hierarchy.h"
#include "vm/classes/known.h"
#include "vm/classes/loader.h"
#include "vm/objects/object.h"
#include "vm/objects/string.h"
#include "vm/runtime/exception.h"

enum { BUCKET_COUNT = 61 };

/* Enough to make an exception again, without keeping its objects alive. */
typedef struct {
    const Class *cls;
    char *message;
} Description;

typedef struct Failure {
    const Loader *loader;
    const PoolEntry *entry;
    Description error, cause;
    struct Failure *next;
} Failure;

static Failure *buckets[BUCKET_COUNT];

static Failure **bucket_of(const PoolEntry *entry) { return &buckets[space_offset(entry) % BUCKET_COUNT]; }

/* A loader's own exception class may have any constructors, so its nearest boot superclass stands in for it. */
static Description describe(Ref exception) {
    const Class *cls = object_class(exception);
    while (GET(cls->loader) != loader_boot() ||
           !class_declared_method(cls, SYMBOL("<init>"), SYMBOL("(Ljava/lang/String;)V")))
        cls = GET(cls->super);
    const Ref message = FIELD(Ref, exception, "java/lang/Throwable", "detailMessage");
    return (Description){cls, message ? string_to_utf8(message) : NULL};
}

void failure_remember(Thread *t, const Class *from, const PoolEntry *entry) {
    if (!exception_is(t, EXC_LINKAGE)) return;
    Failure *failure = memory_allocate(sizeof *failure), **bucket = bucket_of(entry);
    *failure = (Failure){.loader = class_keeper(from), .entry = entry, .error = describe(t->exception)};
    const Ref cause = FIELD(Ref, t->exception, "java/lang/Throwable", "cause");
    if (cause && cause != t->exception) failure->cause = describe(cause);
    while (!__atomic_compare_exchange_n(bucket, &failure->next, failure, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
    }
}

static void throw_like(Thread *t, Description description) {
    throw_caused(t, class_name(description.cls), "%s", description.message ? description.message : "");
}

bool failure_repeat(Thread *t, const PoolEntry *entry) {
    const Failure *failure = __atomic_load_n(bucket_of(entry), __ATOMIC_ACQUIRE);
    while (failure && failure->entry != entry) failure = failure->next;
    if (!failure || !t) return failure;
    if (failure->cause.cls) throw_like(t, failure->cause);
    throw_like(t, failure->error);
    return true;
}

static void release(Failure *failure) {
    free(failure->error.message);
    free(failure->cause.message);
    free(failure);
}

void failure_forget_dead(void) {
    for (size_t i = 0; i < BUCKET_COUNT; i++) LOADER_REMOVE_DEAD(&buckets[i], next, release);
}
