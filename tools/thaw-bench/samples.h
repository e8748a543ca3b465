/* Repeated measurements of one time. */
#pragma once
#include "base/memory.h"

typedef VEC(double) Samples;

/* The value below which `share` of the samples lie, interpolated between the two nearest. 0 if there are none. */
double samples_quantile(const Samples *samples, double share);
static inline double samples_median(const Samples *samples) { return samples_quantile(samples, 0.5); }
/* The interquartile range as a share of the median. */
double samples_spread(const Samples *samples);
