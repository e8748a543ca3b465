/* java.lang.ref: what a collection does with Reference objects, and the list that hands them to the library. */
#include "base/clock.h"
#include "options.h"
#include "vm/core/objects/collection.h"
#include "vm/core/threads/native.h"

#define REFERENCE_FIELD(reference, name) FIELD(Ref, reference, "java/lang/ref/Reference", name)

typedef VEC(Ref) References;

/* Chained by Reference.discovered. */
static struct {
    MUTEX(RANK_OBJECTS) lock;
    pthread_cond_t filled;
    Ref first;
} pending = {.filled = PTHREAD_COND_INITIALIZER};

/* SoftReference.clock, once an instance has been seen. It counts milliseconds and moves on at each full marking. */
static int64_t *soft_clock;
static int64_t soft_lifetime; /* How long an unused soft reference lasts, as of the start of that marking. */

Ref *reference_referent_slot(Ref reference) { return &REFERENCE_FIELD(reference, "referent"); }

static bool has_dead_referent(Ref reference) {
    const Ref referent = *reference_referent_slot(reference);
    return referent && !gc_is_live(referent);
}

static void keep_referent(Ref reference) { gc_keep_alive(*reference_referent_slot(reference)); }

/* A FinalReference with a `next` is waiting for its finalizer to run. */
static bool retains_referent(Ref reference, GcKind kind) {
    const ReferenceKind strength = object_class(reference)->reference_kind;
    if (strength != REFERENCE_SOFT) return strength == REFERENCE_FINAL && REFERENCE_FIELD(reference, "next");
    soft_clock = field_static_address(KNOWN_FIELD("java/lang/ref/SoftReference", "clock"));
    if (kind != GC_FULL) return kind == GC_YOUNG;
    return *soft_clock - FIELD(int64_t, reference, "java/lang/ref/SoftReference", "timestamp") <= soft_lifetime;
}

bool reference_retains_referent(Ref reference) { return retains_referent(reference, GC_FULL); }

void references_begin_marking(void) {
    const GcUsage usage = gc_usage();
    soft_lifetime = (int64_t)((usage.max - usage.used) / SPACE_MB) * vm_options.soft_millis_per_free_mb;
}

/* Sorts the references whose fate is open by kind, and keeps the referents of the others alive. */
static void discover(GcKind kind, References *by_kind) {
    for (Ref reference; (reference = gc_next_weak());) {
        if (retains_referent(reference, kind))
            keep_referent(reference);
        else if (has_dead_referent(reference))
            VEC_PUSH(&by_kind[object_class(reference)->reference_kind], reference);
    }
}

/* Both objects are old by now. The card is for a concurrent cycle. */
static void add_pending(Ref reference) {
    ref_store(&REFERENCE_FIELD(reference, "discovered"), pending.first);
    __atomic_store_n(&pending.first, reference, __ATOMIC_RELAXED);
}

static void clear_dead(const References *references) {
    for (size_t i = 0; i < references->count; i++) {
        const Ref reference = references->items[i];
        if (!has_dead_referent(reference)) continue;
        *reference_referent_slot(reference) = 0;
        add_pending(reference);
    }
}

/* Chooses all before reviving any, so that objects that die together are finalized together. The list may have a
 * reference twice. */
static void finalize_dead(const References *references) {
    for (size_t i = 0; i < references->count; i++) {
        const Ref reference = references->items[i];
        if (!has_dead_referent(reference) || REFERENCE_FIELD(reference, "next")) continue;
        ref_store(&REFERENCE_FIELD(reference, "next"), reference);
        add_pending(reference);
    }
    for (size_t i = 0; i < references->count; i++) keep_referent(references->items[i]);
    for (Ref revived; (revived = gc_next_weak());) keep_referent(revived);
}

void references_process(GcKind kind) {
    References by_kind[REFERENCE_PHANTOM + 1] = {0};
    discover(kind, by_kind);
    if (soft_clock && kind != GC_YOUNG) *soft_clock += (int64_t)(gc_usage().nanos_since_full / NANOS_PER_MILLI);

    clear_dead(&by_kind[REFERENCE_SOFT]);
    clear_dead(&by_kind[REFERENCE_WEAK]);
    finalize_dead(&by_kind[REFERENCE_FINAL]);
    clear_dead(&by_kind[REFERENCE_PHANTOM]);
    mutex_lock(&pending.lock); /* A waiter has either seen the list, or is waiting by now. */
    if (pending.first) pthread_cond_broadcast(&pending.filled);
    mutex_unlock(&pending.lock);
    if (pending.first) thread_start_deferred();
    for (size_t i = 0; i < COUNT_OF(by_kind); i++) free(by_kind[i].items);
}

/* The whole list, as the collector may not yet have seen the cards of the links that this very pause has made. */
void references_visit_pending(RefVisitor *visitor) {
    for (Ref reference = pending.first; reference; reference = REFERENCE_FIELD(reference, "discovered"))
        visitor->visit(visitor, reference);
}

NATIVE(reference_wait_for_pending, "java/lang/ref/Reference.waitForReferencePendingList") {
    thread_block(t);
    mutex_lock(&pending.lock);
    while (!__atomic_load_n(&pending.first, __ATOMIC_RELAXED)) mutex_wait(&pending.lock, &pending.filled);
    mutex_unlock(&pending.lock);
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
    result->i = *reference_referent_slot(args[0].ref) == args[1].ref;
    return true;
}
NATIVE_ALIAS(reference_refers_to, "java/lang/ref/PhantomReference.refersTo0");

NATIVE(reference_clear, "java/lang/ref/Reference.clear0") {
    *reference_referent_slot(args[0].ref) = 0;
    return true;
}
NATIVE_ALIAS(reference_clear, "java/lang/ref/PhantomReference.clear0");

NATIVE(is_finalization_enabled, "java/lang/ref/Finalizer.isFinalizationEnabled") {
    result->i = !vm_options.ignore_finalizers;
    return true;
}
NATIVE_ALIAS(native_nothing, "java/lang/ref/Finalizer.reportComplete"); /* For Flight Recorder. */
