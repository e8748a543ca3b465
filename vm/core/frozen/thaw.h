/* Giving a class its Class object. See class_thaw in initialize.h. */
#pragma once
#include "frozen.h"
#include "vm/core/agent_events.h"

/* Thaws a class that no other thread can see yet, whose supertypes are thawed. */
bool class_thaw_new(Thread *t, Class *cls, Ref protection_domain, Ref class_data);
/* Thaws one whose bytes its loader has just found, and whose supertypes it has loaded. False with no exception if the
 * class has been withdrawn meanwhile. */
bool class_thaw_found(Thread *t, Class *cls, Ref protection_domain);
/* Thaws java.lang.Class, whose own Class object and those of its supertypes are instances of it. */
bool class_thaw_first(Thread *t, Class *class_class);
/* Before an agent can look. The core classes count as loaded, so no transformer is asked about them, and so do those
 * that the library would have loaded for the call sites that have run. One for which there is no memory stays frozen.
 */
void class_thaw_for_agents(Thread *t);

/* Tells -verbose:class and agents that a class has been loaded. A NULL `origin` stands for its source. */
void class_announce(Thread *t, Class *cls, const char *origin);

/* For a class that an agent is about to redefine, as the built-in loaders' search may run its code. */
void class_note_redefinition(const Class *cls);
extern bool searches_are_redefined __attribute__((visibility("hidden")));

/* Whether an agent could tell a thaw from the loader's search. */
static inline bool searches_are_observed(void) {
    return agents_want(EVENT_CLASS_FILE_LOAD_HOOK) ||
           UNLIKELY(__atomic_load_n(&searches_are_redefined, __ATOMIC_RELAXED));
}
static inline bool class_needs_search(const Class *cls) {
    return searches_are_observed() && class_may_be_withdrawn(cls) && !(cls->flags & CLASS_CORE);
}
