/* The CBLAS- and LAPACKE-style names, each of which fills in a sluice_blas_call. */
#include <sluice/lapack.h>

static sluice_scalar real_scalar(sluice_type type, double value) {
    (void)type;
    return (sluice_scalar){value, 0};
}

static sluice_scalar complex_scalar(sluice_type type, const void *value) {
    const float *in_single = value;
    const double *in_double = value;
    return type == SLUICE_C64 ? (sluice_scalar){in_single[0], in_single[1]}
                              : (sluice_scalar){in_double[0], in_double[1]};
}

#define SCALAR(type, value)                                                                        \
    _Generic((value), const void * : complex_scalar, default : real_scalar)(type, value)
#define FACTORS(type) .alpha = SCALAR(type, alpha), .beta = SCALAR(type, beta)
#define MATRIX(name) .name = (void *)(name), .ld##name = ld##name
#define RUN(which, element_type, ...)                                                              \
    return sluice_blas_run(                                                                        \
        context, &(sluice_blas_call){                                                              \
                     .routine = (which), .type = (element_type), .layout = layout, __VA_ARGS__})

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define GEMM(name, type, element, scalar)                                                          \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_transpose trans_a,    \
                       sluice_transpose trans_b, int64_t m, int64_t n, int64_t k, scalar alpha,    \
                       const element *a, int64_t lda, const element *b, int64_t ldb, scalar beta,  \
                       element *c, int64_t ldc) {                                                  \
        RUN(SLUICE_GEMM, type, .trans_a = trans_a, .trans_b = trans_b, .m = m, .n = n, .k = k,     \
            FACTORS(type), MATRIX(a), MATRIX(b), MATRIX(c));                                       \
    }

#define GEMV(name, type, element, scalar)                                                          \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_transpose trans,      \
                       int64_t m, int64_t n, scalar alpha, const element *a, int64_t lda,          \
                       const element *x, int64_t incx, scalar beta, element *y, int64_t incy) {    \
        RUN(SLUICE_GEMV, type, .trans_a = trans, .m = m, .n = n, FACTORS(type), MATRIX(a),         \
            .b = (void *)x, .ldb = incx, .c = y, .ldc = incy);                                     \
    }

#define SYMM(name, which, type, element, scalar)                                                   \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_side side,            \
                       sluice_uplo uplo, int64_t m, int64_t n, scalar alpha, const element *a,     \
                       int64_t lda, const element *b, int64_t ldb, scalar beta, element *c,        \
                       int64_t ldc) {                                                              \
        RUN(which, type, .side = side, .uplo = uplo, .m = m, .n = n, FACTORS(type), MATRIX(a),     \
            MATRIX(b), MATRIX(c));                                                                 \
    }

#define SYRK(name, which, type, element, scalar)                                                   \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_uplo uplo,            \
                       sluice_transpose trans, int64_t n, int64_t k, scalar alpha,                 \
                       const element *a, int64_t lda, scalar beta, element *c, int64_t ldc) {      \
        RUN(which, type, .uplo = uplo, .trans_a = trans, .n = n, .k = k, FACTORS(type), MATRIX(a), \
            MATRIX(c));                                                                            \
    }

#define SYR2K(name, which, type, element, scalar, beta_scalar)                                     \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_uplo uplo,            \
                       sluice_transpose trans, int64_t n, int64_t k, scalar alpha,                 \
                       const element *a, int64_t lda, const element *b, int64_t ldb,               \
                       beta_scalar beta, element *c, int64_t ldc) {                                \
        RUN(which, type, .uplo = uplo, .trans_a = trans, .n = n, .k = k, FACTORS(type), MATRIX(a), \
            MATRIX(b), MATRIX(c));                                                                 \
    }

#define TRMM(name, which, type, element, scalar)                                                   \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_side side,            \
                       sluice_uplo uplo, sluice_transpose trans, sluice_diag diag, int64_t m,      \
                       int64_t n, scalar alpha, const element *a, int64_t lda, element *b,         \
                       int64_t ldb) {                                                              \
        RUN(which, type, .side = side, .uplo = uplo, .trans_a = trans, .diag = diag, .m = m,       \
            .n = n, .alpha = SCALAR(type, alpha), MATRIX(a), MATRIX(b));                           \
    }

#define POTRF(name, type, element)                                                                 \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_uplo uplo, int64_t n, \
                       element *a, int64_t lda, int64_t *info) {                                   \
        RUN(SLUICE_POTRF, type, .uplo = uplo, .n = n, MATRIX(a), .info = info);                    \
    }

#define POTRS(name, type, element)                                                                 \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_uplo uplo, int64_t n, \
                       int64_t nrhs, const element *a, int64_t lda, element *b, int64_t ldb) {     \
        RUN(SLUICE_POTRS, type, .uplo = uplo, .n = n, .k = nrhs, MATRIX(a), MATRIX(b));            \
    }

