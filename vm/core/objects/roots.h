/* Keeping objects alive from C, which holds plain Refs. A root keeps its object from being freed, and from moving. A
 * native's arguments are roots, and so is whatever an allocator or a call into Java gave in the current scope.
 *
 * An object that is alive for another reason, say as a rooted one's field, does not move while a C variable refers to
 * it or points into it. A Ref in native memory is not seen: it needs a root, or a line in heap.c. */
#pragma once
#include "vm/core/threads/thread.h"

/* Roots `ref` until the current scope closes, and returns it. */
static inline Ref root_local(Thread *t, Ref ref) {
    VEC_PUSH(&t->local_roots, ref);
    return ref;
}

/* Each native runs in a scope of its own. Open another around a loop or work that natives do not bound. */
typedef size_t RootScope;
static inline RootScope scope_open(const Thread *t) { return t->local_roots.count; }
static inline void scope_close(Thread *t, RootScope scope) { t->local_roots.count = scope; }

/* A slot that is a root until released. A weak one becomes null when its object is freed. Any running thread may call;
 * these never collect garbage. */
Ref *root_global(Ref ref);
Ref *root_weak(Ref ref);
void root_release(Ref *slot);
/* Whether one of those has ever given this address. */
bool root_is_slot(const Ref *address);

/* Young collections pass over the roots that belong to classes and loaders, so as not to grow with their number. A
 * store into a ClassState marks its card. Any other new root of that kind is noted, which makes it a root of the next
 * collection. Neither takes effect before the first collection, which visits everything. */
extern bool roots_are_noted __attribute__((visibility("hidden")));
void root_note_slow(Ref ref);
static inline void root_note(Ref ref) {
    if (roots_are_noted) root_note_slow(ref);
}
