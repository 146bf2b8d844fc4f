/* What a card's INT8 units sustain, and so the most that an f64 product on them can reach. */
#ifndef BENCH_GEMM_INT8_CEILING_H
#define BENCH_GEMM_INT8_CEILING_H

#include <jansson.h>
#include <sluice/status.h>

/* The INT8 products that one f64 product of random operands takes, one for each modulus. */
enum { INT8_PRODUCTS = 14 };

/* Sets "int8_tops", "tflops" (that over INT8_PRODUCTS) and a "note" in `result`. */
sluice_status int8_ceiling_measure(int card, json_t *result);

#endif
