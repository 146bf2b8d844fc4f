#include "products.h"

#include "cleanup.h"
#include "timing.h"

#include <sluice/monitor.h>

_Static_assert(CHAIN_LENGTH % 2 == 0, "the blocking calls must end in B");

sluice_status chain_create(int64_t order, chain *made) {
    *made = (chain){0};
    int64_t bytes = order * order * (int64_t)sizeof(double);
    SLUICE_TRY(pool_reserve(&made->pool, (const int64_t[]){bytes, bytes, bytes}));
    for (int i = 0; i < OPERAND_COUNT; i++) {
        made->operands[i] = (generated){.data = made->pool.slots[i],
                                        .type = SLUICE_F64,
                                        .rows = order,
                                        .columns = order,
                                        .leading = order,
                                        .row_major = true,
                                        .dominant = i == A,
                                        .seed = i};
        generated_fill(&made->operands[i]);
    }
    factor factors[CHAIN_LENGTH + 2] = {0};
    for (int i = 0; i <= CHAIN_LENGTH; i++)
        factors[i].matrix = &made->operands[i < CHAIN_LENGTH ? A : B];
    SLUICE_TRY(probe_create(order, &made->expected));
    return probe_add_product(factors, &made->expected);
}

void chain_destroy(chain *products) {
    probe_destroy(&products->expected);
    pool_release(&products->pool);
}

enum { FIRST_SCRATCH = B + 1, ARRAY_COUNT = FIRST_SCRATCH + 2 };

static sluice_status submit_and_wait(sluice_context *context, sluice_array *const *arrays) {
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    sluice_array *from = arrays[B];
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        sluice_array *to = arrays[i + 1 == CHAIN_LENGTH ? B : FIRST_SCRATCH + i % 2];
        sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_NO_TRANS, (sluice_scalar){1, 0},
                          arrays[A], from, (sluice_scalar){0, 0}, to);
        from = to;
    }
    sluice_flush(sequence, arrays[B], NULL);
    return sluice_sequence_destroy(sequence);
}

sluice_status chain_asynchronously(sluice_context *context, const chain *products) {
    int64_t order = products->operands[A].rows;
    const sluice_extent extent = {SLUICE_F64, 2, {order, order}};
    sluice_array *arrays[ARRAY_COUNT] = {0};
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < ARRAY_COUNT && status == SLUICE_OK; i++)
        status = i >= FIRST_SCRATCH
                     ? sluice_array_scratch(context, &extent, &arrays[i])
                     : sluice_array_wrap(context, &extent, products->operands[i].data, NULL,
                                         i == A ? SLUICE_READ : SLUICE_READ_WRITE, &arrays[i]);
    if (status == SLUICE_OK)
        status = submit_and_wait(context, arrays);
    for (int i = 0; i < ARRAY_COUNT; i++)
        status = first_failure(status, sluice_array_destroy(arrays[i]));
    return status;
}

sluice_status chain_by_blocking_calls(sluice_context *context, const chain *products) {
    const generated *operands = products->operands;
    int64_t n = operands[A].rows;
    for (int i = 0; i < CHAIN_LENGTH; i++)
        SLUICE_TRY(sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, n, n,
                                n, 1, operands[A].data, n, operands[i % 2 ? C : B].data, n, 0,
                                operands[i % 2 ? B : C].data, n));
    return SLUICE_OK;
}

sluice_status chain_run(const chain *products, chain_method *method, sluice_context *context,
                        double *seconds, double *error) {
    const generated *b = &products->operands[B];
    generated_fill(b);
    sluice_context_reset_counters(context);
    double start = start_clock();
    SLUICE_TRY(method(context, products));
    *seconds = sluice_seconds() - start;
    return probe_check((const factor[]){{.matrix = b}, {0}}, &products->expected,
                       CHAIN_LENGTH * b->rows, error);
}
