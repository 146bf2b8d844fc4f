/* The shape of C = op(A) op(B) + C, with row-major f64 operands. */
#ifndef BENCH_GEMM_SHAPE_H
#define BENCH_GEMM_SHAPE_H

#include "pool.h"

#include <jansson.h>
#include <sizes.h>
#include <sluice/blas.h>

typedef struct {
    int64_t m, n, k;
    bool transposed[OPERAND_COUNT]; /* never C */
} gemm_shape;

/* Whether every BLAS takes a matrix of these two edges, and its bytes are far from overflowing. */
bool shape_is_supported(const int64_t *edges);
#define SUPPORTED_SHAPES "give edges from 1 to 2^30, and matrices of at most 2^56 elements"

/* N or MxNxK, and perhaps :nt, :tn or :tt. */
sluice_status shape_parse(const char *text, gemm_shape *shape);

/* Of an operand as it is stored. */
sluice_extent shape_extent(const gemm_shape *shape, int operand);
int64_t shape_bytes(const gemm_shape *shape, int operand);
sluice_transpose shape_transpose(const gemm_shape *shape, int operand);

int64_t shape_total_bytes(const gemm_shape *shape);
int64_t shape_longest_edge(const gemm_shape *shape);
double shape_flops(const gemm_shape *shape);
double shape_teraflops(const gemm_shape *shape, double seconds);

/* With no edge above `edge`. */
gemm_shape shape_clip(const gemm_shape *shape, int64_t edge);

/* A problem for benchmark_begin_problem(). `place` ends its title. */
json_t *shape_describe(const gemm_shape *shape, const char *place);

#endif
