/* Connectivity by region and over time, and centrality. Link with libsluice_connectome. Calls
 * block. Arrays may have any layout and be files of any size, and results are in their memory or
 * store on return. Plain pointers are to host memory. */
#ifndef SLUICE_REGIONS_H
#define SLUICE_REGIONS_H

#include <sluice/series.h>

/* `bold` is f32 or f64, rows x frames, and `means` f64, regions x frames. `region_of` has each
 * row's region, or -1 for none. A row with a value that is not finite is skipped. `counts`, which
 * may be NULL, gets each region's number of rows; one with none is zeros. */
SLUICE_API sluice_status sluice_region_means(sluice_context *context, sluice_array *bold,
                                             const int32_t *region_of, sluice_array *means,
                                             int64_t *counts);

/* ---- From a series that is `in_double`, with R rows ---- */

/* The cleaned series into an f64 array of R x frames, with zeros for dead rows. Only those of a
 * covariance keep their units: the others have a standard deviation of 1. */
SLUICE_API sluice_status sluice_region_series(sluice_series *series, sluice_array *cleaned);

#define SLUICE_LEDOIT_WOLF (-1.0)

/* All zeros is the series' own measure. A covariance takes none of these. */
typedef struct {
    bool fisher_z;    /* values are atanh(r), at most 8.4 in size, and the diagonal is 0 */
    bool partial;     /* from the inverse of (1 - shrinkage) r + shrinkage I, over the live rows */
    double shrinkage; /* from 0 to 1, or SLUICE_LEDOIT_WOLF to estimate it; only with `partial` */
} sluice_region_options;

/* `matrix` is f64, R x R, and exactly symmetric. `shrinkage`, which may be NULL, gets what was
 * used. A matrix with no inverse is an error of the input. */
SLUICE_API sluice_status sluice_region_matrix(sluice_series *series,
                                              const sluice_region_options *options,
                                              sluice_array *matrix, double *shrinkage);

/* Either array may be NULL. A row that is constant within a window has zeros there. */
typedef struct {
    sluice_array *matrices;    /* f32 or f64, W x R x R, as sluice_series_list_windows() lists */
    sluice_array *variability; /* f64, R x R: numpy.std of each entry over the windows */
    int64_t flat_count;        /* set by the call: how often a live row was constant in a window */
} sluice_window_matrices;

/* A partial correlation needs its shrinkage as a number here. */
SLUICE_API sluice_status sluice_region_windows(sluice_series *series, const sluice_windows *windows,
                                               const sluice_region_options *options,
                                               sluice_window_matrices *results);

/* ---- Centrality ---- */

/* The leading eigenvector of (1 + r) / 2 over the live rows, with a 2-norm of 1: a value for each
 * row, and 0 for a dead one. The series is not a covariance. */
SLUICE_API sluice_status sluice_centrality(sluice_series *series, double *centrality);

/* ---- Recurring states ---- */

/* A window follows the one before it if it has the same run and starts `step` frames later. No
 * visit or transition goes over any other join. */
typedef struct {
    sluice_array *matrices; /* f32 or f64, W x R x R; only what is above the diagonal counts */
    const sluice_window *windows; /* W of them, or NULL if each follows the one before */
    int64_t step;
} sluice_subject;

typedef struct {
    const sluice_subject *subjects;
    int64_t subject_count;
    int64_t state_count;     /* K, from 1 to 1000 */
    int64_t restarts;        /* the best is kept; 0 is 10 */
    int64_t most_iterations; /* of each; 0 is 300 */
    uint64_t seed;
} sluice_cohort;

/* States are numbered from 0 by falling occupancy over the cohort, and none is empty. */
typedef struct {
    double *centroids;    /* K x R x R: the mean of a state's windows, symmetric */
    int32_t *sequence;    /* each window's state, subject after subject */
    double *occupancy;    /* subjects x K: the share of a subject's windows */
    double *dwell;        /* subjects x K: the mean length of a visit in windows; 0 with none */
    int64_t *visits;      /* subjects x K */
    int64_t *transitions; /* subjects x K x K: from a row to a column, staying on the diagonal */
    int64_t window_count;
    double inertia; /* the sum of the windows' squared distances from their centroids */
    int64_t iterations;
    bool converged; /* the best restart came to rest within `most_iterations` */
} sluice_states;

/* k-means over the windows of all subjects. The call allocates what `states` points to. */
SLUICE_API sluice_status sluice_states_fit(sluice_context *context, const sluice_cohort *cohort,
                                           sluice_states *states);

/* Also fine after a failed fit. */
SLUICE_API void sluice_states_free(sluice_states *states);

#endif
