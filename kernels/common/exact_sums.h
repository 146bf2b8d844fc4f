/* Sums that are the same in any order, because their terms are first rounded to a common grid. Both
 * gcc and nvcc compile this. */
#ifndef SLUICE_EXACT_SUMS_H
#define SLUICE_EXACT_SUMS_H

#include <math.h>
#include <on_both.h>

/* For a grid on which any sum of up to `bound` is exact. */
static inline double rounding_for(double bound) {
    return bound > 0 ? 3 * exp2(ceil(log2(bound))) : 0;
}

ON_BOTH double rounded_term(double term, double rounding) {
    return (term + rounding) - rounding;
}

#endif
