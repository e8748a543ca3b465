#include "samples.h"

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double samples_quantile(const Samples *samples, double share) {
    const size_t count = samples->count;
    if (!count) return 0;
    double *sorted = memcpy(memory_allocate(count * sizeof *sorted), samples->items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    const double position = share * (double)(count - 1);
    const size_t below = (size_t)position;
    double value = sorted[below];
    if (below + 1 < count) value += (position - (double)below) * (sorted[below + 1] - value);
    free(sorted);
    return value;
}

double samples_spread(const Samples *samples) {
    return (samples_quantile(samples, 0.75) - samples_quantile(samples, 0.25)) / samples_median(samples);
}
