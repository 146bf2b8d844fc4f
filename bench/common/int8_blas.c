#include "int8_blas.h"

#if BENCH_CUDA

#include "card.h"
#include "timing.h"

#include <cublasLt.h>
#include <sluice/monitor.h>
#include <stdlib.h>

enum { MAX_ALGORITHMS = 8 };

static const size_t workspace_bytes = 32 << 20;

typedef struct {
    int8_product product;
    cublasLtHandle_t library;
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t factor, result;
    cublasLtMatmulHeuristicResult_t proposed[MAX_ALGORITHMS];
    void *workspace;
} multiplier;

static sluice_status check(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "cuBLASLt failed: %s", cublasLtGetStatusString(status));
}

static sluice_status describe(multiplier *own) {
    const cublasOperation_t transposed = CUBLAS_OP_T;
    int64_t edge = own->product.edge, depth = own->product.depth;
    SLUICE_TRY(check(cublasLtMatmulDescInit(&own->operation, CUBLAS_COMPUTE_32I, CUDA_R_32I)));
    SLUICE_TRY(check(cublasLtMatmulDescSetAttribute(&own->operation, CUBLASLT_MATMUL_DESC_TRANSA,
                                                    &transposed, sizeof transposed)));
    SLUICE_TRY(check(cublasLtMatrixLayoutInit(&own->factor, CUDA_R_8I, depth, edge, depth)));
    return check(cublasLtMatrixLayoutInit(&own->result, CUDA_R_32I, edge, edge, edge));
}

static sluice_status propose(multiplier *own, int *count) {
    cublasLtMatmulPreferenceOpaque_t limits;
    SLUICE_TRY(check(cublasLtMatmulPreferenceInit(&limits)));
    SLUICE_TRY(check(
        cublasLtMatmulPreferenceSetAttribute(&limits, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                             &workspace_bytes, sizeof workspace_bytes)));
    SLUICE_TRY(check(cublasLtMatmulAlgoGetHeuristic(
        own->library, &own->operation, &own->factor, &own->factor, &own->result, &own->result,
        &limits, MAX_ALGORITHMS, own->proposed, count)));
    return check(*count > 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED);
}

static sluice_status open_multiplier(const int8_product *product, void **handle,
                                     int *algorithm_count) {
    multiplier *own = calloc(1, sizeof *own);
    if (!own)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for a handle");
    *handle = own;
    own->product = *product;
    SLUICE_TRY(cuda.allocate(product->card, (int64_t)workspace_bytes, &own->workspace));
    SLUICE_TRY(check(cublasLtCreate(&own->library)));
    SLUICE_TRY(describe(own));
    return propose(own, algorithm_count);
}

static sluice_status multiply(void *handle, int algorithm, int calls, double *seconds) {
    multiplier *own = handle;
    const int8_product *p = &own->product;
    const int32_t one = 1, zero = 0;
    double start = start_clock();
    for (int call = 0; call < calls; call++)
        SLUICE_TRY(check(cublasLtMatmul(own->library, &own->operation, &one, p->a, &own->factor,
                                        p->b, &own->factor, &zero, p->c, &own->result, p->c,
                                        &own->result, &own->proposed[algorithm].algo,
                                        own->workspace, workspace_bytes, NULL)));
    SLUICE_TRY(cuda.wait());
    *seconds = sluice_seconds() - start;
    return SLUICE_OK;
}

static void close_multiplier(void *handle) {
    multiplier *own = handle;
    if (own->library)
        cublasLtDestroy(own->library);
    cuda.release(own->product.card, own->workspace);
    free(own);
}

const int8_blas_functions int8_blas = {
    .open = open_multiplier, .run = multiply, .close = close_multiplier};

#else

const int8_blas_functions int8_blas = {0};

#endif
