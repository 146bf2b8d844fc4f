#ifndef BENCH_HEAL_OPTIONS_H
#define BENCH_HEAL_OPTIONS_H

#include "benchmark.h"

#include <sluice/tissue.h>

typedef struct {
    benchmark_options common;
    int64_t shape[3]; /* zeros if it is left to the machine */
    int64_t ticks;
    int64_t members; /* 0 for one world, which is no ensemble */
    double share;    /* or 0 */
    sluice_parameters *parameters;
    bool no_peers, no_ceiling;
} heal_options;

/* The caller destroys the parameters, after a failure too. */
sluice_status heal_options_parse(int argc, char **argv, heal_options *options);

#endif
