/* Tiled BLAS for matrices of any size. The arguments are those of CBLAS after a context, with
 * 64-bit sizes. Each operand may be in pageable, pinned or card memory, and what is written may not
 * share elements with another. Calls block, and cache nothing past their return. */
#ifndef SLUICE_BLAS_H
#define SLUICE_BLAS_H

#include <sluice/matrix.h>

typedef enum { SLUICE_ROW_MAJOR = 101, SLUICE_COL_MAJOR = 102 } sluice_layout;

SLUICE_API sluice_status sluice_sgemm(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans_a, sluice_transpose trans_b, int64_t m,
                                      int64_t n, int64_t k, float alpha, const float *a,
                                      int64_t lda, const float *b, int64_t ldb, float beta,
                                      float *c, int64_t ldc);
SLUICE_API sluice_status sluice_dgemm(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans_a, sluice_transpose trans_b, int64_t m,
                                      int64_t n, int64_t k, double alpha, const double *a,
                                      int64_t lda, const double *b, int64_t ldb, double beta,
                                      double *c, int64_t ldc);
SLUICE_API sluice_status sluice_cgemm(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans_a, sluice_transpose trans_b, int64_t m,
                                      int64_t n, int64_t k, const void *alpha, const void *a,
                                      int64_t lda, const void *b, int64_t ldb, const void *beta,
                                      void *c, int64_t ldc);
SLUICE_API sluice_status sluice_zgemm(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans_a, sluice_transpose trans_b, int64_t m,
                                      int64_t n, int64_t k, const void *alpha, const void *a,
                                      int64_t lda, const void *b, int64_t ldb, const void *beta,
                                      void *c, int64_t ldc);

SLUICE_API sluice_status sluice_sgemv(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans, int64_t m, int64_t n, float alpha,
                                      const float *a, int64_t lda, const float *x, int64_t incx,
                                      float beta, float *y, int64_t incy);
SLUICE_API sluice_status sluice_dgemv(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans, int64_t m, int64_t n, double alpha,
                                      const double *a, int64_t lda, const double *x, int64_t incx,
                                      double beta, double *y, int64_t incy);
SLUICE_API sluice_status sluice_cgemv(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans, int64_t m, int64_t n,
                                      const void *alpha, const void *a, int64_t lda, const void *x,
                                      int64_t incx, const void *beta, void *y, int64_t incy);
SLUICE_API sluice_status sluice_zgemv(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans, int64_t m, int64_t n,
                                      const void *alpha, const void *a, int64_t lda, const void *x,
                                      int64_t incx, const void *beta, void *y, int64_t incy);

SLUICE_API sluice_status sluice_ssymm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, int64_t m, int64_t n,
                                      float alpha, const float *a, int64_t lda, const float *b,
                                      int64_t ldb, float beta, float *c, int64_t ldc);
SLUICE_API sluice_status sluice_dsymm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, int64_t m, int64_t n,
                                      double alpha, const double *a, int64_t lda, const double *b,
                                      int64_t ldb, double beta, double *c, int64_t ldc);
SLUICE_API sluice_status sluice_csymm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, int64_t m, int64_t n,
                                      const void *alpha, const void *a, int64_t lda, const void *b,
                                      int64_t ldb, const void *beta, void *c, int64_t ldc);
SLUICE_API sluice_status sluice_zsymm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, int64_t m, int64_t n,
                                      const void *alpha, const void *a, int64_t lda, const void *b,
                                      int64_t ldb, const void *beta, void *c, int64_t ldc);
SLUICE_API sluice_status sluice_chemm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, int64_t m, int64_t n,
                                      const void *alpha, const void *a, int64_t lda, const void *b,
                                      int64_t ldb, const void *beta, void *c, int64_t ldc);
SLUICE_API sluice_status sluice_zhemm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, int64_t m, int64_t n,
                                      const void *alpha, const void *a, int64_t lda, const void *b,
                                      int64_t ldb, const void *beta, void *c, int64_t ldc);

SLUICE_API sluice_status sluice_ssyrk(sluice_context *context, sluice_layout layout,
                                      sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                      int64_t k, float alpha, const float *a, int64_t lda,
                                      float beta, float *c, int64_t ldc);
SLUICE_API sluice_status sluice_dsyrk(sluice_context *context, sluice_layout layout,
                                      sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                      int64_t k, double alpha, const double *a, int64_t lda,
                                      double beta, double *c, int64_t ldc);
SLUICE_API sluice_status sluice_csyrk(sluice_context *context, sluice_layout layout,
                                      sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                      int64_t k, const void *alpha, const void *a, int64_t lda,
                                      const void *beta, void *c, int64_t ldc);
SLUICE_API sluice_status sluice_zsyrk(sluice_context *context, sluice_layout layout,
                                      sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                      int64_t k, const void *alpha, const void *a, int64_t lda,
                                      const void *beta, void *c, int64_t ldc);
SLUICE_API sluice_status sluice_cherk(sluice_context *context, sluice_layout layout,
                                      sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                      int64_t k, float alpha, const void *a, int64_t lda,
                                      float beta, void *c, int64_t ldc);
