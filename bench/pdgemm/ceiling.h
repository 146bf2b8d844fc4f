/* The same product by sluice_dgemm on the first rank, which has its whole node meanwhile. */
#ifndef BENCH_PDGEMM_CEILING_H
#define BENCH_PDGEMM_CEILING_H

#include "benchmark.h"
#include "product.h"

/* Adds the reference to the present problem. `product` needs no operands, and lends them if it has
 * all. The rate is NaN on the other ranks, and where the node cannot hold the operands. */
sluice_status ceiling_measure_alone(benchmark *bench, const sweep_point *point,
                                    const cyclic_product *product, double *tflops);

#endif
