#include "operands.h"

#include "figures.h"
#include "timing.h"

#include <sluice/store.h>

sluice_status operands_reserve(host_pool *pool, const gemm_shape *shape) {
    const int64_t bytes[] = {shape_bytes(shape, A), shape_bytes(shape, B), shape_bytes(shape, C)};
    return pool_reserve(pool, bytes);
}

static void load_tile(const sluice_tile *tile, void *self) {
    const matrix *target = self;
    const int64_t strides[SLUICE_MAX_RANK] = {target->extent.shape[1], 1};
    const sluice_extent piece = {SLUICE_F64, 2, {tile->shape[0], tile->shape[1]}};
    sluice_copy_strided(&piece, target->data + tile->origin[0] * strides[0] + tile->origin[1],
                        strides, tile->data, tile->strides);
}

sluice_status operands_create(host_pool *pool, const gemm_shape *shape,
                              const sluice_dataset_info *const *datasets, distribution data,
                              operands *made) {
    *made = (operands){.call.shape = *shape, .pool = pool};
    SLUICE_TRY(operands_reserve(pool, shape));
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        matrix *host = &made->host[operand];
        *host = (matrix){.data = (double *)pool->slots[operand],
                         .extent = shape_extent(shape, operand)};
        made->call.data[operand] = host->data;
        made->call.strides[operand] = host->extent.shape[1];
        if (datasets && datasets[operand])
            SLUICE_TRY(matrix_visit(&(matrix){.dataset = datasets[operand]}, load_tile, host));
        else
            fill_random(host->data, host->extent.shape[0] * host->extent.shape[1],
                        operand == C ? UNIFORM_DATA : data, operand);
    }
    return verifier_create(shape, &made->host[A], &made->host[B], &made->check);
}

sluice_status operands_destroy(operands *held) {
    verifier_destroy(&held->check);
    return pool_make_pageable(held->pool);
}

void operands_follow_pool(operands *held) {
    for (int operand = 0; operand < OPERAND_COUNT; operand++)
        held->call.data[operand] = pool_data(held->pool, operand);
}

sluice_blas_call as_column_major(const gemm_call *call) {
    return (sluice_blas_call){.routine = SLUICE_GEMM,
                              .type = SLUICE_F64,
                              .layout = SLUICE_COL_MAJOR,
                              .trans_a = shape_transpose(&call->shape, B),
                              .trans_b = shape_transpose(&call->shape, A),
                              .m = call->shape.n,
                              .n = call->shape.m,
                              .k = call->shape.k,
                              .alpha = {1, 0},
                              .beta = {1, 0},
                              .a = call->data[B],
                              .b = call->data[A],
                              .c = call->data[C],
                              .lda = call->strides[B],
                              .ldb = call->strides[A],
                              .ldc = call->strides[C]};
}

sluice_status operands_warm_up(operands *held, runner *multiply, void *self,
                               const gemm_shape *shape) {
    gemm_call corner = held->call;
    corner.shape = *shape;
    double seconds = 0;
    const sluice_blas_call call = as_column_major(&corner);
    SLUICE_TRY(multiply(self, &call, &seconds));
    SLUICE_TRY(pool_download(held->pool, C));
    return verifier_start_from(&held->check, &held->host[C]);
}

sluice_status operands_verify(operands *held, int64_t calls, double *error) {
    SLUICE_TRY(pool_download(held->pool, C));
    SLUICE_TRY(verifier_check(&held->check, &held->host[C], calls, error));
    verifier_advance(&held->check);
    return SLUICE_OK;
}

typedef struct {
    operands *held;
    runner *multiply;
    void *self;
    double error;
} verified_call;

static sluice_status multiply_and_verify(void *self, double *seconds) {
    verified_call *run = self;
    const sluice_blas_call call = as_column_major(&run->held->call);
    SLUICE_TRY(run->multiply(run->self, &call, seconds));
    return operands_verify(run->held, 1, &run->error);
}

sluice_status operands_time(operands *held, runner *multiply, void *self, int repeat,
                            json_t *result) {
    verified_call run = {.held = held, .multiply = multiply, .self = self};
    SLUICE_TRY(time_calls(multiply_and_verify, &run, repeat, result));
    set_figure(result, "error", run.error);
    return SLUICE_OK;
}
