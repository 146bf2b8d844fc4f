/* Freivalds' check for any routine: both sides of an equation between products of matrices are
 * applied to a random vector, at the cost of one pass over each factor. The vector is complex,
 * which for real matrices makes two. */
#ifndef BENCH_PROBE_H
#define BENCH_PROBE_H

#include "cyclic.h"
#include "generated.h"

typedef enum { WHOLE, TRIANGULAR, UNIT_TRIANGULAR, SYMMETRIC, HERMITIAN, INTERCHANGES } matrix_form;

typedef struct {
    const generated *matrix; /* NULL ends a product */
    matrix_form form;
    sluice_uplo triangle;        /* that holds the form */
    sluice_transpose trans;      /* 0 is SLUICE_NO_TRANS */
    const int64_t *pivots;       /* of INTERCHANGES, as LAPACK has them, for the rows of `matrix` */
    const cyclic_layout *layout; /* if `matrix` is one rank's part; the check is then collective */
} factor;

typedef struct {
    int64_t length; /* the longest edge of any factor */
    double *re, *im;
    double *squares; /* the sum of the squares of the terms, by which rounding errors go */
} probe;

/* It starts as zero. Destroy it after a failure too. */
sluice_status probe_create(int64_t length, probe *made);
void probe_destroy(probe *vector);

/* Adds the product of `factors` and the random vector, which is the same each time, to `sum`. */
sluice_status probe_add_product(const factor *factors, probe *sum);

/* Fails unless the product of `factors` gives `expected`, within the rounding in `type` of sums of
 * `terms` terms. `error` is raised to the worst row's, relative to the size of that row. */
sluice_status probe_check(const factor *factors, const probe *expected, int64_t terms,
                          double *error);

#endif
