/* The card table as the remembered set: marked objects are old, and one that refers to a young object lies in a dirty
 * card. Both functions need the world stopped, and clean the cards below `end`. */
#pragma once
#include "gc.h"

/* Queues what the old objects in dirty cards refer to. Call before anything young is marked. */
void cards_scan(Ref end);
void cards_clean(Ref end);
/* Makes the cards writable for all that lies below `end`, class state included. */
bool cards_commit(Ref end);
