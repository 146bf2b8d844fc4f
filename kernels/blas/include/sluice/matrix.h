/* Linear algebra on arrays, in memory or in files. The arrays of a call have one type, f32, f64,
 * c64 or c128, and any layouts. One with a single axis is a column.
 *
 * An _async call submits its tasks to a sequence, in groups of its own, and returns. Its result
 * stays on the cards, where later calls find it, until it is flushed, acquired or destroyed. The
 * arrays must outlive the call's tasks, which destroying them waits for. A call that is refused
 * fails its sequence. What is written may not overlap another operand. */
#ifndef SLUICE_MATRIX_H
#define SLUICE_MATRIX_H

#include <sluice/task.h>

/* The values are CBLAS's. */
typedef enum {
    SLUICE_NO_TRANS = 111,
    SLUICE_TRANS = 112,
    SLUICE_CONJ_TRANS = 113
} sluice_transpose;
typedef enum { SLUICE_UPPER = 121, SLUICE_LOWER = 122 } sluice_uplo;
typedef enum { SLUICE_NON_UNIT = 131, SLUICE_UNIT = 132 } sluice_diag;
typedef enum { SLUICE_LEFT = 141, SLUICE_RIGHT = 142 } sluice_side;

/* C = alpha op(A) op(B) + beta C */
SLUICE_API sluice_status sluice_gemm_async(sluice_sequence *sequence, sluice_transpose trans_a,
                                           sluice_transpose trans_b, sluice_scalar alpha,
                                           sluice_array *a, sluice_array *b, sluice_scalar beta,
                                           sluice_array *c);

/* y = alpha op(A) x + beta y */
SLUICE_API sluice_status sluice_gemv_async(sluice_sequence *sequence, sluice_transpose trans,
                                           sluice_scalar alpha, sluice_array *a, sluice_array *x,
                                           sluice_scalar beta, sluice_array *y);

/* C = alpha A B + beta C, or alpha B A + beta C, for a symmetric or Hermitian A */
SLUICE_API sluice_status sluice_symm_async(sluice_sequence *sequence, sluice_side side,
                                           sluice_uplo uplo, sluice_scalar alpha, sluice_array *a,
                                           sluice_array *b, sluice_scalar beta, sluice_array *c);
SLUICE_API sluice_status sluice_hemm_async(sluice_sequence *sequence, sluice_side side,
                                           sluice_uplo uplo, sluice_scalar alpha, sluice_array *a,
                                           sluice_array *b, sluice_scalar beta, sluice_array *c);

/* A triangle of C = alpha op(A) op(A)' + beta C */
SLUICE_API sluice_status sluice_syrk_async(sluice_sequence *sequence, sluice_uplo uplo,
                                           sluice_transpose trans, sluice_scalar alpha,
                                           sluice_array *a, sluice_scalar beta, sluice_array *c);
SLUICE_API sluice_status sluice_herk_async(sluice_sequence *sequence, sluice_uplo uplo,
                                           sluice_transpose trans, double alpha, sluice_array *a,
                                           double beta, sluice_array *c);

/* A triangle of C = alpha op(A) op(B)' + (alpha op(A) op(B)')' + beta C */
SLUICE_API sluice_status sluice_syr2k_async(sluice_sequence *sequence, sluice_uplo uplo,
                                            sluice_transpose trans, sluice_scalar alpha,
                                            sluice_array *a, sluice_array *b, sluice_scalar beta,
                                            sluice_array *c);
SLUICE_API sluice_status sluice_her2k_async(sluice_sequence *sequence, sluice_uplo uplo,
                                            sluice_transpose trans, sluice_scalar alpha,
                                            sluice_array *a, sluice_array *b, double beta,
                                            sluice_array *c);

/* B = alpha op(A) B, or alpha B op(A), for a triangular A; TRSM takes the inverse of op(A) */
SLUICE_API sluice_status sluice_trmm_async(sluice_sequence *sequence, sluice_side side,
                                           sluice_uplo uplo, sluice_transpose trans,
                                           sluice_diag diag, sluice_scalar alpha, sluice_array *a,
                                           sluice_array *b);
SLUICE_API sluice_status sluice_trsm_async(sluice_sequence *sequence, sluice_side side,
                                           sluice_uplo uplo, sluice_transpose trans,
                                           sluice_diag diag, sluice_scalar alpha, sluice_array *a,
                                           sluice_array *b);

/* Cholesky and LU, as in <sluice/lapack.h>. `info` is an i64 array of one element, which gets
 * LAPACK's value: read it before trusting a solution, since a bad matrix does not fail the
 * sequence. `pivots` is an i64 array of min(m, n) elements. One that is not a row fails the
 * sequence on the CPU, and leaves NaN in B on a card. */
SLUICE_API sluice_status sluice_potrf_async(sluice_sequence *sequence, sluice_uplo uplo,
                                            sluice_array *a, sluice_array *info);
SLUICE_API sluice_status sluice_potrs_async(sluice_sequence *sequence, sluice_uplo uplo,
                                            sluice_array *a, sluice_array *b);
SLUICE_API sluice_status sluice_getrf_async(sluice_sequence *sequence, sluice_array *a,
                                            sluice_array *pivots, sluice_array *info);
SLUICE_API sluice_status sluice_getrs_async(sluice_sequence *sequence, sluice_transpose trans,
                                            sluice_array *a, sluice_array *pivots, sluice_array *b);

/* B = op(A) */
SLUICE_API sluice_status sluice_copy_async(sluice_sequence *sequence, sluice_transpose trans,
                                           sluice_array *a, sluice_array *b);

/* A blocking product, which can add a C other than its result. */
typedef struct {
    sluice_transpose trans_a, trans_b; /* 0 is SLUICE_NO_TRANS */
    double alpha, beta;
    sluice_array *a, *b;
    sluice_array *c_in; /* NULL: c itself */
    sluice_array *c;
} sluice_product;

/* c = alpha op(a) op(b) + beta c_in, sent to c's memory or store before the call returns. */
SLUICE_API sluice_status sluice_gemm(sluice_context *context, const sluice_product *product);

typedef enum {
    SLUICE_BY_SHELLS, /* a growing rectangle of blocks: the most work for each byte uploaded */
    SLUICE_BY_ROWS,
    SLUICE_BY_COLUMNS
} sluice_block_order;

typedef struct {
    int64_t block_rows, block_columns; /* of C */
    int64_t panel_depth;               /* along k */
    sluice_block_order order;
    int streams;
    uint32_t devices;        /* a bit for each device number */
    double cpu_share;        /* of each block's columns, cut off as a group sized for the CPU */
    int64_t workspace_bytes; /* for each stream */
    double seconds;          /* predicted */
} sluice_gemm_plan;

/* How sluice_gemm() would run this product now. */
SLUICE_API sluice_status sluice_gemm_explain(sluice_context *context, const sluice_product *product,
                                             sluice_gemm_plan *plan);

#endif
