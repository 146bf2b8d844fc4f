/* Tiles as the loops and kernels of this folder see them. Both gcc and nvcc compile this. */
#ifndef SLUICE_BLAS_GRID_H
#define SLUICE_BLAS_GRID_H

#include <element_types.h>
#include <on_both.h>
#include <sluice/task.h>

typedef struct {
    char *data;
    sluice_type type;
    int64_t rows, columns;
    int64_t row_step, column_step; /* in elements */
} grid;

/* Swap i exchanges row `first + i` of a tile with row `pivots[i] - base`. */
typedef struct {
    const int64_t *pivots;
    int64_t count, first, base;
    bool backwards;
} row_swaps;

/* What the factorisation of one tile, which starts at row `offset`, has to tell the whole. */
typedef struct {
    grid factor;
    int64_t offset;
    int64_t *info;
    int64_t *pivots; /* NULL for Cholesky */
} factor_outcome;

/* Not every library stops at a NaN, as LAPACK does. */
ON_BOTH bool diagonal_is_positive(const grid *factor, int64_t i) {
    int64_t parts = is_complex(factor->type) ? 2 : 1;
    int64_t at = i * (factor->row_step + factor->column_step) * parts;
    if (is_single(factor->type))
        return ((const float *)factor->data)[at] > 0;
    return ((const double *)factor->data)[at] > 0;
}

/* The first failure of all is the one that counts. */
ON_BOTH void note_info(const factor_outcome *outcome, int64_t own) {
    if (*outcome->info == 0 && own > 0)
        *outcome->info = outcome->offset + own;
}

#endif
