/* The inside of a series. */
#ifndef CONNECTOME_SERIES_H
#define CONNECTOME_SERIES_H

#include <sluice/series.h>
#include <sluice/task.h>

typedef struct {
    int64_t first, count; /* among the series' frames */
    int64_t recorded;     /* before censoring */
} run_span;

struct sluice_series {
    sluice_context *context;
    sluice_measure measure;
    sluice_series_info info;
    /* Rows x frames, row-major. A live row has mean 0 and norm 1, and a dead one is zeros, so r is
     * a dot product, and a covariance is r times the two spreads. */
    sluice_array *values;
    double *spreads;
    run_span *runs;
    int64_t run_count;
    int64_t *times; /* of each frame, within its run as it was recorded */
};

#endif
