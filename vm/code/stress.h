/* -Xjit:stress=deoptimize, which tests frame states and lazy deoptimization.
 *
 * Code that is compiled under it, for the JIT or for a snapshot, calls STUB_STRESS after each call, poll and stub that
 * is a safepoint, with the same state. Leaving the frame every time would never let a method get past its first site.
 * So each site has a counter, and deoptimizes on its first visit and on every 65,536th after that. The next call of the
 * method then gets one site further. */
#pragma once
#include "vm/code/frames.h"

/* For a site that is due, or while there are no counters yet. */
void stress_serve(Thread *t, StubFrame *frame);
