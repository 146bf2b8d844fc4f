/* The reference for small grids: Cholesky's elimination within the band of each row. */
#ifndef TESTS_POISSON_ELIMINATION_H
#define TESTS_POISSON_ELIMINATION_H

#include "equation.h"

/* The solution of a balanced equation, with zero mean on singular parts. The caller frees it. */
double *eliminate(const equation *problem);

#endif
