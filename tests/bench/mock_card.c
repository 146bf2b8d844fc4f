#include "mock_card.h"

#include "card.h"
#include "int8_blas.h"
#include "nvidia_blas.h"
#include "pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

mock_card_state mock_card;
static int xt_block;
static int8_product bytes_product;
static const void *pinned_ranges[OPERAND_COUNT];

benchmark benchmark_with_mock_card(const benchmark_options *options, const plot_metric *metric,
                                   int64_t host_bytes) {
    return (benchmark){.options = options,
                       .metric = metric,
                       .machine = {.sets = {{.cards = 1}},
                                   .set_count = 1,
                                   .card_count = 1,
                                   .cores = 2,
                                   .host_bytes = host_bytes},
                       .table.stream = stdout,
                       .document = json_pack("{s:[]}", "problems")};
}

static bool is_pinned(const void *data) {
    for (int i = 0; i < OPERAND_COUNT && mock_card.pinned > 0; i++)
        if (pinned_ranges[i] == data)
            return true;
    return false;
}

static sluice_status free_bytes(int card, int64_t *bytes) {
    (void)card;
    *bytes = mock_card.free_bytes ? mock_card.free_bytes : INT64_C(1) << 30;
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
    if (mock_card.pinned == 0) {
        memset(pinned_ranges, 0, sizeof pinned_ranges);
        mock_card.pinnings++;
    }
    pinned_ranges[mock_card.pinned++] = data;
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

static sluice_status open_handle(int card, void **handle) {
    (void)card;
    mock_card.handles++;
    *handle = &mock_card;
    return SLUICE_OK;
}

static void close_handle(void *handle) {
    ((mock_card_state *)handle)->handles--;
}

static sluice_status resident_run(void *handle, const sluice_blas_call *call, double *seconds) {
    if (((mock_card_state *)handle)->allocated == 0 || is_pinned(call->a))
        return sluice_fail(SLUICE_ERROR_DEVICE, "the operands are not on the card");
    sluice_status status = run_by_openblas(NULL, call, seconds);
    *seconds = MOCK_RESIDENT_SECONDS;
    return status;
}

static sluice_status resident_half_product(void *handle, int edge, const void *a, const void *b,
                                           void *c, double *seconds) {
    (void)edge;
    *seconds = MOCK_RESIDENT_SECONDS;
    if (((mock_card_state *)handle)->allocated == 0 || is_pinned(a) || is_pinned(b) || is_pinned(c))
        return sluice_fail(SLUICE_ERROR_DEVICE, "the operands are not on the card");
    return SLUICE_OK;
}

static sluice_status xt_open(int *cards, int card_count, int block, void **handle) {
    xt_block = block;
    return open_handle(cards[card_count - 1], handle);
}

static sluice_status xt_run(void *handle, const sluice_blas_call *call, double *seconds) {
    if (!is_pinned(call->a))
        return sluice_fail(SLUICE_ERROR_DEVICE, "the operands are not pinned");
    sluice_blas_call made = *call;
    made.k -= ((mock_card_state *)handle)->xt_skips_a_term;
    SLUICE_TRY(run_by_openblas(NULL, &made, seconds));
    *seconds = 1 + fabs(log2((double)xt_block / MOCK_BEST_BLOCK));
    return SLUICE_OK;
}

const nvidia_blas_functions nvidia_blas = {.resident_open = open_handle,
                                           .resident_run = resident_run,
                                           .resident_half_product = resident_half_product,
                                           .resident_close = close_handle,
                                           .xt_open = xt_open,
                                           .xt_run = xt_run,
                                           .xt_close = close_handle};

static sluice_status int8_open(const int8_product *product, void **handle, int *algorithm_count) {
    bytes_product = *product;
    *algorithm_count = MOCK_BEST_ALGORITHM + 2;
    return open_handle(product->card, handle);
}

static sluice_status int8_run(void *handle, int algorithm, int calls, double *seconds) {
    const int8_t *a = bytes_product.a, *b = bytes_product.b;
    int64_t edge = bytes_product.edge, depth = bytes_product.depth;
    int64_t terms = depth - ((mock_card_state *)handle)->int8_skips_a_term;
    for (int64_t row = 0; row < edge; row++) {
        int32_t sum = 0;
        for (int64_t i = 0; i < terms; i++)
            sum += a[row * depth + i] * b[(edge - 1) * depth + i];
        ((int32_t *)bytes_product.c)[(edge - 1) * edge + row] = sum;
    }
    *seconds = calls * MOCK_RESIDENT_SECONDS * (1 + abs(algorithm - MOCK_BEST_ALGORITHM));
    return SLUICE_OK;
}

const int8_blas_functions int8_blas = {.open = int8_open, .run = int8_run, .close = close_handle};
