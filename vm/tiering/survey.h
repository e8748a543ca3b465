/* Finding the code that a long run spends its time in, and profiling it afresh for a last, better version.
 *
 * A thread that is made to poll counts a sample for the code that it is in. Code with enough samples is set aside, and
 * the interpreter surveys its method for some calls, together with the callees that could be inlined into it. Their
 * own profiles may come from another program, or from another phase of this one. */
#pragma once
#include "vm/code/sites.h"
#include "vm/tiering/entrance.h"

/* Counts a sample for the code at `offset`, if any lies there. */
void survey_sample(uint32_t offset);
/* Whether the interpreter should take over the loop that polls at `site`, in the code at `offset`. It should if that
 * code was found hot at an earlier sample, since a call that goes on for long would never reach the better version. */
bool survey_takes_loop(uint32_t offset, const Site *site);
/* For a method that is being interpreted anyway. */
void survey_begin(Method *method);
/* Ends the survey of a method, and lets its code run again. */
void survey_end(Method *method);
/* For a caller that is being surveyed: whether to interpret `callee` even if it has code. */
bool survey_includes(const Profile *caller, Method *callee);
