/* An algorithm on the task API: smooths a signal tile by tile, each tile reading a halo around it.
 * Try it with SLUICE_DEVICES=sim SLUICE_DEVICE_MEMORY=1M, where the signal does not fit. */
#include <sluice/sluice.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 1 << 20, TILE = 1 << 14, PASSES = 10 };

static sluice_status smooth_tile(const sluice_call *call) {
    const double *in = call->tiles[0].data; /* one element longer at each end */
    double *out = call->tiles[1].data;
    for (int64_t i = 0; i < call->tiles[1].shape[0]; i++)
        out[i] = (in[i] + 2 * in[i + 1] + in[i + 2]) / 4;
    return SLUICE_OK;
}

static const sluice_operation smoothing = {.name = "smooth", .cpu = smooth_tile};

static void submit_pass(sluice_sequence *sequence, sluice_array *from, sluice_array *to) {
    for (int64_t lo = 1; lo <= LENGTH; lo += TILE) {
        sluice_operand operands[] = {
            {.array = from, .box = {{lo - 1}, {lo + TILE + 1}}, .access = SLUICE_READ},
            {.array = to, .box = {{lo}, {lo + TILE}}, .access = SLUICE_WRITE}};
        sluice_submit(sequence, &(sluice_task){.operation = &smoothing,
                                               .operands = operands,
                                               .operand_count = 2,
                                               .cost = {.flops = 4 * TILE, .bytes = 16 * TILE}});
    }
}

/* The passes go back and forth between two arrays, and end in the first. */
static sluice_status smooth(sluice_context *context, double *const *values, sluice_array **arrays) {
    sluice_extent extent = {.type = SLUICE_F64, .rank = 1, .shape = {LENGTH + 2}};
    for (int i = 0; i < 2; i++)
        SLUICE_TRY(
            sluice_array_wrap(context, &extent, values[i], NULL, SLUICE_READ_WRITE, &arrays[i]));
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    for (int pass = 0; pass < PASSES; pass++)
        submit_pass(sequence, arrays[pass % 2], arrays[(pass + 1) % 2]);
    sluice_flush(sequence, arrays[0], NULL);
    return sluice_sequence_destroy(sequence); /* it waits, and reports the first failure */
}

int main(void) {
    static double signal[LENGTH + 2];
    static double spare[LENGTH + 2];
    signal[TILE] = 1 << (2 * PASSES); /* a spike on a seam spreads into binomial coefficients */

    sluice_context *context = NULL;
    sluice_array *arrays[2] = {NULL, NULL};
    sluice_status status = sluice_context_create(NULL, &context);
    if (status == SLUICE_OK)
        status = smooth(context, (double *[]){signal, spare}, arrays);
    if (status != SLUICE_OK)
        fprintf(stderr, "%s\n", sluice_last_error());
    sluice_array_destroy(arrays[0]);
    sluice_array_destroy(arrays[1]);
    sluice_context_destroy(context);
    if (status == SLUICE_OK)
        printf("peak %.0f, beside it %.0f\n", signal[TILE], signal[TILE + 1]);
    return status == SLUICE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
