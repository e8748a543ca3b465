/* What JIT code has met at an instruction: traps, exceptions, and samples of a call's receivers. The interpreter's
 * profile mixes all of a method's callers, but this belongs to one path of inlined calls. It is kept with the method
 * that was compiled. Any thread may call in. Counts are updated without a lock: they only guide. */
#pragma once
#include "vm/code/sites.h"

enum { FEEDBACK_RECEIVERS = 6 };

typedef struct {
    ClassLink cls; /* It outlives the method that the record is kept with. */
    uint32_t weight;
} Receiver;

typedef struct Feedback {
    LINK(struct Feedback) next;
    uint32_t path;
    uint32_t weight;      /* Of all samples, also those of classes that found no room. */
    uint16_t new_samples; /* Since a compiler last used them. */
    uint8_t uses;         /* By optimized code. Later samples have passed its tests, and so weigh less. */
    bool has_trapped, has_trapped_when_hot; /* In any code, and in optimized code. */
    uint8_t exceptions;
    Receiver receivers[FEEDBACK_RECEIVERS];

    /* The tiering policy's. From which compilation on the site should no longer trap, and should catch its exceptions;
     * 0 if that has not come up. */
    uint32_t cured_from, caught_from;
    uint8_t futile_cures; /* Versions that were to cure it, and have been replaced for its traps. */
} Feedback;

/* Names a path by adding each of its instructions in turn, from the innermost out. Starts as 0. */
static inline uint32_t feedback_path(uint32_t inner, const Method *method, uint32_t bci) {
    return ((inner * 0x9e3779b1 + space_offset(method)) * 0x85ebca6b) + bci;
}
/* NULL if nothing has happened there. */
Feedback *feedback_find(const Method *root, uint32_t path);

/* Gives the site's record. */
Feedback *feedback_note_trap(const Site *site);
/* For an exception that the interpreter has to take over. Gives the record if a handler or a throw is worth compiling.
 */
Feedback *feedback_note_exception(const Site *site);
bool feedback_catches_often(const Feedback *feedback);
/* Whether that holds at some site that the method's handlers may cover. */
bool feedback_has_busy_handlers(const Method *method);
/* Gives the site's record. */
const Feedback *feedback_note_receiver(const Site *site, Ref receiver);
/* Whether there are enough new samples for a better version. */
bool feedback_has_enough_samples(const Feedback *feedback);
/* Whether there are so many that more would change nothing. */
bool feedback_is_saturated(const Feedback *feedback);

/* Gives the receivers that are worth a test each, the heaviest first, and their count. */
uint32_t feedback_common_receivers(const Feedback *feedback, Receiver common[FEEDBACK_RECEIVERS]);
/* Says that optimized code has been built with them. */
void feedback_note_use(Feedback *feedback);
/* Whether more samples could change anything. `feedback` may be NULL. */
bool feedback_wants_samples(const Feedback *feedback);
