/* Showing an agent the heap's objects, with the world stopped. */
#pragma once
#include "vm/api/jvmti/env.h"

typedef struct {
    AgentEnv *agent;
    jint filter;       /* JVMTI_HEAP_FILTER_ bits. */
    const Class *only; /* The class whose instances are reported, or NULL for all. */
    bool takes_subtypes;
    jvmtiHeapCallbacks callbacks;
    void *user_data;
} HeapQuery;

/* IterateThroughHeap. It collects garbage first, as only a marking tells where objects lie. */
void heap_walk_all(Thread *t, const HeapQuery *query);
/* FollowReferences, from the roots if `start` is null. */
void heap_walk_reachable(Thread *t, const HeapQuery *query, Ref start);
