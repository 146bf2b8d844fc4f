/* /windows: where the sliding windows lie, and how they were made. */
#ifndef APPS_CORRELATE_WINDOWS_H
#define APPS_CORRELATE_WINDOWS_H

#include "analysis.h"

#include <math.h>

/* Headers hold a TR as f32, or rounded to the millisecond. */
static inline bool are_same_times(double first, double second) {
    return fabs(first - second) <= 1e-3 * first;
}

/* With --window: lists them in `study`, the output and the summary. */
sluice_status list_windows(analysis *study);

#endif
