/* Filters that tell, without running the library's code, that a jar on a loader's class path lacks a name. A loader
 * tries each name in each of its jars, and so nearly always in vain. A filter hangs on the URLClassPath.Loader of its
 * jar. Only name_filter_attach may collect garbage. */
#pragma once
#include "vm/core/threads/thread.h"

/* A name as the filters know it. */
typedef struct {
    uint32_t hash;
    uint32_t prefix_factor; /* What the hash of a prefix is multiplied by. */
} FilterKey;

/* False if no filter may answer: the name is odd, or something would see the searches that one saves. */
bool name_filter_may_answer(Ref name);
/* False likewise. */
bool name_filter_key(Ref name, FilterKey *key);
/* Stops all filters for good. */
void name_filter_turn_off(void);

bool name_filter_exists(Ref loader);
/* False if the loader has no filter. */
bool name_filter_excludes(Ref loader, FilterKey key);

/* Counts a search. True just once, when there have been enough to repay a filter. */
bool name_filter_is_due(Ref loader);
/* Makes it due again after as many. */
void name_filter_postpone(Ref loader);

/* Each `stride`th element of `hashes`, an int[], is the String.hashCode of a name in the jar, with a slash after it
 * unless it ends in one. `has_versions` is for a multi-release jar. False with an exception pending. */
bool name_filter_attach(Thread *t, Ref loader, Ref hashes, int32_t stride, bool has_versions);
