/* Leaving out an x86-64 instruction whose access to memory has faulted. A signal handler may call in. */
#pragma once
#include <stdbool.h>
#include <ucontext.h>

/* Makes the interrupted code go on after the instruction. A load of an integer gives zero, since code may count on the
 * range of a narrow one, and a compare-and-swap succeeds, so that no loop waits for it. Any other register keeps what
 * it had. False for a jump, call, push or pop through memory, which cannot be left out. */
bool x86_skip_access(mcontext_t *context);
