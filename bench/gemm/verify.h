/* Freivalds' check at the cost of one pass over C: for random vectors x, a product must add
 * op(A) (op(B) x) to C x. */
#ifndef BENCH_GEMM_VERIFY_H
#define BENCH_GEMM_VERIFY_H

#include "matrix.h"
#include "shape.h"

/* Of each row of a matrix: its products with the vectors, the sum of its squares, and the sum of
 * its magnitudes, each times a weight. */
enum { PROBE_COUNT = 2 };
typedef struct {
    double along[PROBE_COUNT];
    double squares, weighted;
} row_sums;

typedef struct {
    gemm_shape shape;
    row_sums *probes;  /* n; only `along` is used */
    row_sums *product; /* m, of op(A) op(B); `weighted` bounds the norm */
    row_sums *before;  /* m, of C before the product */
    row_sums *after;   /* m */
} verifier;

/* Reads A and B. C starts as zero. Destroy the verifier after a failure too. */
sluice_status verifier_create(const gemm_shape *shape, const matrix *a, const matrix *b,
                              verifier *check);
void verifier_destroy(verifier *check);

/* Notes C as the next product will find it. */
sluice_status verifier_start_from(verifier *check, const matrix *c);

/* Fails unless `c` is the start plus `calls` products, within rounding. `error` is raised to the
 * worst row's, relative to the size of that row. */
sluice_status verifier_check(verifier *check, const matrix *c, int64_t calls, double *error);

/* Makes the matrix that was last checked the start, without reading it again. */
void verifier_advance(verifier *check);

#endif
