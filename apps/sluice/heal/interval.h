/* The mean of a few samples, and its 95% confidence interval by Student's t. */
#ifndef APPS_HEAL_INTERVAL_H
#define APPS_HEAL_INTERVAL_H

#include <stdint.h>

typedef struct {
    double mean, low, high;
} interval;

/* How many standard errors the interval of `count` samples reaches; 0 for a single sample. */
double interval_reach(int64_t count);

/* Welford's method for `length` quantities, which start from zeros: adds a sample of each to the
 * `earlier` ones. Equal samples give exactly their value. */
void interval_add(double *means, double *squares, const double *samples, int64_t length,
                  int64_t earlier);

interval interval_of(double mean, double squares, int64_t count, double reach);

#endif
