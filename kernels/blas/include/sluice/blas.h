/* Tiled BLAS for matrices of any size. Calls block, and cache nothing past their return. */
#ifndef SLUICE_BLAS_H
#define SLUICE_BLAS_H

#include <sluice/array.h>

/* The values are CBLAS's. */
typedef enum { SLUICE_ROW_MAJOR = 101, SLUICE_COL_MAJOR = 102 } sluice_layout;
typedef enum {
    SLUICE_NO_TRANS = 111,
    SLUICE_TRANS = 112,
    SLUICE_CONJ_TRANS = 113
} sluice_transpose;

/* C = alpha op(A) op(B) + beta C, as cblas_dgemm. Each operand may be in pageable, pinned or card
 * memory. C may not share elements with A or B. */
SLUICE_API sluice_status sluice_dgemm(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans_a, sluice_transpose trans_b, int64_t m,
                                      int64_t n, int64_t k, double alpha, const double *a,
                                      int64_t lda, const double *b, int64_t ldb, double beta,
                                      double *c, int64_t ldc);

SLUICE_API sluice_status sluice_sgemm(sluice_context *context, sluice_layout layout,
                                      sluice_transpose trans_a, sluice_transpose trans_b, int64_t m,
                                      int64_t n, int64_t k, float alpha, const float *a,
                                      int64_t lda, const float *b, int64_t ldb, float beta,
                                      float *c, int64_t ldc);

/* A product of 2-D arrays of one type, f32 or f64, in memory or in files. */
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
