/* A product of tiles in the terms of a column-major BLAS. */
#ifndef SLUICE_MATRIX_CALL_H
#define SLUICE_MATRIX_CALL_H

#include <sluice/task.h>

typedef struct {
    char *data;
    bool transposed;
    int64_t leading;
} matrix;

typedef struct {
    sluice_type type;
    int64_t m, n, k;
    double alpha, beta;
    matrix a, b, c;
} gemm_call;

sluice_status host_gemm(const gemm_call *product, int threads);

/* cuBLAS is loaded when a card first needs it. These three are only in a build with CUDA. */
sluice_status card_blas_create(void *stream, void **handle);
void card_blas_destroy(void *handle);
sluice_status card_gemm(const gemm_call *product, const sluice_call *call);

#endif
