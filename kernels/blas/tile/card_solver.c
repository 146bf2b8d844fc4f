#include "library.h"
#include "symbols.h"

#include <cusolverDn.h>
#include <out_of_memory.h>
#include <pthread.h>
#include <stdlib.h>

#define CUSOLVER_FUNCTIONS(X)                                                                      \
    X(cusolverDnCreate)                                                                            \
    X(cusolverDnDestroy)                                                                           \
    X(cusolverDnSetStream)                                                                         \
    X(cusolverDnCreateParams)                                                                      \
    X(cusolverDnDestroyParams)                                                                     \
    X(cusolverDnXpotrf_bufferSize)                                                                 \
    X(cusolverDnXpotrf) X(cusolverDnXgetrf_bufferSize) X(cusolverDnXgetrf)
#define LOOK_UP(name) *(void **)&cusolver.name = dlsym(library, #name);

enum { INFO_BYTES = 256 }; /* at the start of the workspace, which they leave aligned */

typedef struct {
    cusolverDnHandle_t handle;
    cusolverDnParams_t options;
    void *on_host; /* its workspace there */
    size_t host_bytes;
} solver;

static struct { CUSOLVER_FUNCTIONS(DECLARE) } cusolver;
static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static const char library_name[] = "libcusolver.so." TEXT_OF(CUSOLVER_VER_MAJOR);

static void load(void) {
    void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        CUSOLVER_FUNCTIONS(LOOK_UP)
    }
}

static sluice_status checked(cusolverStatus_t status, const char *doing) {
    if (status == CUSOLVER_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(status == CUSOLVER_STATUS_ALLOC_FAILED ? SLUICE_ERROR_MEMORY
                                                              : SLUICE_ERROR_DEVICE,
                       "cuSOLVER cannot %s: status %d", doing, (int)status);
}

sluice_status card_solver_load(void) {
    pthread_once(&load_once, load);
    if (!cusolver.cusolverDnCreate)
        return card_library_is_missing(library_name);
    return SLUICE_OK;
}

sluice_status card_solver_create(void *stream, void **state) {
    SLUICE_TRY(card_solver_load());
    solver *made = *state = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory();
    cusolverStatus_t status = cusolver.cusolverDnCreate(&made->handle);
    if (status == CUSOLVER_STATUS_SUCCESS)
        status = cusolver.cusolverDnCreateParams(&made->options);
    if (status == CUSOLVER_STATUS_SUCCESS)
        status = cusolver.cusolverDnSetStream(made->handle, stream);
    if (status != CUSOLVER_STATUS_SUCCESS)
        card_solver_destroy(made);
    return checked(status, "start");
}

void card_solver_destroy(void *state) {
    solver *gone = state;
    if (gone->options)
        cusolver.cusolverDnDestroyParams(gone->options);
    if (gone->handle)
        cusolver.cusolverDnDestroy(gone->handle);
    free(gone->on_host);
    free(gone);
}

sluice_status card_factor(const library_call *lapack, const factor_outcome *outcome,
                          const sluice_call *call) {
    static const cudaDataType types[] = {[SLUICE_F32] = CUDA_R_32F,
                                         [SLUICE_F64] = CUDA_R_64F,
                                         [SLUICE_C64] = CUDA_C_32F,
                                         [SLUICE_C128] = CUDA_C_64F};
    solver *own = call->state;
    cudaDataType type = types[lapack->type];
    cublasFillMode_t uplo = lapack->lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    int64_t m = lapack->m, n = lapack->n, lda = lapack->c.leading;
    void *a = lapack->c.data;
    size_t bytes = 0;
    size_t host_bytes = 0;
    SLUICE_TRY(
        checked(outcome->pivots
                    ? cusolver.cusolverDnXgetrf_bufferSize(own->handle, own->options, m, n, type, a,
                                                           lda, type, &bytes, &host_bytes)
                    : cusolver.cusolverDnXpotrf_bufferSize(own->handle, own->options, uplo, n, type,
                                                           a, lda, type, &bytes, &host_bytes),
                "size its workspace"));
    if ((int64_t)bytes > call->workspace_bytes - INFO_BYTES)
        return sluice_fail(
            SLUICE_ERROR_DEVICE,
            "cuSOLVER asks for %zu bytes for a %lld x %lld tile, which is more than was planned",
            bytes, (long long)m, (long long)n);
    if (host_bytes > own->host_bytes) {
        free(own->on_host);
        own->on_host = malloc(host_bytes);
        own->host_bytes = own->on_host ? host_bytes : 0;
        if (!own->on_host)
            return out_of_memory();
    }
    int *info = call->workspace;
    void *room = (char *)call->workspace + INFO_BYTES;
    SLUICE_TRY(
        checked(outcome->pivots
                    ? cusolver.cusolverDnXgetrf(own->handle, own->options, m, n, type, a, lda,
                                                outcome->pivots, type, room, bytes, own->on_host,
                                                host_bytes, info)
                    : cusolver.cusolverDnXpotrf(own->handle, own->options, uplo, n, type, a, lda,
                                                type, room, bytes, own->on_host, host_bytes, info),
                "factorise a tile"));
    return card_report(outcome, info, call);
}
