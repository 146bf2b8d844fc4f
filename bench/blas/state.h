/* The state of one `sluice-bench blas`. */
#ifndef BENCH_BLAS_STATE_H
#define BENCH_BLAS_STATE_H

#include "options.h"

/* What was measured for a problem while the pool was pinned. */
typedef struct {
    json_t *ceilings; /* a reference for each of the machine's cards, or none */
    json_t *trials;   /* of the peer */
    json_t *peer_failure;
} card_references;

typedef struct {
    benchmark *bench;
    const blas_options *options;
    host_pool pool;
    sweep points;
    problem_group group;
    card_references on_cards[MAX_GROUP];
    double pinning_seconds_a_byte;
} blas_state;

#endif
