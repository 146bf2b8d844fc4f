#include "mock_card.h"

#include "card.h"
#include "gemm/nvidia_blas.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

mock_card_state mock_card;
static int xt_block;

static sluice_status free_bytes(int card, int64_t *bytes) {
    (void)card;
    *bytes = INT64_C(1) << 30;
    return SLUICE_OK;
}

static sluice_status allocate(int card, int64_t bytes, void **data) {
    (void)card;
    mock_card.allocated++;
    *data = malloc(bytes);
    return *data ? SLUICE_OK : SLUICE_ERROR_MEMORY;
}

static sluice_status release(int card, void *data) {
    (void)card;
    mock_card.allocated--;
    free(data);
    return SLUICE_OK;
}

static sluice_status copy(int card, void *to, const void *from, int64_t bytes) {
    (void)card;
    memcpy(to, from, bytes);
    return SLUICE_OK;
}

static sluice_status pin(int card, void *data, int64_t bytes) {
    (void)card;
    if (((uintptr_t)data | bytes) % 4096 != 0 || mock_card.pinned == OPERAND_COUNT)
        return sluice_fail(SLUICE_ERROR_DEVICE, "a page may be pinned twice");
    mock_card.pinned++;
    return SLUICE_OK;
}

static sluice_status unpin(int card, void *data) {
    (void)card, (void)data;
    return mock_card.pinned-- > 0 ? SLUICE_OK : sluice_fail(SLUICE_ERROR_DEVICE, "not pinned");
}

const card_functions cuda = {.free_bytes = free_bytes,
                             .allocate = allocate,
                             .release = release,
                             .copy = copy,
                             .pin = pin,
                             .unpin = unpin};

static void multiply(const gemm_call *call, int64_t depth) {
    cblas_dgemm(CblasRowMajor, (CBLAS_TRANSPOSE)shape_transpose(&call->shape, A),
                (CBLAS_TRANSPOSE)shape_transpose(&call->shape, B), (int)call->shape.m,
                (int)call->shape.n, (int)depth, 1, call->data[A], (int)call->strides[A],
                call->data[B], (int)call->strides[B], 1, call->data[C], (int)call->strides[C]);
}

static sluice_status open_handle(int card, void **handle) {
    (void)card;
    mock_card.handles++;
    *handle = &mock_card;
    return SLUICE_OK;
}

static void close_handle(void *handle) {
    ((mock_card_state *)handle)->handles--;
}

static sluice_status resident_multiply(void *handle, const gemm_call *call, double *seconds) {
    if (((mock_card_state *)handle)->allocated != OPERAND_COUNT)
        return sluice_fail(SLUICE_ERROR_DEVICE, "the operands are not on the card");
    multiply(call, call->shape.k);
    *seconds = MOCK_RESIDENT_SECONDS;
    return SLUICE_OK;
}

static sluice_status xt_open(int *cards, int card_count, int block, void **handle) {
    xt_block = block;
    return open_handle(cards[card_count - 1], handle);
}

static sluice_status xt_multiply(void *handle, const gemm_call *call, double *seconds) {
    if (((mock_card_state *)handle)->pinned != OPERAND_COUNT)
        return sluice_fail(SLUICE_ERROR_DEVICE, "the operands are not pinned");
    multiply(call, call->shape.k - mock_card.xt_skips_a_term);
    *seconds = 1 + fabs(log2((double)xt_block / MOCK_BEST_BLOCK));
    return SLUICE_OK;
}

const nvidia_blas_functions nvidia_blas = {.resident_open = open_handle,
                                           .resident_multiply = resident_multiply,
                                           .resident_close = close_handle,
                                           .xt_open = xt_open,
                                           .xt_multiply = xt_multiply,
                                           .xt_close = close_handle};