#define GETRF(name, type, element)                                                                 \
    sluice_status name(sluice_context *context, sluice_layout layout, int64_t m, int64_t n,        \
                       element *a, int64_t lda, int64_t *pivots, int64_t *info) {                  \
        RUN(SLUICE_GETRF, type, .m = m, .n = n, MATRIX(a), .pivots = pivots, .info = info);        \
    }

#define GETRS(name, type, element)                                                                 \
    sluice_status name(sluice_context *context, sluice_layout layout, sluice_transpose trans,      \
                       int64_t n, int64_t nrhs, const element *a, int64_t lda,                     \
                       const int64_t *pivots, element *b, int64_t ldb) {                           \
        RUN(SLUICE_GETRS, type, .trans_a = trans, .n = n, .k = nrhs, MATRIX(a),                    \
            .pivots = (int64_t *)pivots, MATRIX(b));                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

GEMM(sluice_sgemm, SLUICE_F32, float, float)
GEMM(sluice_dgemm, SLUICE_F64, double, double)
GEMM(sluice_cgemm, SLUICE_C64, void, const void *)
GEMM(sluice_zgemm, SLUICE_C128, void, const void *)
GEMV(sluice_sgemv, SLUICE_F32, float, float)
GEMV(sluice_dgemv, SLUICE_F64, double, double)
GEMV(sluice_cgemv, SLUICE_C64, void, const void *)
GEMV(sluice_zgemv, SLUICE_C128, void, const void *)
SYMM(sluice_ssymm, SLUICE_SYMM, SLUICE_F32, float, float)
SYMM(sluice_dsymm, SLUICE_SYMM, SLUICE_F64, double, double)
SYMM(sluice_csymm, SLUICE_SYMM, SLUICE_C64, void, const void *)
SYMM(sluice_zsymm, SLUICE_SYMM, SLUICE_C128, void, const void *)
SYMM(sluice_chemm, SLUICE_HEMM, SLUICE_C64, void, const void *)
SYMM(sluice_zhemm, SLUICE_HEMM, SLUICE_C128, void, const void *)
SYRK(sluice_ssyrk, SLUICE_SYRK, SLUICE_F32, float, float)
SYRK(sluice_dsyrk, SLUICE_SYRK, SLUICE_F64, double, double)
SYRK(sluice_csyrk, SLUICE_SYRK, SLUICE_C64, void, const void *)
SYRK(sluice_zsyrk, SLUICE_SYRK, SLUICE_C128, void, const void *)
SYRK(sluice_cherk, SLUICE_HERK, SLUICE_C64, void, float)
SYRK(sluice_zherk, SLUICE_HERK, SLUICE_C128, void, double)
SYR2K(sluice_ssyr2k, SLUICE_SYR2K, SLUICE_F32, float, float, float)
SYR2K(sluice_dsyr2k, SLUICE_SYR2K, SLUICE_F64, double, double, double)
SYR2K(sluice_csyr2k, SLUICE_SYR2K, SLUICE_C64, void, const void *, const void *)
SYR2K(sluice_zsyr2k, SLUICE_SYR2K, SLUICE_C128, void, const void *, const void *)
SYR2K(sluice_cher2k, SLUICE_HER2K, SLUICE_C64, void, const void *, float)
SYR2K(sluice_zher2k, SLUICE_HER2K, SLUICE_C128, void, const void *, double)
TRMM(sluice_strmm, SLUICE_TRMM, SLUICE_F32, float, float)
TRMM(sluice_dtrmm, SLUICE_TRMM, SLUICE_F64, double, double)
TRMM(sluice_ctrmm, SLUICE_TRMM, SLUICE_C64, void, const void *)
TRMM(sluice_ztrmm, SLUICE_TRMM, SLUICE_C128, void, const void *)
TRMM(sluice_strsm, SLUICE_TRSM, SLUICE_F32, float, float)
TRMM(sluice_dtrsm, SLUICE_TRSM, SLUICE_F64, double, double)
TRMM(sluice_ctrsm, SLUICE_TRSM, SLUICE_C64, void, const void *)
TRMM(sluice_ztrsm, SLUICE_TRSM, SLUICE_C128, void, const void *)
POTRF(sluice_spotrf, SLUICE_F32, float)
POTRF(sluice_dpotrf, SLUICE_F64, double)
POTRF(sluice_cpotrf, SLUICE_C64, void)
POTRF(sluice_zpotrf, SLUICE_C128, void)
POTRS(sluice_spotrs, SLUICE_F32, float)
POTRS(sluice_dpotrs, SLUICE_F64, double)
POTRS(sluice_cpotrs, SLUICE_C64, void)
POTRS(sluice_zpotrs, SLUICE_C128, void)
GETRF(sluice_sgetrf, SLUICE_F32, float)
GETRF(sluice_dgetrf, SLUICE_F64, double)
GETRF(sluice_cgetrf, SLUICE_C64, void)
GETRF(sluice_zgetrf, SLUICE_C128, void)
GETRS(sluice_sgetrs, SLUICE_F32, float)
GETRS(sluice_dgetrs, SLUICE_F64, double)
GETRS(sluice_cgetrs, SLUICE_C64, void)
GETRS(sluice_zgetrs, SLUICE_C128, void)
