/* The thread that compiles in the background. It is no Java thread. While it has nothing to compile, it makes the
 * running threads poll, so that they take the samples of survey.h. */
#pragma once
#include "vm/core/threads/thread.h"
#include "vm/tiering/entrance.h"

/* Asks for the next version of `entrance`. Each further request moves it ahead. The caller compiles it at once if
 * the options say so, or if the thread cannot start. */
void queue_add(Thread *t, Entrance *entrance);
/* Drops the methods of dead loaders. The world is stopped. */
void queue_forget_dead(void);
/* Has the method that is being compiled built again, as its links may have gone. The world is stopped. */
void queue_start_over(void);
/* The objects that the method being compiled has folded. The world is stopped. */
const CodeConstants *queue_constants_in_use(void);
