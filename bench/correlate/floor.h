/* The least time that any scheme needs: one product, or the input and the output over the link. */
#ifndef BENCH_CORRELATE_FLOOR_H
#define BENCH_CORRELATE_FLOOR_H

#include "state.h"

/* Measures the rates of a product, and adds them to the present problem as ceilings. */
sluice_status product_rates_measure(correlate_state *state);

/* For a row on `cards` cards that has its "seconds", and `flops` that it cannot avoid. */
void correlate_set_floor(const correlate_state *state, int cards, double flops,
                         int64_t output_bytes, json_t *row);

static inline double product_flops(const bold_data *bold) {
    return 2 * (double)bold_pairs(bold) * (double)bold->frames;
}

#endif
