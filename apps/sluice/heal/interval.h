/* The mean of a few samples, and its 95% confidence interval by Student's t. */
#ifndef APPS_HEAL_INTERVAL_H
#define APPS_HEAL_INTERVAL_H

#include <stdint.h>

typedef struct {
    double mean, low, high;
} interval;

/* How many standard errors the interval of `count` samples reaches; 0 for a single sample. */
double interval_reach(int64_t count);

/* Of samples that lie `stride` apart. Equal samples give exactly their value. */
interval interval_of(const double *samples, int64_t count, int64_t stride, double reach);

#endif
