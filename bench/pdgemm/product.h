/* C = op(A) op(B) + beta C on a grid of ranks, and verified, timed calls of it. All are collective.
 */
#ifndef BENCH_PDGEMM_PRODUCT_H
#define BENCH_PDGEMM_PRODUCT_H

#include "blacs.h"
#include "gemm/shape.h"
#include "generated.h"
#include "runner.h"

enum { DEFAULT_BLOCK = 128 };

typedef struct {
    gemm_shape shape; /* of column-major operands */
    sluice_type type;
    double beta;
    cyclic_layout layout;
    generated own[OPERAND_COUNT];
} cyclic_product;

/* Of all three operands, over all ranks. */
int64_t product_bytes(const cyclic_product *product);

/* Makes `own`. Destroy the product after a failure too. */
sluice_status product_create(cyclic_product *product);
void product_destroy(cyclic_product *product);

/* The first `k` terms of each sum, in the same memory. */
cyclic_product product_shortened(const cyclic_product *product, int64_t k);

sluice_blas_call product_call(const cyclic_product *product);

/* As for benchmark_begin_problem(). */
json_t *product_describe(const cyclic_product *product);

/* time_calls(), for a `multiply` that is timed from barrier to barrier. Each call starts from the
 * same C, and is verified. Also sets "error". */
sluice_status product_time(const cyclic_product *product, runner *multiply, void *self, int repeat,
                           json_t *result);

/* Times one call of pdgemm_ or psgemm_ on the open grid. */
sluice_status product_by_pblas(const blacs_calls *blacs, pblas_maker maker, sluice_ranks *ranks,
                               const sluice_blas_call *call, double *seconds);

/* Warms Sluice's pdgemm_ up and times it, or with no `blacs` its plain GEMM in `context`. Also sets
 * the counters of all ranks. */
sluice_status product_measure(const blacs_calls *blacs, sluice_context *context,
                              const cyclic_product *product, int repeat, json_t *row);

#endif
