/* The CBLAS-style calls: they check their arguments and wrap them as arrays. */
#include <sluice/blas.h>

#include <sizes.h>
#include <stddef.h>

/* A matrix as it is stored: `lines` of `length` elements that start `leading` apart. */
typedef struct {
    const char *name;
    const char *data;
    int64_t lines, length, leading;
} stored;

static stored stored_as(const char *name, const void *data, int64_t leading, sluice_layout layout,
                        sluice_transpose trans, int64_t rows, int64_t columns) {
    bool by_rows = (layout == SLUICE_ROW_MAJOR) == (trans == SLUICE_NO_TRANS);
    return (stored){name, data, by_rows ? rows : columns, by_rows ? columns : rows, leading};
}

static sluice_status wrap(sluice_context *context, sluice_type type, sluice_layout layout,
                          const stored *matrix, sluice_access access, sluice_array **array) {
    int64_t needed = most(1, matrix->length);
    if (matrix->leading < needed)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the leading dimension of %s is %lld, and must be at least %lld",
                           matrix->name, (long long)matrix->leading, (long long)needed);
    int inner = layout == SLUICE_ROW_MAJOR;
    sluice_extent extent = {.type = type, .rank = 2};
    int64_t strides[2];
    extent.shape[inner] = matrix->length;
    extent.shape[!inner] = matrix->lines;
    strides[inner] = 1;
    strides[!inner] = matrix->leading;
    sluice_status status =
        sluice_array_wrap(context, &extent, matrix->data, strides, access, array);
    return status == SLUICE_OK ? status
                               : sluice_fail(status, "%s: %s", matrix->name, sluice_last_error());
}

/* Parts of one matrix interleave without meeting, so the lines themselves are compared. */
static bool share_elements(const stored *first, const stored *second, int64_t element_bytes) {
    const stored *pair[] = {first, second};
    uintptr_t start[2];
    uintptr_t last[2];
    for (int i = 0; i < 2; i++) {
        if (pair[i]->lines == 0 || pair[i]->length == 0)
            return false;
        start[i] = (uintptr_t)pair[i]->data;
        last[i] = start[i] + (uintptr_t)((pair[i]->lines - 1) * pair[i]->leading * element_bytes);
    }
    for (;;) {
        int low = start[1] < start[0];
        uintptr_t end = start[low] + (uintptr_t)(pair[low]->length * element_bytes);
        if (end > start[!low])
            return true;
        uintptr_t pitch = (uintptr_t)(pair[low]->leading * element_bytes);
        start[low] += ((start[!low] - end) / pitch + 1) * pitch;
        if (start[low] > last[low])
            return false;
    }
}

static sluice_status check_flags(sluice_layout layout, const sluice_product *product, int64_t m,
                                 int64_t n, int64_t k) {
    if (layout != SLUICE_ROW_MAJOR && layout != SLUICE_COL_MAJOR)
        return sluice_fail(SLUICE_ERROR_INPUT, "the layout is %d, which is not a sluice_layout",
                           (int)layout);
    if (product->trans_a == 0 || product->trans_b == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "trans_a or trans_b is 0: give a sluice_transpose");
    if (m < 0 || n < 0 || k < 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "m, n and k are %lld, %lld and %lld: one is negative", (long long)m,
                           (long long)n, (long long)k);
    return SLUICE_OK;
}

static sluice_status wrap_and_multiply(sluice_context *context, sluice_type type,
                                       sluice_layout layout, const stored *matrices,
                                       sluice_product *product) {
    SLUICE_TRY(wrap(context, type, layout, &matrices[0], SLUICE_READ, &product->a));
    SLUICE_TRY(wrap(context, type, layout, &matrices[1], SLUICE_READ, &product->b));
    SLUICE_TRY(wrap(context, type, layout, &matrices[2], SLUICE_READ_WRITE, &product->c));
    for (int i = 0; i < 2; i++)
        if (share_elements(&matrices[2], &matrices[i], sluice_type_size(type)))
            return sluice_fail(SLUICE_ERROR_INPUT, "C overlaps %s", matrices[i].name);
    return sluice_gemm(context, product);
}

static sluice_status gemm_on_pointers(sluice_context *context, sluice_type type,
                                      sluice_layout layout, sluice_product product, int64_t m,
                                      int64_t n, int64_t k, const void *a, int64_t lda,
                                      const void *b, int64_t ldb, void *c, int64_t ldc) {
    SLUICE_TRY(check_flags(layout, &product, m, n, k));
    if (product.alpha == 0 || m == 0 || n == 0) /* A and B are not read, and may be NULL */
        k = 0;
    const stored matrices[] = {stored_as("A", a, lda, layout, product.trans_a, m, k),
                               stored_as("B", b, ldb, layout, product.trans_b, k, n),
                               stored_as("C", c, ldc, layout, SLUICE_NO_TRANS, m, n)};
    sluice_status status = wrap_and_multiply(context, type, layout, matrices, &product);
    sluice_array_destroy(product.a);
    sluice_array_destroy(product.b);
    sluice_status returned = sluice_array_destroy(product.c);
    return returned != SLUICE_OK ? returned : status;
}

sluice_status sluice_dgemm(sluice_context *context, sluice_layout layout, sluice_transpose trans_a,
                           sluice_transpose trans_b, int64_t m, int64_t n, int64_t k, double alpha,
                           const double *a, int64_t lda, const double *b, int64_t ldb, double beta,
                           double *c, int64_t ldc) {
    sluice_product product = {.trans_a = trans_a, .trans_b = trans_b, .alpha = alpha, .beta = beta};
    return gemm_on_pointers(context, SLUICE_F64, layout, product, m, n, k, a, lda, b, ldb, c, ldc);
}

sluice_status sluice_sgemm(sluice_context *context, sluice_layout layout, sluice_transpose trans_a,
                           sluice_transpose trans_b, int64_t m, int64_t n, int64_t k, float alpha,
                           const float *a, int64_t lda, const float *b, int64_t ldb, float beta,
                           float *c, int64_t ldc) {
    sluice_product product = {.trans_a = trans_a, .trans_b = trans_b, .alpha = alpha, .beta = beta};
    return gemm_on_pointers(context, SLUICE_F32, layout, product, m, n, k, a, lda, b, ldb, c, ldc);
}
