/* Time series, cleaned and standardised once for any number of correlations. Link with
 * libsluice_connectome. Calls block, and one thread uses a series at a time. */
#ifndef SLUICE_SERIES_H
#define SLUICE_SERIES_H

#include <sluice/ranks.h>

typedef enum { SLUICE_PEARSON, SLUICE_SPEARMAN, SLUICE_COVARIANCE } sluice_measure;

/* One least-squares fit to the frames that are kept removes all of these together. All zeros
 * removes the mean alone. */
typedef struct {
    int detrend;             /* the highest degree of polynomial */
    const double *confounds; /* row-major: a row for each frame, the censored ones too */
    int64_t confound_count;
    double high_pass, low_pass; /* in Hz: what lies below and above is removed; 0 is neither */
    double repetition_time;     /* in seconds; only those two need it */
    const bool *censored;       /* for each frame, whether to leave it out; or NULL */
} sluice_cleaning;

typedef struct {
    sluice_array *bold; /* f32 or f64 in any layout, with a row for each voxel or region */
    sluice_cleaning cleaning;
} sluice_run;

/* Each run is cleaned and standardised on its own, and then they are joined. For a covariance they
 * are only centred. Spearman's ranks are taken after cleaning, within each run. */
typedef struct {
    const sluice_run *runs; /* with equal numbers of rows */
    int64_t run_count;
    sluice_measure measure;
    /* Matrices by region need f64, and so do windows, since a row may vary far less within one than
     * it does over the run. Calls that work in f32 then make a copy, which the series keeps. */
    bool in_double;
    /* If given, the call is collective, and all give the same runs. Each rank reads and cleans only
     * its sluice_portion_of() the rows, in units of 1, and gets the others' parts, so that all have
     * the whole series. */
    sluice_ranks *ranks;
} sluice_series_source;

typedef struct sluice_series sluice_series;

/* It needs nothing of `source` afterwards. The values are a scratch array of the context. */
SLUICE_API sluice_status sluice_series_create(sluice_context *context,
                                              const sluice_series_source *source,
                                              sluice_series **series);

/* NULL is fine. Keeps sluice_last_error(). */
SLUICE_API void sluice_series_destroy(sluice_series *series);

/* A row that is constant, after cleaning too, or that has a value that is not finite, is dead: it
 * has no edges, and zeros in dense results. */
typedef struct {
    int64_t rows;
    int64_t frames;     /* that were kept, in all runs */
    int64_t regressors; /* independent ones that were removed, each run's mean among them */
    int64_t constant_rows, non_finite_rows;
    const double *spreads; /* of each row: positive, 0 if constant, or NaN; the series owns it */
} sluice_series_info;

SLUICE_API const sluice_series_info *sluice_series_describe(const sluice_series *series);

/* ---- Sliding windows ---- */

typedef enum {
    SLUICE_TAPER_NONE,
    SLUICE_TAPER_HAMMING, /* as numpy.hamming(length) */
    SLUICE_TAPER_HANN,    /* as numpy.hanning(length + 2)[1:-1] */
    SLUICE_TAPER_GAUSSIAN /* about the middle, with a deviation of length / 6 */
} sluice_taper;

/* In frames as they were recorded. No window spans two runs. A window loses its censored frames,
 * and is left out if that leaves fewer than half, or than 3. The taper gives the weights of a
 * weighted correlation, as numpy.cov's `aweights`. Spearman's ranks are taken in each window. */
typedef struct {
    int64_t length, step;
    sluice_taper taper;
} sluice_windows;

typedef struct {
    int64_t run, start; /* the first frame, within that run as it was recorded */
    int64_t frames;     /* that are kept */
} sluice_window;

/* The caller frees `list`. It is an error if there is no window. */
SLUICE_API sluice_status sluice_series_list_windows(const sluice_series *series,
                                                    const sluice_windows *windows,
                                                    sluice_window **list, int64_t *count);

/* A new series, in f32, of one window of that list. */
SLUICE_API sluice_status sluice_series_window(sluice_series *series, const sluice_windows *windows,
                                              const sluice_window *window, sluice_series **part);

/* How many times a row that is not dead is constant within a window. */
SLUICE_API sluice_status sluice_series_count_flat_windows(sluice_series *series,
                                                          const sluice_windows *windows,
                                                          int64_t *count);

#endif
