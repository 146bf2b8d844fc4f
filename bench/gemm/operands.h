/* A problem's one copy of A, B and C in host memory, and verified, timed products on it. Every
 * product adds to the same C, whoever computes it. */
#ifndef BENCH_GEMM_OPERANDS_H
#define BENCH_GEMM_OPERANDS_H

#include "data.h"
#include "runner.h"
#include "verify.h"

/* Makes room for the operands of `shape`. What the pool held may be lost. */
sluice_status operands_reserve(host_pool *pool, const gemm_shape *shape);

/* The arguments of a call. A corner of the operands has a smaller shape and the same strides. */
typedef struct {
    gemm_shape shape;
    double *data[OPERAND_COUNT];
    int64_t strides[OPERAND_COUNT];
} gemm_call;

typedef struct {
    matrix host[OPERAND_COUNT];
    gemm_call call; /* on the host's copy, or on the card's */
    host_pool *pool;
    verifier check;
} operands;

/* Loads the `datasets` that are there (the list or any entry may be NULL), and fills the rest at
 * random: A and B with `data`, and C uniformly. Destroy the operands after a failure too. */
sluice_status operands_create(host_pool *pool, const gemm_shape *shape,
                              const sluice_dataset_info *const *datasets, distribution data,
                              operands *made);
sluice_status operands_destroy(operands *held);

/* Points `call` at the pool's copies on the card, if it has any. */
void operands_follow_pool(operands *held);

/* C' = op(B)' op(A)' + C', which is how a column-major library sees a row-major product. */
sluice_blas_call as_column_major(const gemm_call *call);

/* One untimed product on a corner of `shape`. It must come before the following two. */
sluice_status operands_warm_up(operands *held, runner *multiply, void *self,
                               const gemm_shape *shape);

/* Checks that C has gained `calls` products since the warm-up or the previous check. */
sluice_status operands_verify(operands *held, int64_t calls, double *error);

/* time_calls(), with each call verified. Also sets "error". */
sluice_status operands_time(operands *held, runner *multiply, void *self, int repeat,
                            json_t *result);

#endif
