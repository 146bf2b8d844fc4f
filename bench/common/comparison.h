/* What rows are compared with: the options, and the rates that were measured. */
#ifndef BENCH_COMPARISON_H
#define BENCH_COMPARISON_H

#include "benchmark.h"

typedef struct {
    int64_t peer_block; /* 0 to search for the best */
    bool no_peers, no_ceiling;
} comparison_options;

/* An argp child whose input is a comparison_options. */
extern const struct argp comparison_argp;

/* Of one problem, in TFLOP/s; NaN where they were not measured. */
typedef struct {
    double cards[SLUICE_MAX_DEVICES]; /* by their place in machine.cards */
    double cpu;
    double pinned_peer, malloc_peer;
} comparison;

comparison comparison_unmeasured(void);

/* Adds `ceilings`, a reference for each of the machine's cards or none, to the present problem. */
void comparison_add_card_ceilings(benchmark *bench, const json_t *ceilings, comparison *rates);

/* The sum over the set's cards, or OpenBLAS if it has none. */
double comparison_ceiling(const comparison *rates, const machine *found, int device_set);

/* Sets the share of the ceiling and the ratios to the peer in a row that has its "tflops". */
void comparison_set_ratios(const comparison *rates, const machine *found, int device_set,
                           json_t *row);

#endif
