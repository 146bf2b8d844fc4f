/* Checks a solution with a stencil that shares nothing with the library's. */
#ifndef BENCH_POISSON_RESIDUAL_H
#define BENCH_POISSON_RESIDUAL_H

#include "grid/field.h"

/* div(k grad u) = f with unit spacing and boundary values of zero. */
typedef struct {
    const field *f, *u;
    const field *medium;    /* k, which is 0 outside a mask; of rank 0 where k is 1 */
    const char *boundaries; /* as the library takes them */
    double tolerance;       /* on the relative residual */
    double roundings;       /* it may also be this many times eps |A| |u| */
} poisson_claim;

/* Sets the 2-norm of the residual over that of f. Fails if it is too large, if u is not 0 outside
 * the mask, or if no Dirichlet face fixes u and its mean is not 0. */
sluice_status residual_check(const poisson_claim *claim, double *residual);

#endif
