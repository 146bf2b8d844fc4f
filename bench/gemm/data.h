/* Random operands, by all cores. They do not come from the runtime that is being checked. */
#ifndef BENCH_GEMM_DATA_H
#define BENCH_GEMM_DATA_H

#include <stdint.h>

typedef enum {
    UNIFORM_DATA, /* in [-1, 1) */
    NORMAL_DATA,  /* mean 0, variance 1 */
    WIDE_DATA,    /* (u - 0.5) exp(8 g), with u uniform in [0, 1) and g normal */
    DISTRIBUTION_COUNT
} distribution;

extern const char *const distribution_names[DISTRIBUTION_COUNT];

void fill_random(double *values, int64_t count, distribution kind, uint64_t seed);

#endif
