/* Cholesky and LU for matrices of any size. The arguments are those of LAPACKE after a context,
 * with 64-bit sizes; the rules of <sluice/blas.h> hold.
 *
 * A factorisation sets `*info`, which may be NULL, as LAPACK does: to 0, or to i if the leading
 * minor of order i is not positive definite, or U(i, i) is exactly zero. It then returns
 * SLUICE_ERROR_SINGULAR, with all of LU complete, or Cholesky's factor of the minor before that
 * one. Pivots count from 1, and are in host memory. */
#ifndef SLUICE_LAPACK_H
#define SLUICE_LAPACK_H

#include <sluice/blas.h>

SLUICE_API sluice_status sluice_spotrf(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, float *a, int64_t lda,
                                       int64_t *info);
SLUICE_API sluice_status sluice_dpotrf(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, double *a, int64_t lda,
                                       int64_t *info);
SLUICE_API sluice_status sluice_cpotrf(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, void *a, int64_t lda,
                                       int64_t *info);
SLUICE_API sluice_status sluice_zpotrf(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, void *a, int64_t lda,
                                       int64_t *info);

SLUICE_API sluice_status sluice_spotrs(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, int64_t nrhs, const float *a,
                                       int64_t lda, float *b, int64_t ldb);
SLUICE_API sluice_status sluice_dpotrs(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, int64_t nrhs, const double *a,
                                       int64_t lda, double *b, int64_t ldb);
SLUICE_API sluice_status sluice_cpotrs(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, int64_t nrhs, const void *a,
                                       int64_t lda, void *b, int64_t ldb);
SLUICE_API sluice_status sluice_zpotrs(sluice_context *context, sluice_layout layout,
                                       sluice_uplo uplo, int64_t n, int64_t nrhs, const void *a,
                                       int64_t lda, void *b, int64_t ldb);

SLUICE_API sluice_status sluice_sgetrf(sluice_context *context, sluice_layout layout, int64_t m,
                                       int64_t n, float *a, int64_t lda, int64_t *pivots,
                                       int64_t *info);
SLUICE_API sluice_status sluice_dgetrf(sluice_context *context, sluice_layout layout, int64_t m,
                                       int64_t n, double *a, int64_t lda, int64_t *pivots,
                                       int64_t *info);
SLUICE_API sluice_status sluice_cgetrf(sluice_context *context, sluice_layout layout, int64_t m,
                                       int64_t n, void *a, int64_t lda, int64_t *pivots,
                                       int64_t *info);
SLUICE_API sluice_status sluice_zgetrf(sluice_context *context, sluice_layout layout, int64_t m,
                                       int64_t n, void *a, int64_t lda, int64_t *pivots,
                                       int64_t *info);

SLUICE_API sluice_status sluice_sgetrs(sluice_context *context, sluice_layout layout,
                                       sluice_transpose trans, int64_t n, int64_t nrhs,
                                       const float *a, int64_t lda, const int64_t *pivots, float *b,
                                       int64_t ldb);
SLUICE_API sluice_status sluice_dgetrs(sluice_context *context, sluice_layout layout,
                                       sluice_transpose trans, int64_t n, int64_t nrhs,
                                       const double *a, int64_t lda, const int64_t *pivots,
                                       double *b, int64_t ldb);
SLUICE_API sluice_status sluice_cgetrs(sluice_context *context, sluice_layout layout,
                                       sluice_transpose trans, int64_t n, int64_t nrhs,
                                       const void *a, int64_t lda, const int64_t *pivots, void *b,
                                       int64_t ldb);
SLUICE_API sluice_status sluice_zgetrs(sluice_context *context, sluice_layout layout,
                                       sluice_transpose trans, int64_t n, int64_t nrhs,
                                       const void *a, int64_t lda, const int64_t *pivots, void *b,
                                       int64_t ldb);

#endif
