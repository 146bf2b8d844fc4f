/* An f64 matrix in host memory or in a file, outside any timed context. */
#ifndef BENCH_GEMM_MATRIX_H
#define BENCH_GEMM_MATRIX_H

#include <sluice/datasets.h>

typedef struct {
    double *data;                       /* dense and row-major, or NULL */
    const sluice_dataset_info *dataset; /* or NULL; with neither, there is no matrix */
    sluice_extent extent;
} matrix;

typedef void tile_visitor(const sluice_tile *tile, void *self);

/* Shows each element once: a matrix in memory as one tile, and a file's in pieces. */
sluice_status matrix_visit(const matrix *source, tile_visitor *visit, void *self);

/* Writes a new file with one random dataset. */
sluice_status matrix_generate_file(const char *path, const sluice_extent *extent, uint64_t seed);

#endif
