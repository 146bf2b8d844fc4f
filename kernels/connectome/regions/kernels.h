/* This folder's team kernels. Plain matrices are row-major, with a pitch in elements. */
#ifndef CONNECTOME_REGION_KERNELS_H
#define CONNECTOME_REGION_KERNELS_H

#include <connectome/series/standardise.h>

/* How many columns a unit takes where rows are too few or too long to be the units. */
enum { SHORT_STRETCH = 128, LONG_STRETCH = 1024 };

/* ---- Rows ---- */

/* A unit is a long stretch of a row. */
typedef struct {
    row_set in, out;
    int64_t columns;
    const double *factors; /* NULL: 1 */
} row_scaling_parameters;

/* A unit is a row. */
typedef struct {
    row_set in;
    int64_t columns;
    double *squares;
} row_squares_parameters;

extern const team_kernel scale_stretch_kernel, square_row_kernel;

/* ---- Means ---- */

/* A member is a row with a region, as region * rows + row. They ascend. */
typedef struct {
    row_set in, sums;
    int64_t rows, frames, regions;
    const int64_t *members;
    int64_t member_count;
    bool *is_finite; /* of each row */
    int64_t *counts;
    bool is_first;
} means_parameters;

/* Their units are a row, a short stretch of a region, and a region. */
extern const team_kernel check_finite_row_kernel, add_members_kernel, divide_region_kernel;

/* ---- Matrices ---- */

/* Entry (i, j) comes from scales[i] scales[j] raw(i, j), with i < j. */
typedef struct {
    bool is_covariance, fisher_z;
} entry_form;

/* A unit is a row of a slab that starts at row `first`. */
typedef struct {
    row_set raw_rows, raw_columns, out; /* the slab's rows, and the columns that mirror them */
    const double *scales;
    int64_t first, size;
    entry_form form;
} matrix_parameters;

/* The second puts ones on the diagonal of raw_rows, and the identity in `out`. */
extern const team_kernel write_matrix_row_kernel, prepare_inverse_row_kernel;

/* A batch of windows. Only the upper triangles of `raw` count. */
typedef struct {
    double *raw;         /* count x size x size */
    double *scales;      /* count x size: at first, the spreads that the rows have in each window */
    double *pivots;      /* count x size, for a partial correlation */
    const double *units; /* of each row, for a covariance */
    int64_t count, size, pivot;
    entry_form form;
    int64_t *singular_count;
    row_set out; /* the first window; its data may be NULL */
    int64_t window_stride;
    row_set moments;     /* the means, then the sums of squared deviations */
    row_set variability; /* its data is NULL until the last batch */
    int64_t earlier;     /* windows that the moments already have */
} window_batch;

/* Their units are a window, a row of a window, and a row. */
extern const team_kernel copy_pivot_kernel, scale_window_kernel;
extern const team_kernel eliminate_row_kernel, write_window_row_kernel;
extern const team_kernel add_moments_kernel;

/* Of an inverse of correlations: with more on its diagonal, rounding would show in the result. */
#define LARGEST_INFLATION 1e10

/* ---- Centrality ---- */

enum { BLOCK_ROWS = 32 };

/* B is the values with one more column, which is 1 in a live row. scores = B in, and out gets B'
 * scores. */
typedef struct {
    const float *values;
    const double *spreads, *in;
    int64_t rows, frames, pitch;
    double *scores, *out;
    double *block_sums; /* frames + 1 for each block of rows */
} centrality_parameters;

/* Their units are a block of rows, and a column. */
extern const team_kernel score_block_kernel, gather_column_kernel;

/* ---- States ---- */

enum { MOST_BATCHED_RESTARTS = 16 };

/* A unit is a row of a window. A packed window is what lies above its diagonal, then that. */
typedef struct {
    row_set in;
    int64_t window_stride, size;
    float *packed;
    int64_t pitch;
} packing_parameters;

/* Each window chooses one centre from each group. Distances lack the window's own square. A unit is
 * a window. */
typedef struct {
    const double *dots; /* parts x windows x centres, to be added over the parts */
    const double *squares;
    int64_t parts, windows, groups, group_size;
    const int32_t *current; /* groups x windows, as are the next two; -1 is none */
    int32_t *next;          /* both are NULL for groups of one */
    double *distances;
    int64_t current_pitch, next_pitch, distance_pitch;
    bool is_frozen; /* no window changes its centre */
} choosing_parameters;

/* A unit is a short stretch of the sums of one restart. */
typedef struct {
    const float *packed;
    double *sums;
    const int32_t *current, *next;
    int64_t packed_pitch, sum_pitch, current_pitch, next_pitch;
    int64_t windows, width, states;
    int slots[MOST_BATCHED_RESTARTS]; /* where each restart's sums are */
    bool clears, is_backwards;
} moving_parameters;

extern const team_kernel pack_row_kernel, choose_centres_kernel, move_windows_kernel;

#endif
