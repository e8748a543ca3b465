/* The collector's own thread. It runs the concurrent cycle, and collects for a program that has gone idle. */
#pragma once
#include "gc.h"

/* Starts it or wakes it, with the world stopped. False if there can be no such thread. */
bool background_wake(void);

/* What it needs of collector.c. */

/* A pause that the thread asks for, with the world stopped: the one that the cycle needs, if it still does. */
void collector_serve_cycle(void);
/* Likewise: marks the old objects, at once or in a cycle, unless one is under way. */
void collector_look_for_garbage(bool is_idle);
