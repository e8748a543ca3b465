/* Taking a class from frozen to initialized. Each step does the ones before it. They may run Java and collect garbage;
 * false means that an exception is pending.
 *
 * Only for a class that was frozen, false can also come with no exception: it has been withdrawn, as when an agent has
 * transformed it, and no link leads to it any more. The caller then resolves its link again. */
#pragma once
#include "ram_class.h"

bool class_thaw_slow(Thread *t, Class *cls);
/* Gives a frozen class and its supertypes their Class objects. A failure leaves it frozen. */
static inline bool class_thaw(Thread *t, Class *cls) {
    return LIKELY(!class_is_frozen(cls)) || class_thaw_slow(t, cls);
}

/* Thaws `cls`, or loads the class that has taken its place. NULL with an exception pending. */
Class *class_thaw_or_reload(Thread *t, Class *cls);

/* JVMS 5.4. */
bool class_link(Thread *t, Class *cls);
/* Only its verification, which is all that a version needs. */
bool class_verify(Thread *t, Class *cls);

bool class_initialize_slow(Thread *t, Class *cls);
/* JVMS 5.5. Also true while this thread is initializing the class. */
static inline bool class_initialize(Thread *t, Class *cls) {
    return LIKELY(class_status(cls) == CLASS_INITIALIZED) || class_initialize_slow(t, cls);
}
