#include "library.h"
#include "symbols.h"

#include <cublas_v2.h>
#include <pthread.h>

#define CUBLAS_FUNCTIONS(X)                                                                        \
    X(cublasCreate_v2)                                                                             \
    X(cublasDestroy_v2)                                                                            \
    X(cublasSetStream_v2)                                                                          \
    X(cublasSetWorkspace_v2)                                                                       \
    X(cublasSetMathMode)                                                                           \
    X(cublasGemmEx_64)                                                                             \
    X(cublasGetStatusString)
#define LOOK_UP(name) *(void **)&cublas.name = dlsym(library, #name);

static struct { CUBLAS_FUNCTIONS(DECLARE) } cublas;
static routine_table routines;
static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static const char library_name[] = "libcublas.so." TEXT_OF(CUBLAS_VER_MAJOR);

static void load(void) {
    void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        CUBLAS_FUNCTIONS(LOOK_UP)
        look_up_routines(library, "cublas", "SDCZ", "_v2_64", routines);
    }
}

static sluice_status checked(cublasStatus_t status, const char *doing) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(status == CUBLAS_STATUS_ALLOC_FAILED ? SLUICE_ERROR_MEMORY
                                                            : SLUICE_ERROR_DEVICE,
                       "cuBLAS cannot %s: %s", doing, cublas.cublasGetStatusString(status));
}

sluice_status sluice_card_blas_load(void) {
    pthread_once(&load_once, load);
    if (!cublas.cublasCreate_v2)
        return card_library_is_missing(library_name);
    return SLUICE_OK;
}

sluice_status sluice_card_blas_create(void *stream, void **handle) {
    SLUICE_TRY(sluice_card_blas_load());
    SLUICE_TRY(checked(cublas.cublasCreate_v2((cublasHandle_t *)handle), "start"));
    /* The default mode keeps full precision: no TF32, and no emulation. */
    cublas.cublasSetMathMode(*handle, CUBLAS_DEFAULT_MATH);
    cublas.cublasSetStream_v2(*handle, stream);
    return SLUICE_OK;
}

void sluice_card_blas_destroy(void *handle) {
    cublas.cublasDestroy_v2(handle);
}

static cublasOperation_t operation_of(sluice_transpose trans) {
    return trans == SLUICE_NO_TRANS ? CUBLAS_OP_N
           : trans == SLUICE_TRANS  ? CUBLAS_OP_T
                                    : CUBLAS_OP_C;
}

/* The f64 prototype stands for all four. */
#define AS(name) ((__typeof__(name##_v2_64) *)routines[p->routine][p->type])

static cublasStatus_t dispatch(cublasHandle_t handle, const library_call *p) {
    cublasSideMode_t side = p->right ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT;
    cublasFillMode_t uplo = p->lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    cublasDiagType_t diag = p->unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    cublasOperation_t trans = operation_of(p->a.trans);
    const double *alpha = p->alpha.in_double, *beta = p->beta.in_double;
    double *a = (double *)p->a.data, *b = (double *)p->b.data, *c = (double *)p->c.data;
    int64_t lda = p->a.leading, ldb = p->b.leading, ldc = p->c.leading;
    switch (p->routine) {
    case SLUICE_GEMM:
        return AS(cublasDgemm)(handle, trans, operation_of(p->b.trans), p->m, p->n, p->k, alpha, a,
                               lda, b, ldb, beta, c, ldc);
    case SLUICE_GEMV:
        return AS(cublasDgemv)(handle, trans, p->m, p->n, alpha, a, lda, b, ldb, beta, c, ldc);
    case SLUICE_SYMM:
    case SLUICE_HEMM:
        return AS(cublasDsymm)(handle, side, uplo, p->m, p->n, alpha, a, lda, b, ldb, beta, c, ldc);
    case SLUICE_SYRK:
    case SLUICE_HERK:
        return AS(cublasDsyrk)(handle, uplo, trans, p->n, p->k, alpha, a, lda, beta, c, ldc);
    case SLUICE_SYR2K:
    case SLUICE_HER2K:
        return AS(cublasDsyr2k)(handle, uplo, trans, p->n, p->k, alpha, a, lda, b, ldb, beta, c,
                                ldc);
    case SLUICE_TRMM:
        return AS(cublasDtrmm)(handle, side, uplo, trans, diag, p->m, p->n, alpha, a, lda, c, ldc,
                               c, ldc);
    default:
        return AS(cublasDtrsm)(handle, side, uplo, trans, diag, p->m, p->n, alpha, a, lda, c, ldc);
    }
}

/* Some routines fail with no workspace. Small tiles have none, and get the handle's own, which
 * setting the stream brings back. */
sluice_status card_blas(const library_call *blas, const sluice_call *call) {
    size_t bytes = (size_t)call->workspace_bytes;
    SLUICE_TRY(checked(bytes > 0 ? cublas.cublasSetWorkspace_v2(call->state, call->workspace, bytes)
                                 : cublas.cublasSetStream_v2(call->state, call->stream),
                       "take its workspace"));
    return checked(dispatch(call->state, blas), "compute a tile");
}

sluice_status sluice_card_dots(const sluice_dots *dots, const sluice_call *call) {
    const library_call p = library_call_for_dots(dots);
    if (!dots->from_halves)
        return card_blas(&p, &(sluice_call){.stream = call->stream, .state = call->state});
    SLUICE_TRY(checked(cublas.cublasSetStream_v2(call->state, call->stream), "take its workspace"));
    return checked(cublas.cublasGemmEx_64(call->state, CUBLAS_OP_T, CUBLAS_OP_N, p.m, p.n, p.k,
                                          &p.alpha, p.a.data, CUDA_R_16F, p.a.leading, p.b.data,
                                          CUDA_R_16F, p.b.leading, &p.beta, p.c.data, CUDA_R_32F,
                                          p.c.leading, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                   "compute a tile");
}
