/* The natives of jdk.internal.vm.Continuation, on which the library builds virtual threads. */
#pragma once
#include "vm/core/threads/continuation.h"

extern const ContinuationHooks continuation_hooks __attribute__((visibility("hidden")));
