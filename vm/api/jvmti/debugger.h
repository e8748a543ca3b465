/* The events of running threads. */
#pragma once
#include "vm/core/threads/debugging.h"

extern const DebuggerHooks debugger_hooks;
/* At the end of boot, before VMInit. */
void debugger_prepare(Thread *t);
