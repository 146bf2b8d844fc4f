/* A problem's one copy of its operands in the pool, and verified, timed calls on it. Each call gets
 * the same operands, since what the one before wrote is generated again. */
#ifndef BENCH_BLAS_INSTANCE_H
#define BENCH_BLAS_INSTANCE_H

#include "probe.h"
#include "problem.h"
#include "runner.h"

typedef struct {
    blas_problem problem;
    generated operands[OPERAND_COUNT];
    int64_t *pivots;
    probe expected;
    bool is_fresh; /* the output and the pivots are as they were generated */
} instance;

/* The pool's slots must be large enough. Destroy the instance after a failure too. */
sluice_status instance_create(const blas_problem *problem, const host_pool *pool, instance *made);
void instance_destroy(instance *held);

sluice_blas_call instance_call(const instance *held);

/* Generates the output and the pivots again, unless they are fresh. */
void instance_refresh(instance *held);

/* Fails unless the output and the pivots are the routine's result, within rounding. `error` is
 * raised to the worst row's. */
sluice_status instance_verify(instance *held, double *error);

/* One untimed call on a leading corner of the operands. */
sluice_status instance_warm_up(instance *held, runner *run, void *self, blas_size corner);

/* time_calls(), with each call verified. Also sets "error". */
sluice_status instance_time(instance *held, runner *run, void *self, int repeat, json_t *result);

#endif
