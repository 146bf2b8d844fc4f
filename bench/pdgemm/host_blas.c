#include "host_blas.h"

#include <dlfcn.h>
#include <sluice/status.h>
#include <stdatomic.h>
#include <stddef.h>

typedef const void *in;
typedef void gemm_routine(in, in, in, in, const int *, in, in, in, in, in, in, void *, in);
SLUICE_API gemm_routine dgemm_, sgemm_;

static void *chosen;
static atomic_int deepest;

void host_blas_use(void *library) {
    chosen = library;
}

int host_blas_deepest_call(void) {
    return atomic_exchange(&deepest, 0);
}

static gemm_routine *pass_on(const char *name, int k) {
    if (k > deepest)
        deepest = k;
    gemm_routine *routine = NULL;
    *(void **)&routine = dlsym(chosen ? chosen : RTLD_NEXT, name);
    return routine;
}

void dgemm_(in trans_a, in trans_b, in m, in n, const int *k, in alpha, in a, in lda, in b, in ldb,
            in beta, void *c, in ldc) {
    pass_on("dgemm_", *k)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void sgemm_(in trans_a, in trans_b, in m, in n, const int *k, in alpha, in a, in lda, in b, in ldb,
            in beta, void *c, in ldc) {
    pass_on("sgemm_", *k)(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}
