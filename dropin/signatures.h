/* The arguments of each routine in order, as X(kind, field of sluice_blas_call). */
#ifndef DROPIN_SIGNATURES_H
#define DROPIN_SIGNATURES_H

#define OPERAND(X, name) X(DATA, name), X(SIZE, ld##name)

#define GEMM_SIGNATURE(X, ALPHA, BETA)                                                             \
    X(TRANS, trans_a), X(TRANS, trans_b), X(SIZE, m), X(SIZE, n), X(SIZE, k), X(ALPHA, alpha),     \
        OPERAND(X, a), OPERAND(X, b), X(BETA, beta), OPERAND(X, c)
#define SYMM_SIGNATURE(X, ALPHA, BETA)                                                             \
    X(SIDE, side), X(UPLO, uplo), X(SIZE, m), X(SIZE, n), X(ALPHA, alpha), OPERAND(X, a),          \
        OPERAND(X, b), X(BETA, beta), OPERAND(X, c)
#define SYRK_SIGNATURE(X, ALPHA, BETA)                                                             \
    X(UPLO, uplo), X(TRANS, trans_a), X(SIZE, n), X(SIZE, k), X(ALPHA, alpha), OPERAND(X, a),      \
        X(BETA, beta), OPERAND(X, c)
#define SYR2K_SIGNATURE(X, ALPHA, BETA)                                                            \
    X(UPLO, uplo), X(TRANS, trans_a), X(SIZE, n), X(SIZE, k), X(ALPHA, alpha), OPERAND(X, a),      \
        OPERAND(X, b), X(BETA, beta), OPERAND(X, c)
#define TRMM_SIGNATURE(X, ALPHA, BETA)                                                             \
    X(SIDE, side), X(UPLO, uplo), X(TRANS, trans_a), X(DIAG, diag), X(SIZE, m), X(SIZE, n),        \
        X(ALPHA, alpha), OPERAND(X, a), OPERAND(X, b)
#define POTRF_SIGNATURE(X, ALPHA, BETA) X(UPLO, uplo), X(SIZE, n), OPERAND(X, a), X(DATA, info)
#define GETRF_SIGNATURE(X, ALPHA, BETA)                                                            \
    X(SIZE, m), X(SIZE, n), OPERAND(X, a), X(DATA, pivots), X(DATA, info)

#define HEMM_SIGNATURE SYMM_SIGNATURE
#define HERK_SIGNATURE SYRK_SIGNATURE
#define HER2K_SIGNATURE SYR2K_SIGNATURE
#define TRSM_SIGNATURE TRMM_SIGNATURE

#endif
