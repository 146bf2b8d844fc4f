/* These libraries are column-major, and see a row-major matrix as its transpose. So they are asked
 * for C' = op(B)' op(A)' + C'. */
#include "nvidia_blas.h"

#if BENCH_CUDA

#include "card.h"
#include "timing.h"

#include <cublasXt.h>
#include <cublas_v2.h>
#include <sluice/monitor.h>

static const double one = 1;

static sluice_status check(cublasStatus_t status, const char *function) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "%s failed: %s", function,
                       cublasGetStatusString(status));
}

static cublasOperation_t operation(const gemm_call *call, int operand) {
    return call->shape.transposed[operand] ? CUBLAS_OP_T : CUBLAS_OP_N;
}

static sluice_status resident_open(int card, void **handle) {
    SLUICE_TRY(cuda.select(card));
    cublasHandle_t made = NULL;
    SLUICE_TRY(check(cublasCreate(&made), "cublasCreate"));
    *handle = made;
    return SLUICE_OK;
}

static sluice_status resident_multiply(void *handle, const gemm_call *call, double *seconds) {
    double start = start_clock();
    SLUICE_TRY(check(cublasDgemm_64(handle, operation(call, B), operation(call, A), call->shape.n,
                                    call->shape.m, call->shape.k, &one, call->data[B],
                                    call->strides[B], call->data[A], call->strides[A], &one,
                                    call->data[C], call->strides[C]),
                     "cublasDgemm"));
    SLUICE_TRY(cuda.wait());
    *seconds = sluice_seconds() - start;
    return SLUICE_OK;
}

static void resident_close(void *handle) {
    cublasDestroy(handle);
}

static void xt_close(void *handle) {
    cublasXtDestroy(handle);
}

static sluice_status xt_open(int *cards, int card_count, int block, void **handle) {
    SLUICE_TRY(cuda.select(cards[0]));
    cublasXtHandle_t made = NULL;
    SLUICE_TRY(check(cublasXtCreate(&made), "cublasXtCreate"));
    sluice_status status =
        check(cublasXtDeviceSelect(made, card_count, cards), "cublasXtDeviceSelect");
    if (status == SLUICE_OK)
        status = check(cublasXtSetBlockDim(made, block), "cublasXtSetBlockDim");
    if (status == SLUICE_OK)
        *handle = made;
    else
        xt_close(made);
    return status;
}

/* The call returns when the result is back on the host. */
static sluice_status xt_multiply(void *handle, const gemm_call *call, double *seconds) {
    double start = start_clock();
    cublasStatus_t status =
        cublasXtDgemm(handle, operation(call, B), operation(call, A), call->shape.n, call->shape.m,
                      call->shape.k, &one, call->data[B], call->strides[B], call->data[A],
                      call->strides[A], &one, call->data[C], call->strides[C]);
    *seconds = sluice_seconds() - start;
    return check(status, "cublasXtDgemm");
}

const nvidia_blas_functions nvidia_blas = {.resident_open = resident_open,
                                           .resident_multiply = resident_multiply,
                                           .resident_close = resident_close,
                                           .xt_open = xt_open,
                                           .xt_multiply = xt_multiply,
                                           .xt_close = xt_close};

#else

const nvidia_blas_functions nvidia_blas = {0};

#endif
