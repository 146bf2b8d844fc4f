/* Whole rows of the correlation matrix in f64, computed without Sluice. */
#ifndef BENCH_CORRELATE_SAMPLE_H
#define BENCH_CORRELATE_SAMPLE_H

#include "bold.h"

enum { SAMPLED_ROWS = 200, NOT_SAMPLED = -1 };

typedef enum { AS_GIVEN, AS_RANKS, AS_CLEANED } preparation;

typedef struct {
    int64_t count, voxels;
    int64_t rows[SAMPLED_ROWS]; /* rising; the first and the last voxel are among them */
    int32_t *place_of;          /* each voxel's place in `rows`, or NOT_SAMPLED */
    double *r;                  /* count x voxels, with NaN on the diagonal */
} row_sample;

/* Destroy it after a failure too. */
sluice_status sample_create(const bold_data *bold, preparation prepared, row_sample *made);
void sample_destroy(row_sample *sample);

static inline const double *sample_row(const row_sample *sample, int64_t place) {
    return sample->r + place * sample->voxels;
}

int64_t count_above(const double *values, int64_t length, double cut);

/* The value that `count` of them are above, to within 1e-8. */
double cut_that_keeps(const double *values, int64_t length, int64_t count);

#endif
