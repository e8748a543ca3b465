/* What link.c needs of the linkers that linker.c runs. */
#pragma once
#include "vm/core/threads/thread.h"

/* Makes each call of a linker that no other thread knows yet throw a copy of the pending LinkageError. */
void linker_fail(Thread *t, const Method *linker);
