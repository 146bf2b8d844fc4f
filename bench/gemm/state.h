/* The state of one `sluice-bench gemm`. */
#ifndef BENCH_GEMM_STATE_H
#define BENCH_GEMM_STATE_H

#include "operands.h"
#include "options.h"

typedef struct {
    benchmark *bench;
    const gemm_options *options;
    const sluice_dataset_info *datasets[OPERAND_COUNT]; /* the user's, or NULL */
    host_pool pool;
    json_t *card_ceilings; /* a reference for each of the machine's cards, or none */
    json_t *int8_ceilings; /* likewise */
    char cards_alone[SLUICE_MAX_DEVICES * sizeof "cuda:999,"];
    /* Of the present problem: */
    gemm_shape shape;
    sweep points;
    comparison rates;
} gemm_state;

#endif
