/* Keeping objects alive from C. Objects never move, so C holds plain Refs; a root only keeps the object from being
 * freed. A native's arguments are roots, and so is whatever an allocator or a call into Java gave in the current scope.
 */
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
