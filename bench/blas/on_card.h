/* A routine of cuBLAS or cuSOLVER on operands that stay on the card. */
#ifndef BENCH_BLAS_ON_CARD_H
#define BENCH_BLAS_ON_CARD_H

#include "instance.h"

/* Whether the problem fits in `free_bytes` of a card, beside what the libraries take. */
bool fits_on_card(const blas_problem *problem, int64_t free_bytes);

/* Sets "seconds", "calls" and "error" in `result`. The operands should be pinned. */
sluice_status measure_on_card(instance *held, int card, int repeat, json_t *result);

#endif
