/* A part of an array as a matrix. Transposing and conjugating only change the description, so one
 * algorithm serves both layouts, both sides and both triangles. */
#ifndef SLUICE_BLAS_MATRIX_H
#define SLUICE_BLAS_MATRIX_H

#include <element_types.h>
#include <limits.h>
#include <sizes.h>
#include <sluice/estimate.h>

enum { ROWS, COLUMNS, DEPTH };

typedef struct {
    int64_t lo, hi;
} span;

typedef struct {
    sluice_array *array; /* NULL if there is none */
    int row_axis;
    bool by_columns; /* the elements of a column are adjacent */
    bool conjugated;
    bool dense; /* its lines are too far apart for a BLAS with 32-bit sizes, so tiles are copies */
    int64_t first[2], shape[2];
} matrix;

/* The piece of `size` that starts at `lo`, cut off at `end`. */
static inline span span_at(int64_t lo, int64_t size, int64_t end) {
    return (span){lo, least(lo + size, end)};
}

static inline sluice_type matrix_type(matrix x) {
    return sluice_array_extent(x.array)->type;
}

static inline matrix matrix_of(sluice_array *array) {
    if (!array)
        return (matrix){0};
    const sluice_extent *extent = sluice_array_extent(array);
    int inner = sluice_array_inner_axis(array);
    return (matrix){.array = array,
                    .by_columns = inner == 0,
                    .dense = extent->rank == 2 && sluice_array_stride(array, !inner) > INT_MAX,
                    .shape = {extent->shape[0], extent->rank == 2 ? extent->shape[1] : 1}};
}

static inline bool matrix_is_empty(matrix x) {
    return x.shape[ROWS] == 0 || x.shape[COLUMNS] == 0;
}

static inline double matrix_area(matrix x) {
    return x.array ? (double)x.shape[ROWS] * (double)x.shape[COLUMNS] : 0;
}

static inline matrix transposed(matrix x) {
    matrix turned = x;
    turned.row_axis = !x.row_axis;
    turned.by_columns = !x.by_columns;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        turned.first[axis] = x.first[!axis];
        turned.shape[axis] = x.shape[!axis];
    }
    return turned;
}

static inline matrix conjugated(matrix x) {
    x.conjugated = x.array && is_complex(matrix_type(x)) && !x.conjugated;
    return x;
}

static inline matrix adjoint(matrix x) {
    return conjugated(transposed(x));
}

static inline matrix part(matrix x, span rows, span columns) {
    x.first[ROWS] += rows.lo;
    x.first[COLUMNS] += columns.lo;
    x.shape[ROWS] = rows.hi - rows.lo;
    x.shape[COLUMNS] = columns.hi - columns.lo;
    return x;
}

static inline matrix rows_of(matrix x, span rows) {
    return part(x, rows, (span){0, x.shape[COLUMNS]});
}

static inline matrix columns_of(matrix x, span columns) {
    return part(x, (span){0, x.shape[ROWS]}, columns);
}

/* Its first rows and columns, or as many as it has. */
static inline matrix corner_of(matrix x, int64_t rows, int64_t columns) {
    return part(x, span_at(0, rows, x.shape[ROWS]), span_at(0, columns, x.shape[COLUMNS]));
}

static inline sluice_box matrix_box(matrix x) {
    sluice_box box = {0};
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        box.lo[axis ^ x.row_axis] = x.first[axis];
        box.hi[axis ^ x.row_axis] = x.first[axis] + x.shape[axis];
    }
    return box;
}

static inline int64_t matrix_granule(matrix x, int axis) {
    return x.array && (axis ^ x.row_axis) < sluice_array_extent(x.array)->rank
               ? sluice_array_granule(x.array, axis ^ x.row_axis)
               : 1;
}

/* As one tile. */
static inline sluice_tile_estimate matrix_estimate(matrix x, int device) {
    if (!x.array)
        return (sluice_tile_estimate){0};
    int64_t shape[] = {x.shape[x.row_axis], x.shape[!x.row_axis]};
    return sluice_estimate_tile(x.array, device, shape, x.dense);
}

#endif
