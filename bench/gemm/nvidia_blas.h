/* cuBLAS and cuBLASXt as multipliers, whose `self` is the handle. */
#ifndef BENCH_GEMM_NVIDIA_BLAS_H
#define BENCH_GEMM_NVIDIA_BLAS_H

#include "operands.h"

typedef struct {
    /* For operands on the card. */
    sluice_status (*resident_open)(int card, void **handle);
    multiplier *resident_multiply;
    void (*resident_close)(void *handle);
    /* For operands on the host. */
    sluice_status (*xt_open)(int *cards, int card_count, int block, void **handle);
    multiplier *xt_multiply;
    void (*xt_close)(void *handle);
} nvidia_blas_functions;

/* Empty in a build without CUDA, where no card is ever found. */
extern const nvidia_blas_functions nvidia_blas;

#endif
