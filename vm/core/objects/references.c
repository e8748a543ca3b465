/* java.lang.ref: what a collection does with Reference objects, and the list that hands them to the library. */
#include "options.h"
#include "vm/core/classes/unload.h"
#include "vm/core/objects/collection.h"
#include "vm/core/threads/native.h"
#include <pthread.h>

#define REFERENCE_FIELD(reference, name) FIELD(Ref, reference, "java/lang/ref/Reference", name)

typedef VEC(Ref) References;

/* Chained by Reference.discovered. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    Ref first;
} pending = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0};

/* SoftReference.clock, once an instance has been seen. It counts milliseconds and moves on at each full collection. */
static int64_t *soft_clock;

static Ref *referent_slot(Ref reference) { return &REFERENCE_FIELD(reference, "referent"); }

static bool has_dead_referent(Ref reference) {
    const Ref referent = *referent_slot(reference);
    return referent && !gc_is_live(referent);
}

static void keep_referent(Ref reference) {
    gc_keep_alive(*referent_slot(reference));
    unload_trace();
}

static bool soft_is_kept(Ref reference, GcKind kind, int64_t lifetime) {
    if (kind != GC_FULL) return kind == GC_YOUNG;
    return *soft_clock - FIELD(int64_t, reference, "java/lang/ref/SoftReference", "timestamp") <= lifetime;
}

/* Sorts the references whose fate is open by kind, and keeps the referents of the others alive. A FinalReference
 * with a `next` is waiting for its finalizer to run. */
static void discover(GcKind kind, int64_t soft_lifetime, References *by_kind) {
    for (Ref reference; (reference = gc_next_weak());) {
        const ReferenceKind strength = object_class(reference)->reference_kind;
        if (strength == REFERENCE_SOFT)
            soft_clock = field_static_address(KNOWN_FIELD("java/lang/ref/SoftReference", "clock"));
        if (!has_dead_referent(reference)) continue;
        if ((strength == REFERENCE_SOFT && soft_is_kept(reference, kind, soft_lifetime)) ||
            (strength == REFERENCE_FINAL && REFERENCE_FIELD(reference, "next")))
            keep_referent(reference);
        else
            VEC_PUSH(&by_kind[strength], reference);
    }
}

/* Needs no card: all objects that survive a collection are old. */
static void add_pending(Ref reference) {
    REFERENCE_FIELD(reference, "discovered") = pending.first;
    pending.first = reference;
}

static void clear_dead(const References *references) {
    for (size_t i = 0; i < references->count; i++) {
        const Ref reference = references->items[i];
        if (!has_dead_referent(reference)) continue;
        *referent_slot(reference) = 0;
        add_pending(reference);
    }
}

/* Chooses all before reviving any, so that objects that die together are finalized together. */
static void finalize_dead(const References *references) {
    for (size_t i = 0; i < references->count; i++) {
        const Ref reference = references->items[i];
        if (!has_dead_referent(reference)) continue;
        REFERENCE_FIELD(reference, "next") = reference;
        add_pending(reference);
    }
    for (size_t i = 0; i < references->count; i++) keep_referent(references->items[i]);
    for (Ref revived; (revived = gc_next_weak());) keep_referent(revived);
}

void references_process(GcKind kind) {
    const GcUsage usage = kind == GC_YOUNG ? (GcUsage){0} : gc_usage();
    References by_kind[REFERENCE_PHANTOM + 1] = {0};
    discover(kind, (int64_t)((usage.max - usage.used) / SPACE_MB) * vm_options.soft_millis_per_free_mb, by_kind);
    if (soft_clock) *soft_clock += (int64_t)(usage.nanos_since_full / 1000000);

    pthread_mutex_lock(&pending.lock);
    clear_dead(&by_kind[REFERENCE_SOFT]);
    clear_dead(&by_kind[REFERENCE_WEAK]);
    finalize_dead(&by_kind[REFERENCE_FINAL]);
    clear_dead(&by_kind[REFERENCE_PHANTOM]);
    if (pending.first) pthread_cond_broadcast(&pending.filled);
    pthread_mutex_unlock(&pending.lock);
    if (pending.first) thread_start_deferred();
    for (size_t i = 0; i < COUNT_OF(by_kind); i++) free(by_kind[i].items);
}

void references_visit_pending(RefVisitor *visitor) { visitor->visit(visitor, pending.first); }

NATIVE(reference_wait_for_pending, "java/lang/ref/Reference.waitForReferencePendingList") {
    thread_block(t);
    pthread_mutex_lock(&pending.lock);
    while (!pending.first) pthread_cond_wait(&pending.filled, &pending.lock);
    pthread_mutex_unlock(&pending.lock);
    thread_unblock(t);
    return true;
}

NATIVE(reference_has_pending, "java/lang/ref/Reference.hasReferencePendingList") {
    result->i = __atomic_load_n(&pending.first, __ATOMIC_RELAXED) != 0;
    return true;
}

NATIVE(reference_take_pending, "java/lang/ref/Reference.getAndClearReferencePendingList") {
    result->ref = __atomic_exchange_n(&pending.first, 0, __ATOMIC_RELAXED);
    return true;
}

NATIVE(reference_refers_to, "java/lang/ref/Reference.refersTo0") {
    result->i = *referent_slot(args[0].ref) == args[1].ref;
    return true;
}
NATIVE_ALIAS(reference_refers_to, "java/lang/ref/PhantomReference.refersTo0");

NATIVE(reference_clear, "java/lang/ref/Reference.clear0") {
    *referent_slot(args[0].ref) = 0;
    return true;
}
NATIVE_ALIAS(reference_clear, "java/lang/ref/PhantomReference.clear0");

NATIVE(is_finalization_enabled, "java/lang/ref/Finalizer.isFinalizationEnabled") {
    result->i = !vm_options.ignore_finalizers;
    return true;
}
NATIVE_ALIAS(native_nothing, "java/lang/ref/Finalizer.reportComplete"); /* For Flight Recorder. */
