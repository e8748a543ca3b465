/* The collector's own thread. It runs the concurrent cycle, and collects for a program that has gone idle. */
#pragma once
#include "gc.h"

/* Starts it or wakes it, with the world stopped. False if there can be no such thread. */
bool background_wake(void);

/* What it needs of collector.c. */

/* A pause that the thread asks for, with the world stopped: the one that the cycle needs, if it still does. Gives what
 * the pause turned out to be. */
GcPhase collector_serve_cycle(void);

typedef enum {
    LOOK_BUSY,
    LOOK_IDLE,   /* It gives back all the memory that it can. */
    LOOK_GLANCE, /* The same, if nearly all the old objects are dead. Otherwise it soon gives up. */
} Look;
/* Likewise: marks the old objects, at once or in a cycle, unless one is under way. Only a cycle can glance. */
void collector_look_for_garbage(Look look);
