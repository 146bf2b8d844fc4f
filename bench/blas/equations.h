/* What each routine's result must satisfy. */
#ifndef BENCH_BLAS_EQUATIONS_H
#define BENCH_BLAS_EQUATIONS_H

#include "instance.h"

enum { MAX_TERMS = 3, MAX_FACTORS = 4 };

typedef struct {
    factor factors[MAX_FACTORS + 1];
} product;

/* The product `after`, of the operands as the call leaves them, is the sum of the products
 * `before`, of the operands as it finds them. */
typedef struct {
    product after, before[MAX_TERMS];
} equation;

equation equation_of(const instance *held);

#endif
