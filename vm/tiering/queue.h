/* The thread that compiles in the background. It is no Java thread. While it has nothing to compile, it makes the
 * running threads poll, so that they take the policy's samples. */
#pragma once
#include "vm/core/threads/thread.h"
#include "vm/tiering/unit.h"

/* Asks for the version that `unit` awaits. The caller compiles it at once if the options say so, or if the thread
 * cannot start. False if it is known that there is no room for it. */
bool queue_add(Thread *t, Unit *unit);
/* Drops the methods of dead loaders. The world is stopped. */
void queue_forget_dead(void);
/* Has the method that is being compiled built again, as its links may have gone. The world is stopped. */
void queue_start_over(void);
/* The objects that the method being compiled has folded. The world is stopped. */
const CodeConstants *queue_constants_in_use(void);

/* How often the thread samples. Starts as {0}. */
typedef struct {
    int64_t tick;
    int empty_ticks; /* In a row. */
    int stretch;     /* The steps by which fruitless ticks have lengthened it. */
} SamplingPace;

typedef enum {
    TICK_EMPTY,     /* No thread was running Java. */
    TICK_FRUITLESS, /* All that did were in code that samples cannot improve. */
    TICK_USEFUL,
} TickOutcome;

/* For a sample that brings some code closer to being optimized. */
void queue_note_useful_sample(void);

/* The nanoseconds until the next sample, after one that was taken `age` nanoseconds into the thread's life. */
int64_t queue_next_tick(SamplingPace *pace, TickOutcome outcome, int64_t age);
