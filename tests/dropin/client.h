/* A user's program: it knows only the BLAS, and checks each result against plain loops. */
#ifndef TESTS_CLIENT_H
#define TESTS_CLIENT_H

#include <stdbool.h>
#include <stdint.h>

#if INTEGER_BITS == 64
typedef int64_t integer;
#else
typedef int32_t integer;
#endif

enum { ROW_MAJOR = 101, COLUMN_MAJOR = 102, NO_TRANS = 111, CONJ_NO_TRANS = 114 };

void dgemm_(const char *trans_a, const char *trans_b, const integer *m, const integer *n,
            const integer *k, const double *alpha, const double *a, const integer *lda,
            const double *b, const integer *ldb, const double *beta, double *c, const integer *ldc);
void cblas_dgemm(int layout, int trans_a, int trans_b, integer m, integer n, integer k,
                 double alpha, const double *a, integer lda, const double *b, integer ldb,
                 double beta, double *c, integer ldc);
void dsyrk_(const char *uplo, const char *trans, const integer *n, const integer *k,
            const double *alpha, const double *a, const integer *lda, const double *beta, double *c,
            const integer *ldc);
void dpotrf_(const char *uplo, const integer *n, double *a, const integer *lda, integer *info);
void dgetrf_(const integer *m, const integer *n, double *a, const integer *lda, integer *pivots,
             integer *info);

/* Does one step, such as "gemm:5x2x1". Ends the program with status 1 if a result is wrong. */
__attribute__((visibility("default"))) void client_step(const char *step);

#endif
