#include "gemm_task.h"

#include "matrix_call.h"

/* The tile, or its transpose if `flipped`. */
static matrix matrix_of(const sluice_tile *tile, bool flipped) {
    int down = flipped;
    int across = !flipped;
    bool by_columns = tile->shape[down] == 1 || tile->strides[down] == 1;
    int inner = by_columns ? down : across;
    int outer = by_columns ? across : down;
    return (matrix){.data = tile->data,
                    .transposed = !by_columns,
                    .leading = tile->shape[outer] > 1 ? tile->strides[outer] : tile->shape[inner]};
}

/* A row-major C is computed as its transpose, B' A'. */
static gemm_call product_of(const sluice_call *call) {
    const sluice_tile *c = &call->tiles[0];
    bool flipped = matrix_of(c, false).transposed;
    gemm_call product = {.type = c->type,
                         .m = c->shape[flipped],
                         .n = c->shape[!flipped],
                         .alpha = *(const double *)call->arguments,
                         .beta = c->beta.re,
                         .c = matrix_of(c, flipped)};
    if (call->tile_count == 1) {
        product.a = (matrix){.data = c->data, .leading = product.m};
        product.b = (matrix){.data = c->data, .leading = 1};
        return product;
    }
    product.k = call->tiles[1].shape[1];
    product.a = matrix_of(&call->tiles[flipped ? 2 : 1], flipped);
    product.b = matrix_of(&call->tiles[flipped ? 1 : 2], flipped);
    return product;
}

static sluice_status run_on_host(const sluice_call *call) {
    gemm_call product = product_of(call);
    return host_gemm(&product, call->threads);
}

#if SLUICE_HAVE_CUDA
static sluice_status run_on_card(const sluice_call *call) {
    gemm_call product = product_of(call);
    return card_gemm(&product, call);
}
#define BODIES run_on_host, run_on_card, card_blas_create, card_blas_destroy
#else
#define BODIES run_on_host, NULL, NULL, NULL
#endif

const sluice_operation *gemm_operation(sluice_type type) {
    static const sluice_operation dgemm = {"dgemm", BODIES};
    static const sluice_operation sgemm = {"sgemm", BODIES};
    return type == SLUICE_F64 ? &dgemm : &sgemm;
}

sluice_cost gemm_cost(sluice_type type, int64_t m, int64_t n, int64_t k) {
    const double most_workspace = 32 << 20;
    const double least_workspace = 256 << 10;
    double area = (double)m * (double)n;
    double bytes = (double)sluice_type_size(type) * (area + (double)(m + n) * (double)k);
    /* A power of two, so that edge tiles seldom ask for another size. */
    double workspace = most_workspace;
    while (workspace > bytes / 8)
        workspace /= 2;
    return (sluice_cost){.flops = 2 * area * (double)k,
                         .bytes = bytes + (double)sluice_type_size(type) * area,
                         .single_precision = type == SLUICE_F32,
                         .cuda_workspace = workspace < least_workspace ? 0 : (int64_t)workspace};
}
