#include "nvidia_blas.h"

#if BENCH_CUDA

#include "card.h"
#include "timing.h"

#include <cublasXt.h>
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <sluice/monitor.h>
#include <stdlib.h>

static sluice_status check(cublasStatus_t status, const char *function) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "%s failed: %s", function,
                       cublasGetStatusString(status));
}

static sluice_status check_solver(cusolverStatus_t status, const char *function) {
    if (status == CUSOLVER_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "%s failed with status %d", function, (int)status);
}

static cublasOperation_t operation(sluice_transpose trans) {
    return trans == SLUICE_NO_TRANS ? CUBLAS_OP_N
           : trans == SLUICE_TRANS  ? CUBLAS_OP_T
                                    : CUBLAS_OP_C;
}

static cublasFillMode_t fill_mode(const sluice_blas_call *p) {
    return p->uplo == SLUICE_LOWER ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

/* The two libraries, and the types of a routine, differ only in name and in the types of pointers.
 */
#define COMPLEX(prefix, name, ...)                                                                 \
    (p->type == SLUICE_C64 ? prefix##C##name(handle, __VA_ARGS__)                                  \
                           : prefix##Z##name(handle, __VA_ARGS__))
#define TYPED(prefix, name, ...)                                                                   \
    (p->type == SLUICE_F32   ? prefix##S##name(handle, __VA_ARGS__)                                \
     : p->type == SLUICE_F64 ? prefix##D##name(handle, __VA_ARGS__)                                \
                             : COMPLEX(prefix, name, __VA_ARGS__))
#define EITHER(types, name, ...)                                                                   \
    (by_xt ? types(cublasXt, name, __VA_ARGS__) : types(cublas, name##_v2_64, __VA_ARGS__))

static cublasStatus_t call_blas(void *handle, bool by_xt, const sluice_blas_call *p) {
    cublasSideMode_t side = p->side == SLUICE_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    cublasDiagType_t diag = p->diag == SLUICE_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    cublasFillMode_t uplo = fill_mode(p);
    cublasOperation_t trans = operation(p->trans_a);
    const void *one = one_of(p->type);
    void *a = p->a, *b = p->b, *c = p->c;
    int64_t m = p->m, n = p->n, k = p->k, lda = p->lda, ldb = p->ldb, ldc = p->ldc;
    switch (p->routine) {
    case SLUICE_GEMM:
        return EITHER(TYPED, gemm, trans, operation(p->trans_b), m, n, k, one, a, lda, b, ldb, one,
                      c, ldc);
    case SLUICE_GEMV:
        return TYPED(cublas, gemv_v2_64, trans, m, n, one, a, lda, b, ldb, one, c, ldc);
    case SLUICE_SYMM:
        return EITHER(TYPED, symm, side, uplo, m, n, one, a, lda, b, ldb, one, c, ldc);
    case SLUICE_HEMM:
        return EITHER(COMPLEX, hemm, side, uplo, m, n, one, a, lda, b, ldb, one, c, ldc);
    case SLUICE_SYRK:
        return EITHER(TYPED, syrk, uplo, trans, n, k, one, a, lda, one, c, ldc);
    case SLUICE_HERK:
        return EITHER(COMPLEX, herk, uplo, trans, n, k, one, a, lda, one, c, ldc);
    case SLUICE_SYR2K:
        return EITHER(TYPED, syr2k, uplo, trans, n, k, one, a, lda, b, ldb, one, c, ldc);
    case SLUICE_HER2K:
        return EITHER(COMPLEX, her2k, uplo, trans, n, k, one, a, lda, b, ldb, one, c, ldc);
    case SLUICE_TRMM: /* in place, as the BLAS has it */
        return EITHER(TYPED, trmm, side, uplo, trans, diag, m, n, one, a, lda, b, ldb, b, ldb);
    case SLUICE_TRSM:
        return EITHER(TYPED, trsm, side, uplo, trans, diag, m, n, one, a, lda, b, ldb);
    default:
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
}

/* A handle serves calls of one shape. What cuSOLVER needs is made at the first, outside its time.
 */
typedef struct {
    int card;
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    cusolverDnParams_t parameters;
    void *pivots; /* on the card, with `info` after them */
    void *card_work, *host_work;
    size_t card_work_bytes, host_work_bytes;
} resident;

static cudaDataType data_type(const sluice_blas_call *p) {
    static const cudaDataType types[] = {[SLUICE_F32] = CUDA_R_32F,
                                         [SLUICE_F64] = CUDA_R_64F,
                                         [SLUICE_C64] = CUDA_C_32F,
                                         [SLUICE_C128] = CUDA_C_64F};
    return types[p->type];
}

static sluice_status prepare_solver(resident *own, const sluice_blas_call *p) {
    cudaDataType type = data_type(p);
    SLUICE_TRY(check_solver(cusolverDnCreate(&own->solver), "cusolverDnCreate"));
    SLUICE_TRY(check_solver(cusolverDnCreateParams(&own->parameters), "cusolverDnCreateParams"));
    if (p->routine == SLUICE_POTRF)
        SLUICE_TRY(check_solver(cusolverDnXpotrf_bufferSize(
                                    own->solver, own->parameters, fill_mode(p), p->n, type, p->a,
                                    p->lda, type, &own->card_work_bytes, &own->host_work_bytes),
                                "cusolverDnXpotrf_bufferSize"));
    if (p->routine == SLUICE_GETRF)
        SLUICE_TRY(check_solver(
            cusolverDnXgetrf_bufferSize(own->solver, own->parameters, p->m, p->n, type, p->a,
                                        p->lda, type, &own->card_work_bytes, &own->host_work_bytes),
            "cusolverDnXgetrf_bufferSize"));
    own->host_work = malloc(own->host_work_bytes + 1);
    if (!own->host_work)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for cuSOLVER's workspace");
    SLUICE_TRY(cuda.allocate(own->card, (int64_t)own->card_work_bytes + 1, &own->card_work));
    return cuda.allocate(own->card, (p->n + 1) * (int64_t)sizeof(int64_t), &own->pivots);
}

static cusolverStatus_t call_solver(const resident *own, const sluice_blas_call *p, int *info) {
    cudaDataType type = data_type(p);
    switch (p->routine) {
    case SLUICE_POTRF:
        return cusolverDnXpotrf(own->solver, own->parameters, fill_mode(p), p->n, type, p->a,
                                p->lda, type, own->card_work, own->card_work_bytes, own->host_work,
                                own->host_work_bytes, info);
    case SLUICE_POTRS:
        return cusolverDnXpotrs(own->solver, own->parameters, fill_mode(p), p->n, p->k, type, p->a,
                                p->lda, type, p->b, p->ldb, info);
    case SLUICE_GETRF:
        return cusolverDnXgetrf(own->solver, own->parameters, p->m, p->n, type, p->a, p->lda,
                                own->pivots, type, own->card_work, own->card_work_bytes,
                                own->host_work, own->host_work_bytes, info);
    default:
        return cusolverDnXgetrs(own->solver, own->parameters, operation(p->trans_a), p->n, p->k,
                                type, p->a, p->lda, own->pivots, type, p->b, p->ldb, info);
    }
}

static sluice_status run_solver(resident *own, const sluice_blas_call *call, double *seconds) {
    if (!own->solver)
        SLUICE_TRY(prepare_solver(own, call));
    int64_t pivot_bytes = call->n * (int64_t)sizeof(int64_t);
    int *card_info = (int *)((int64_t *)own->pivots + call->n);
    int info = 0;
    SLUICE_TRY(cuda.copy(own->card, card_info, &info, sizeof info));
    if (call->routine == SLUICE_GETRS)
        SLUICE_TRY(cuda.copy(own->card, own->pivots, call->pivots, pivot_bytes));
    double start = start_clock();
    SLUICE_TRY(check_solver(call_solver(own, call, card_info), "cuSOLVER"));
    SLUICE_TRY(cuda.wait());
    *seconds = sluice_seconds() - start;
    if (call->routine == SLUICE_GETRF)
        SLUICE_TRY(cuda.copy(own->card, call->pivots, own->pivots, pivot_bytes));
    SLUICE_TRY(cuda.copy(own->card, &info, card_info, sizeof info));
    return require_no_info(info);
}

static sluice_status prepare_blas(resident *own) {
    return own->blas ? SLUICE_OK : check(cublasCreate(&own->blas), "cublasCreate");
}

static sluice_status resident_run(void *handle, const sluice_blas_call *call, double *seconds) {
    resident *own = handle;
    if (is_solver(call->routine))
        return run_solver(own, call, seconds);
    SLUICE_TRY(prepare_blas(own));
    double start = start_clock();
    SLUICE_TRY(check(call_blas(own->blas, false, call), "cuBLAS"));
    SLUICE_TRY(cuda.wait());
    *seconds = sluice_seconds() - start;
    return SLUICE_OK;
}

static sluice_status resident_half_product(void *handle, int edge, const void *a, const void *b,
                                           void *c, double *seconds) {
    resident *own = handle;
    const float one = 1, zero = 0;
    SLUICE_TRY(prepare_blas(own));
    double start = start_clock();
    SLUICE_TRY(check(cublasGemmEx(own->blas, CUBLAS_OP_T, CUBLAS_OP_N, edge, edge, edge, &one, a,
                                  CUDA_R_16F, edge, b, CUDA_R_16F, edge, &zero, c, CUDA_R_16F, edge,
                                  CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                     "cublasGemmEx"));
    SLUICE_TRY(cuda.wait());
    *seconds = sluice_seconds() - start;
    return SLUICE_OK;
}

static sluice_status resident_open(int card, void **handle) {
    SLUICE_TRY(cuda.select(card));
    resident *made = calloc(1, sizeof *made);
    if (!made)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for a handle");
    made->card = card;
    *handle = made;
    return SLUICE_OK;
}

static void resident_close(void *handle) {
    resident *own = handle;
    if (own->blas)
        cublasDestroy(own->blas);
    if (own->parameters)
        cusolverDnDestroyParams(own->parameters);
    if (own->solver)
        cusolverDnDestroy(own->solver);
    cuda.release(own->card, own->pivots);
    cuda.release(own->card, own->card_work);
    free(own->host_work);
    free(own);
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
static sluice_status xt_run(void *handle, const sluice_blas_call *call, double *seconds) {
    double start = start_clock();
    cublasStatus_t status = call_blas(handle, true, call);
    *seconds = sluice_seconds() - start;
    return check(status, "the call");
}

const nvidia_blas_functions nvidia_blas = {.resident_open = resident_open,
                                           .resident_run = resident_run,
                                           .resident_half_product = resident_half_product,
                                           .resident_close = resident_close,
                                           .xt_open = xt_open,
                                           .xt_run = xt_run,
                                           .xt_close = xt_close};

#else

const nvidia_blas_functions nvidia_blas = {0};

#endif
