/* cuBLAS, cuSOLVER and cuBLASXt as runners, whose `self` is the handle. Calls are column-major. */
#ifndef BENCH_NVIDIA_BLAS_H
#define BENCH_NVIDIA_BLAS_H

#include "runner.h"

typedef struct {
    /* For operands on the card, and pivots on the host. */
    sluice_status (*resident_open)(int card, void **handle);
    runner *resident_run;
    /* c = a^T b of square f16 matrices, summed in f32. */
    sluice_status (*resident_half_product)(void *handle, int edge, const void *a, const void *b,
                                           void *c, double *seconds);
    void (*resident_close)(void *handle);
    /* For level 3 on operands on the host. */
    sluice_status (*xt_open)(int *cards, int card_count, int block, void **handle);
    runner *xt_run;
    void (*xt_close)(void *handle);
} nvidia_blas_functions;

/* Empty in a build without CUDA, where no card is ever found. */
extern const nvidia_blas_functions nvidia_blas;

#endif