SLUICE_API sluice_status sluice_zherk(sluice_context *context, sluice_layout layout,
                                      sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                      int64_t k, double alpha, const void *a, int64_t lda,
                                      double beta, void *c, int64_t ldc);

SLUICE_API sluice_status sluice_ssyr2k(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                       int64_t k, float alpha, const float *a, int64_t lda,
                                       const float *b, int64_t ldb, float beta, float *c,
                                       int64_t ldc);
SLUICE_API sluice_status sluice_dsyr2k(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                       int64_t k, double alpha, const double *a, int64_t lda,
                                       const double *b, int64_t ldb, double beta, double *c,
                                       int64_t ldc);
SLUICE_API sluice_status sluice_csyr2k(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                       int64_t k, const void *alpha, const void *a, int64_t lda,
                                       const void *b, int64_t ldb, const void *beta, void *c,
                                       int64_t ldc);
SLUICE_API sluice_status sluice_zsyr2k(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                       int64_t k, const void *alpha, const void *a, int64_t lda,
                                       const void *b, int64_t ldb, const void *beta, void *c,
                                       int64_t ldc);
SLUICE_API sluice_status sluice_cher2k(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                       int64_t k, const void *alpha, const void *a, int64_t lda,
                                       const void *b, int64_t ldb, float beta, void *c,
                                       int64_t ldc);
SLUICE_API sluice_status sluice_zher2k(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, sluice_transpose trans, int64_t n,
                                       int64_t k, const void *alpha, const void *a, int64_t lda,
                                       const void *b, int64_t ldb, double beta, void *c,
                                       int64_t ldc);

SLUICE_API sluice_status sluice_strmm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, float alpha,
                                      const float *a, int64_t lda, float *b, int64_t ldb);
SLUICE_API sluice_status sluice_dtrmm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, double alpha,
                                      const double *a, int64_t lda, double *b, int64_t ldb);
SLUICE_API sluice_status sluice_ctrmm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, const void *alpha,
                                      const void *a, int64_t lda, void *b, int64_t ldb);
SLUICE_API sluice_status sluice_ztrmm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, const void *alpha,
                                      const void *a, int64_t lda, void *b, int64_t ldb);

SLUICE_API sluice_status sluice_strsm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, float alpha,
                                      const float *a, int64_t lda, float *b, int64_t ldb);
SLUICE_API sluice_status sluice_dtrsm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, double alpha,
                                      const double *a, int64_t lda, double *b, int64_t ldb);
SLUICE_API sluice_status sluice_ctrsm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, const void *alpha,
                                      const void *a, int64_t lda, void *b, int64_t ldb);
SLUICE_API sluice_status sluice_ztrsm(sluice_context *context, sluice_layout layout,
                                      sluice_side side, sluice_uplo uplo, sluice_transpose trans,
                                      sluice_diag diag, int64_t m, int64_t n, const void *alpha,
                                      const void *a, int64_t lda, void *b, int64_t ldb);

typedef enum {
    SLUICE_GEMM,
    SLUICE_GEMV,
    SLUICE_SYMM,
    SLUICE_HEMM,
    SLUICE_SYRK,
    SLUICE_HERK,
    SLUICE_SYR2K,
    SLUICE_HER2K,
    SLUICE_TRMM,
    SLUICE_TRSM,
    SLUICE_POTRF,
    SLUICE_POTRS,
    SLUICE_GETRF,
    SLUICE_GETRS
} sluice_routine;

/* Any call of this header or of <sluice/lapack.h>, for code that serves every type. Fields have the
 * names of the routine's arguments, and those that it lacks are ignored. `trans` is trans_a, `nrhs`
 * is k, and GEMV's x, incx, y and incy are b, ldb, c and ldc. */
typedef struct {
    sluice_routine routine;
    sluice_type type;
    sluice_layout layout;
    sluice_side side;
    sluice_uplo uplo;
    sluice_transpose trans_a, trans_b;
    sluice_diag diag;
    int64_t m, n, k;
    sluice_scalar alpha, beta;
    void *a, *b, *c;
    int64_t lda, ldb, ldc;
    int64_t *pivots, *info;
    bool *changed; /* optional: set if the output matrix was written, even by a call that fails */
} sluice_blas_call;

/* SLUICE_ERROR_INPUT means that nothing was written. */
SLUICE_API sluice_status sluice_blas_run(sluice_context *context, const sluice_blas_call *call);

/* The operations that the call needs, by the usual count; a complex multiply-add is 8. */
SLUICE_API double sluice_blas_flops(const sluice_blas_call *call);

typedef struct {
    double seconds;
    uint32_t devices; /* a bit for each device number; 0 if there is nothing to do */
} sluice_blas_forecast;

/* How sluice_blas_run() would fare now. With "auto", this opens the cards if the call is worth it.
 */
SLUICE_API sluice_status sluice_blas_predict(sluice_context *context, const sluice_blas_call *call,
                                             sluice_blas_forecast *forecast);

#endif
