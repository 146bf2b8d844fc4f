/* The factors of a square matrix, in a scratch array, so that the matrix itself is only read. */
#ifndef APPS_SOLVE_FACTORS_H
#define APPS_SOLVE_FACTORS_H

#include "job/tidying.h"

#include <sluice/matrix.h>

typedef enum { BY_LU, BY_CHOLESKY } solve_method;

typedef struct {
    sluice_context *context;
    solve_method method;
    sluice_array *values, *pivots;
} factors;

/* `info` is LAPACK's. Destroy the factors after a failure too. */
sluice_status factors_create(sluice_context *context, solve_method method, sluice_array *a,
                             factors *made, int64_t *info);

/* As destroy_after(). */
sluice_status factors_destroy(sluice_status status, factors *held);

/* X = inverse of op(A), times B. `b` is NULL for X itself. */
sluice_status factors_solve(const factors *held, sluice_transpose trans, sluice_array *b,
                            sluice_array *x);

/* The reciprocal of the condition number in the 1-norm, given the `norm` of A. Like LAPACK's
 * estimate it is never too small, and near the truth if one direction is almost singular. */
sluice_status factors_estimate_rcond(const factors *held, double norm, double *rcond);

#endif
