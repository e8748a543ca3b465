/* What JIT code has met at an instruction: traps, exceptions, and samples of a call's receivers. The interpreter's
 * profile mixes all of a method's callers, but this belongs to one path of inlined calls. It is kept with the method
 * that was compiled. Any thread may call in. Counts are updated without a lock: they only guide. */
#pragma once
#include "profile.h"
#include "vm/code/sites.h"

/* Names a path by adding each of its instructions in turn, from the innermost out. Starts as 0. It goes by names, as
 * a snapshot moves the methods. */
uint32_t feedback_path(uint32_t inner, const Method *method, uint32_t bci);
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
