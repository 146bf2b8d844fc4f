/* The finite-volume matrix of an equation, from the definition and with no code of the solvers. */
#ifndef TESTS_POISSON_STENCIL_H
#define TESTS_POISSON_STENCIL_H

#include "equation.h"

/* The sum of weight (u[neighbour] - u[cell]), less sink u[cell], plus inflow, is f. Times the
 * volume, the weights are symmetric. A cell outside the mask has no terms and no volume. */
typedef struct {
    int links;
    int64_t neighbours[6];
    double weights[6];
    double sink, inflow, volume;
} stencil_row;

stencil_row stencil_row_of(const equation *problem, int64_t cell);

/* The connected parts on which u is only defined up to a constant. */
typedef struct {
    int64_t count;
    int64_t *of_cell; /* from 0, or -1 for a cell in no such part */
    double *volumes;  /* of each cell */
} singular_parts;

singular_parts singular_parts_of(const equation *problem);
void singular_parts_free(singular_parts *parts);

/* Subtracts each part's mean over its volume, and gives the largest in magnitude. */
double singular_parts_centre(const equation *problem, const singular_parts *parts, double *values);

/* Shifts f on each singular part so that a solution exists, and gives the largest shift. */
double equation_balance(equation *problem);

/* 2-norms. `source` is that of f less the inflow, and `terms` is |A| |u| + |f| + |inflow|, of which
 * rounding leaves a share in the residual. */
typedef struct {
    double residual, f, source, terms;
} residual_norms;

residual_norms residual_of(const equation *problem, const double *u);

#endif
