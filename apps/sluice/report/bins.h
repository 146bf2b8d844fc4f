/* A matrix of any size as the means of its blocks, from a sample of each block. */
#ifndef APPS_BINS_H
#define APPS_BINS_H

#include "slice.h"

#include <sluice/results.h>

/* Zeros, with a sample for each block. */
void lay_out_bins(picture *image, int64_t rows, int64_t columns);

static inline int64_t bin_of(const picture *image, int side, int64_t index) {
    return index * image->samples[side] / image->shape[side];
}

/* `array` is as from open_unconverted(): a matrix, or a stack of them of which `layer` is taken. */
sluice_status bin_dense(sluice_array *array, int64_t layer, picture *image);

/* An entry that is not stored counts as 0, and an upper triangle is mirrored. */
sluice_status bin_sparse(const sluice_csr *matrix, picture *image);

#endif
