/* Matrices of any type and layout, and plain complex loops on them: the tests' reference. */
#ifndef TESTS_DENSE_H
#define TESTS_DENSE_H

#include <complex.h>
#include <sluice/sluice.h>

typedef double complex number;

typedef struct {
    sluice_type type;
    bool by_rows;
    int64_t rows, columns, leading;
    size_t bytes; /* with the gaps between its lines, which hold a marker */
    char *data;
} dense;

#define FOR_ELEMENTS(i, j, of)                                                                     \
    for (int64_t i = 0; (i) < (of).rows; (i)++)                                                    \
        for (int64_t j = 0; (j) < (of).columns; (j)++)

static inline bool has_imaginary_part(sluice_type type) {
    return type == SLUICE_C64 || type == SLUICE_C128;
}

double epsilon_of(sluice_type type);

/* Each part of each element is uniform in [-1, 1). */
dense dense_random(sluice_type type, int64_t rows, int64_t columns, bool by_rows, int64_t gap,
                   uint64_t *seed);
dense dense_clone(dense x);

/* An f64 matrix without gaps, whose memory is not yet touched. */
dense dense_unset(int64_t rows, int64_t columns, bool by_rows);

static inline double *dense_f64(dense x, int64_t row, int64_t column) {
    return (double *)x.data + (x.by_rows ? row * x.leading + column : row + column * x.leading);
}

number dense_get(dense x, int64_t row, int64_t column);
void dense_set(dense x, int64_t row, int64_t column, number value);

/* These give a new c128 matrix. */
dense dense_zeros(int64_t rows, int64_t columns);
dense dense_op(dense x, sluice_transpose trans);
dense dense_product(dense a, dense b);

/* Frees `x`, and gives op(x). */
dense dense_turned(dense x, sluice_transpose trans);

double dense_norm(dense x);              /* the largest sum of a column; NaN if there is one */
double dense_distance(dense a, dense b); /* the norm of their difference */
bool dense_gaps_are_intact(dense x);

sluice_array *dense_wrap(sluice_context *context, dense x);

#endif
