/* cuBLAS is loaded on first use: it is large, and a host with no card need not have it. */
#include "matrix_call.h"

#include <cublas_v2.h>
#include <dlfcn.h>
#include <pthread.h>

#define TEXT(token) #token
#define TEXT_OF(macro) TEXT(macro)
#define CUBLAS_FUNCTIONS(X)                                                                        \
    X(cublasCreate_v2)                                                                             \
    X(cublasDestroy_v2)                                                                            \
    X(cublasSetStream_v2)                                                                          \
    X(cublasSetWorkspace_v2)                                                                       \
    X(cublasSetMathMode)                                                                           \
    X(cublasGetStatusString)                                                                       \
    X(cublasDgemm_v2_64)                                                                           \
    X(cublasSgemm_v2_64)
#define DECLARE(name) __typeof__(name) *(name);
#define LOOK_UP(name) *(void **)&cublas.name = dlsym(library, #name);

static struct { CUBLAS_FUNCTIONS(DECLARE) } cublas;
static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static const char library_name[] = "libcublas.so." TEXT_OF(CUBLAS_VER_MAJOR);

static void load(void) {
    void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        CUBLAS_FUNCTIONS(LOOK_UP)
    }
}

static sluice_status checked(cublasStatus_t status, const char *doing) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(status == CUBLAS_STATUS_ALLOC_FAILED ? SLUICE_ERROR_MEMORY
                                                            : SLUICE_ERROR_DEVICE,
                       "cuBLAS cannot %s: %s", doing, cublas.cublasGetStatusString(status));
}

sluice_status card_blas_create(void *stream, void **handle) {
    pthread_once(&load_once, load);
    if (!cublas.cublasCreate_v2)
        return sluice_fail(
            SLUICE_ERROR_DEVICE,
            "cannot load %s: put its folder in LD_LIBRARY_PATH, or use the device cpu",
            library_name);
    SLUICE_TRY(checked(cublas.cublasCreate_v2((cublasHandle_t *)handle), "start"));
    /* The default mode keeps full precision: no TF32, and no emulation. */
    cublas.cublasSetMathMode(*handle, CUBLAS_DEFAULT_MATH);
    cublas.cublasSetStream_v2(*handle, stream);
    return SLUICE_OK;
}

void card_blas_destroy(void *handle) {
    cublas.cublasDestroy_v2(handle);
}

sluice_status card_gemm(const gemm_call *product, const sluice_call *call) {
    const gemm_call *p = product;
    cublasHandle_t handle = call->state;
    cublasOperation_t trans_a = p->a.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    cublasOperation_t trans_b = p->b.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    SLUICE_TRY(checked(
        cublas.cublasSetWorkspace_v2(handle, call->workspace, (size_t)call->workspace_bytes),
        "take its workspace"));
    if (p->type == SLUICE_F64)
        return checked(cublas.cublasDgemm_v2_64(handle, trans_a, trans_b, p->m, p->n, p->k,
                                                &p->alpha, (double *)p->a.data, p->a.leading,
                                                (double *)p->b.data, p->b.leading, &p->beta,
                                                (double *)p->c.data, p->c.leading),
                       "multiply");
    float alpha = (float)p->alpha;
    float beta = (float)p->beta;
    return checked(cublas.cublasSgemm_v2_64(handle, trans_a, trans_b, p->m, p->n, p->k, &alpha,
                                            (float *)p->a.data, p->a.leading, (float *)p->b.data,
                                            p->b.leading, &beta, (float *)p->c.data, p->c.leading),
                   "multiply");
}
