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
    /* A copy of some frames of `values`, for the next few windows; or NULL. */
    sluice_array *stretch;
    int64_t stretch_first;
    sluice_series *single; /* the same in f32, once it has been asked for */
};

static inline int64_t live_rows(const sluice_series *series) {
    return series->info.rows - series->info.constant_rows - series->info.non_finite_rows;
}

static inline sluice_type series_type(const sluice_series *series) {
    return sluice_array_extent(series->values)->type;
}

/* With values, times and runs still to be written. Destroy it whatever the result. */
sluice_status series_new(sluice_context *context, sluice_measure measure,
                         const sluice_extent *extent, int64_t run_count, sluice_series **series);

/* Gives `made` to the caller, or destroys it if `status` is a failure. Returns that. */
sluice_status series_hand_over(sluice_series *made, sluice_status status, sluice_series **series);

/* The rows that rank `index` cleans. */
sluice_portion series_part_of(const sluice_series *series, const sluice_ranks *ranks, int index);

/* Collective. Each rank has made the values and spreads of its part, and gets the others'. */
sluice_status series_share(sluice_series *series, sluice_ranks *ranks);

/* Once the spreads are known. */
void series_count_dead_rows(sluice_series *series);

/* A new series of evenly spaced rows: at most `rows` of them, and more than half as many.
 * Destroy it whatever the result. */
sluice_status series_sample(sluice_series *series, int64_t rows, sluice_type type,
                            sluice_series **sample);

/* The series itself if it is in f32, and else a copy that it owns. */
sluice_status series_in_single(sluice_series *series, sluice_series **single);

/* A dense array of one axis over host memory. */
sluice_status wrap_list(sluice_context *context, sluice_type type, const void *data, int64_t count,
                        sluice_access access, sluice_array **array);

#endif
