/* The Fortran interface takes everything by address, so one prototype serves a routine's four
 * types. */
#include "openblas.h"

#include "runner.h"
#include "timing.h"

#include <cblas.h>
#include <sluice/monitor.h>
#include <stdlib.h>

typedef const void *in;
typedef void gemm_routine(in, in, in, in, in, in, in, in, in, in, in, void *, in);
typedef void gemv_routine(in, in, in, in, in, in, in, in, in, void *, in);
typedef void symm_routine(in, in, in, in, in, in, in, in, in, in, void *, in);
typedef void syrk_routine(in, in, in, in, in, in, in, in, void *, in);
typedef void trmm_routine(in, in, in, in, in, in, in, in, in, void *, in);
typedef void potrf_routine(in, in, void *, in, blasint *);
typedef void potrs_routine(in, in, in, in, in, void *, in, blasint *, size_t letters);
typedef void getrf_routine(in, in, void *, in, blasint *, blasint *);
typedef void getrs_routine(in, in, in, in, in, in, void *, in, blasint *, size_t letters);

#define FOUR(name) s##name##_, d##name##_, c##name##_, z##name##_
gemm_routine FOUR(gemm);
gemv_routine FOUR(gemv);
symm_routine FOUR(symm), FOUR(syr2k), chemm_, zhemm_, cher2k_, zher2k_;
syrk_routine FOUR(syrk), cherk_, zherk_;
trmm_routine FOUR(trmm), FOUR(trsm);
potrf_routine FOUR(potrf);
potrs_routine FOUR(potrs);
getrf_routine FOUR(getrf);
getrs_routine FOUR(getrs);

#define COMPLEX(name) (p->type == SLUICE_C64 ? c##name##_ : z##name##_)
#define TYPED(name)                                                                                \
    (p->type == SLUICE_F32 ? s##name##_ : p->type == SLUICE_F64 ? d##name##_ : COMPLEX(name))

static blasint call_routine(const sluice_blas_call *p, blasint *pivots) {
    const char *side = p->side == SLUICE_LEFT ? "L" : "R";
    const char *uplo = p->uplo == SLUICE_LOWER ? "L" : "U";
    const char *diag = p->diag == SLUICE_UNIT ? "U" : "N";
    const char *trans = p->trans_a == SLUICE_NO_TRANS ? "N"
                        : p->trans_a == SLUICE_TRANS  ? "T"
                                                      : "C";
    const blasint m = (blasint)p->m, n = (blasint)p->n, k = (blasint)p->k;
    const blasint lda = (blasint)p->lda, ldb = (blasint)p->ldb, ldc = (blasint)p->ldc;
    const void *one = one_of(p->type);
    blasint info = 0;
    switch (p->routine) {
    case SLUICE_GEMM:
        TYPED(gemm)
        (trans, p->trans_b == SLUICE_TRANS ? "T" : "N", &m, &n, &k, one, p->a, &lda, p->b, &ldb,
         one, p->c, &ldc);
        break;
    case SLUICE_GEMV:
        TYPED(gemv)(trans, &m, &n, one, p->a, &lda, p->b, &ldb, one, p->c, &ldc);
        break;
    case SLUICE_SYMM:
    case SLUICE_HEMM:
        (p->routine == SLUICE_SYMM ? TYPED(symm) : COMPLEX(hemm))(
            side, uplo, &m, &n, one, p->a, &lda, p->b, &ldb, one, p->c, &ldc);
        break;
    case SLUICE_SYRK:
    case SLUICE_HERK:
        (p->routine == SLUICE_SYRK ? TYPED(syrk) : COMPLEX(herk))(uplo, trans, &n, &k, one, p->a,
                                                                  &lda, one, p->c, &ldc);
        break;
    case SLUICE_SYR2K:
    case SLUICE_HER2K:
        (p->routine == SLUICE_SYR2K ? TYPED(syr2k) : COMPLEX(her2k))(
            uplo, trans, &n, &k, one, p->a, &lda, p->b, &ldb, one, p->c, &ldc);
        break;
    case SLUICE_TRMM:
    case SLUICE_TRSM:
        (p->routine == SLUICE_TRMM ? TYPED(trmm) : TYPED(trsm))(side, uplo, trans, diag, &m, &n,
                                                                one, p->a, &lda, p->b, &ldb);
        break;
    case SLUICE_POTRF:
        TYPED(potrf)(uplo, &n, p->a, &lda, &info);
        break;
    case SLUICE_POTRS:
        TYPED(potrs)(uplo, &n, &k, p->a, &lda, p->b, &ldb, &info, 1);
        break;
    case SLUICE_GETRF:
        TYPED(getrf)(&m, &n, p->a, &lda, pivots, &info);
        break;
    case SLUICE_GETRS:
        TYPED(getrs)(trans, &n, &k, p->a, &lda, pivots, p->b, &ldb, &info, 1);
        break;
    }
    return info;
}

sluice_status run_by_openblas(void *self, const sluice_blas_call *call, double *seconds) {
    (void)self;
    blasint *pivots = calloc(call->n, sizeof *pivots);
    if (!pivots)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the pivots");
    for (int64_t i = 0; i < call->n && call->routine == SLUICE_GETRS; i++)
        pivots[i] = (blasint)call->pivots[i];
    double start = start_clock();
    blasint info = call_routine(call, pivots);
    *seconds = sluice_seconds() - start;
    for (int64_t i = 0; i < call->n && call->routine == SLUICE_GETRF; i++)
        call->pivots[i] = pivots[i];
    free(pivots);
    return require_no_info(info);
}

sluice_status openblas_measure(int cores, sluice_status (*measure)(void *self, json_t *reference),
                               void *self, json_t *reference) {
    int earlier_threads = openblas_get_num_threads();
    openblas_set_num_threads(cores);
    json_t *note = json_sprintf("on %d threads, %s kernels", openblas_get_num_threads(),
                                openblas_get_corename());
    json_object_update_new(reference, json_pack("{s:s, s:s, s:o}", "label", "OpenBLAS", "role",
                                                "ceiling", "note", note));
    sluice_status status = measure(self, reference);
    openblas_set_num_threads(earlier_threads);
    return status;
}
