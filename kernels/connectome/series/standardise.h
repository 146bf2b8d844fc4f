/* The kernel that centres and scales rows, for a run, a whole series or a window. */
#ifndef CONNECTOME_STANDARDISE_H
#define CONNECTOME_STANDARDISE_H

#include <common/teams/teams.h>

typedef struct {
    void *data;
    bool is_double;
    int64_t row_stride, frame_stride;
} row_set;

ELEMENTAL double cell_at(row_set rows, int64_t row, int64_t column) {
    int64_t at = row * rows.row_stride + column * rows.frame_stride;
    return rows.is_double ? ((const double *)rows.data)[at] : ((const float *)rows.data)[at];
}

typedef enum {
    ONLY_CENTRED, /* these two leave NaN in a row that is not finite, for a later step to find */
    UNIT_VARIANCE,
    UNIT_NORM /* and zeros in a dead row */
} row_scaling;

/* Frame t weighs taper[times[t] - start]. */
typedef struct {
    const double *taper; /* NULL: all weigh 1 */
    const int64_t *times;
    int64_t start;
    double sum, sum_of_squares;
} frame_weights;

/* A unit is a row. `out` may be `in`. */
typedef struct {
    row_set in, out;
    int64_t frames;
    const int64_t *picks; /* the frame of `in` that each comes from; NULL: the same */
    frame_weights weights;
    bool ranked;
    row_scaling scaling;
    bool is_residual; /* `spreads` has those from before cleaning, to tell what is only rounding */
    double *spreads;  /* gets each row's, or is NULL */
    double *workspace;
} standardise_parameters;

extern const team_kernel standardise_kernel;

static inline int64_t standardise_workspace(int64_t rows, int64_t frames, bool ranked) {
    return rows * frames * (ranked ? 2 : 1) * (int64_t)sizeof(double);
}

/* Of a 2-D tile, from its row `row` and its frame `frame`. */
static inline row_set rows_of(const sluice_tile *tile, int64_t row, int64_t frame) {
    int64_t offset = row * tile->strides[0] + frame * tile->strides[1];
    row_set rows = {(char *)tile->data + offset * sluice_type_size(tile->type),
                    tile->type == SLUICE_F64, tile->strides[0], tile->strides[1]};
    return rows;
}

/* A unit is a row, which gets the number of windows in which it is constant. */
typedef struct {
    row_set in;
    const int64_t *spans; /* of each window: its first frame and its count */
    int64_t window_count;
    int64_t *counts;
} flat_windows_parameters;

extern const team_kernel flat_windows_kernel;

#endif
