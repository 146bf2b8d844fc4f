/* Stock ScaLAPACK's pdgemm, on the same operands and the open grid. */
#ifndef BENCH_PDGEMM_PEERS_H
#define BENCH_PDGEMM_PEERS_H

#include "benchmark.h"
#include "nvblas.h"
#include "product.h"

typedef enum { OVER_OPENBLAS, OVER_NVBLAS, PEER_COUNT } peer_kind;

typedef struct {
    int64_t k;     /* that is timed; 0 to choose */
    int64_t depth; /* of an update; 0 for ScaLAPACK's own */
    nvblas_settings nvblas;
} peer_options;

/* Adds the reference to the present problem, and gives its rate, or NaN if it cannot run. */
sluice_status peer_measure(benchmark *bench, const blacs_calls *blacs,
                           const cyclic_product *product, const peer_options *options,
                           peer_kind kind, double *tflops);

#endif
