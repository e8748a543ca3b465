/* Choosing C code by the processor's features. */
#pragma once
#include "base/check.h"
#include <sys/platform/x86.h>

/* As the C library found it at start, since asking the processor is slow in a virtual machine. */
#define CPU_HAS(feature) (CACHED(1 + CPU_FEATURE_ACTIVE(feature)) - 1)
/* For a function that may be called only where the processor has `features`. */
#define NEEDS(features) __attribute__((target(features)))
