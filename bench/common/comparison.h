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
    double cards[SLUICE_MAX_DEVICES];      /* by their place in machine.cards */
    double int8_cards[SLUICE_MAX_DEVICES]; /* of f64 products on their INT8 units */
    double cpu;
    double pinned_peer, malloc_peer;
} comparison;

comparison comparison_unmeasured(void);

/* Adds `ceilings`, a reference for each of the machine's cards or none, to the present problem,
 * and notes their `rates`. */
void comparison_add_card_ceilings(benchmark *bench, const json_t *ceilings, double *rates);

/* The sum over the set's cards, or OpenBLAS if it has none. */
double comparison_ceiling(const comparison *rates, const machine *found, int device_set);

/* The same for the cards' INT8 units; NaN unless the row has an "int8_share" above 0. */
double comparison_int8_ceiling(const comparison *rates, const machine *found, int device_set,
                               const json_t *row);

/* Sets the shares of the ceilings and the ratios to the peer in a row that has its "tflops". */
void comparison_set_ratios(const comparison *rates, const machine *found, int device_set,
                           json_t *row);

#endif
