/* The textbook's formula, for series with a mean near 0. */
#ifndef TESTS_BENCH_PEARSON_H
#define TESTS_BENCH_PEARSON_H

#include "correlate/bold.h"

#include <math.h>

static inline double pearson(const bold_data *bold, int64_t first, int64_t second) {
    double n = (double)bold->frames, sx = 0, sy = 0, xx = 0, yy = 0, xy = 0;
    for (int64_t t = 0; t < bold->frames; t++) {
        double x = bold->values[first * bold->frames + t];
        double y = bold->values[second * bold->frames + t];
        sx += x, sy += y, xx += x * x, yy += y * y, xy += x * y;
    }
    return (n * xy - sx * sy) / sqrt((n * xx - sx * sx) * (n * yy - sy * sy));
}

#endif
