#include "operands.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "timing.h"
#include "units.h"

#include <sluice/store.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Pinned ranges must not share a page, and this is a whole number of pages everywhere. */
enum { ALIGNMENT = 64 << 10 };

static int64_t padded_bytes(const gemm_shape *shape, int operand) {
    return (shape_bytes(shape, operand) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

sluice_status pool_reserve(host_pool *pool, const gemm_shape *shape) {
    int64_t bytes = padded_bytes(shape, A) + padded_bytes(shape, B) + padded_bytes(shape, C);
    if (bytes <= pool->bytes)
        return SLUICE_OK;
    pool_release(pool);
    pool->base = aligned_alloc(ALIGNMENT, bytes);
    if (!pool->base)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot allocate %s for the operands",
                           format_bytes(bytes).text);
    pool->bytes = bytes;
    if (pool->huge_pages)
        madvise(pool->base, bytes, MADV_HUGEPAGE);
    return SLUICE_OK;
}

void pool_release(host_pool *pool) {
    free(pool->base);
    pool->base = NULL;
    pool->bytes = 0;
}

static void load_tile(const sluice_tile *tile, void *self) {
    const matrix *target = self;
    const int64_t strides[SLUICE_MAX_RANK] = {target->extent.shape[1], 1};
    const sluice_extent piece = {SLUICE_F64, 2, {tile->shape[0], tile->shape[1]}};
    sluice_copy_strided(&piece, target->data + tile->origin[0] * strides[0] + tile->origin[1],
                        strides, tile->data, tile->strides);
}

sluice_status operands_create(host_pool *pool, const gemm_shape *shape,
                              const sluice_dataset_info *const *datasets, operands *made) {
    *made = (operands){.call.shape = *shape};
    SLUICE_TRY(pool_reserve(pool, shape));
    char *next = pool->base;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        matrix *host = &made->host[operand];
        *host = (matrix){.data = (double *)next, .extent = shape_extent(shape, operand)};
        next += padded_bytes(shape, operand);
        made->call.data[operand] = host->data;
        made->call.strides[operand] = host->extent.shape[1];
        if (datasets && datasets[operand])
            SLUICE_TRY(matrix_visit(&(matrix){.dataset = datasets[operand]}, load_tile, host));
        else
            fill_random(host->data, host->extent.shape[0] * host->extent.shape[1], operand);
    }
    return verifier_create(shape, &made->host[A], &made->host[B], &made->check);
}

sluice_status operands_destroy(operands *held) {
    verifier_destroy(&held->check);
    return operands_make_pageable(held);
}

sluice_status operands_pin(operands *held, int card) {
    held->card = card;
    for (; held->pinned_count < OPERAND_COUNT; held->pinned_count++)
        SLUICE_TRY(cuda.pin(card, held->host[held->pinned_count].data,
                            padded_bytes(&held->call.shape, held->pinned_count)));
    return SLUICE_OK;
}

sluice_status operands_move_to_card(operands *held, int card) {
    SLUICE_TRY(operands_pin(held, card));
    held->on_card = true;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        int64_t bytes = shape_bytes(&held->call.shape, operand);
        void *copy = NULL;
        SLUICE_TRY(cuda.allocate(card, bytes, &copy));
        held->call.data[operand] = copy;
        SLUICE_TRY(cuda.copy(card, copy, held->host[operand].data, bytes));
    }
    return SLUICE_OK;
}

sluice_status operands_make_pageable(operands *held) {
    sluice_status status = SLUICE_OK;
    for (int operand = 0; operand < held->pinned_count; operand++) {
        if (held->call.data[operand] != held->host[operand].data)
            status = first_failure(status, cuda.release(held->card, held->call.data[operand]));
        held->call.data[operand] = held->host[operand].data;
        status = first_failure(status, cuda.unpin(held->card, held->host[operand].data));
    }
    held->pinned_count = 0;
    held->on_card = false;
    return status;
}

static sluice_status fetch_result(const operands *held) {
    if (!held->on_card)
        return SLUICE_OK;
    return cuda.copy(held->card, held->host[C].data, held->call.data[C],
                     shape_bytes(&held->call.shape, C));
}

sluice_status operands_warm_up(operands *held, multiplier *multiply, void *self,
                               const gemm_shape *shape) {
    gemm_call corner = held->call;
    corner.shape = *shape;
    double seconds = 0;
    SLUICE_TRY(multiply(self, &corner, &seconds));
    SLUICE_TRY(fetch_result(held));
    return verifier_start_from(&held->check, &held->host[C]);
}

sluice_status operands_verify(operands *held, int64_t calls, double *error) {
    SLUICE_TRY(fetch_result(held));
    SLUICE_TRY(verifier_check(&held->check, &held->host[C], calls, error));
    verifier_advance(&held->check);
    return SLUICE_OK;
}

typedef struct {
    operands *held;
    multiplier *multiply;
    void *self;
    double error;
} verified_call;

static sluice_status multiply_and_verify(void *self, double *seconds) {
    verified_call *run = self;
    SLUICE_TRY(run->multiply(run->self, &run->held->call, seconds));
    return operands_verify(run->held, 1, &run->error);
}

sluice_status operands_time(operands *held, multiplier *multiply, void *self, int repeat,
                            json_t *result) {
    verified_call run = {.held = held, .multiply = multiply, .self = self};
    SLUICE_TRY(time_calls(multiply_and_verify, &run, repeat, result));
    set_figure(result, "error", run.error);
    return SLUICE_OK;
}
