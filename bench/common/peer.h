/* cuBLASXt at its best block size. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "comparison.h"

typedef struct {
    machine *found;
    int64_t block; /* 0 to search for the best */
    int64_t longest_edge, element_bytes;
    double flops;
    /* Warms a new handle up, and sets "seconds" and "error" in `trial`. */
    sluice_status (*measure)(void *self, void *handle, int block, json_t *trial);
    void *self;
} peer_problem;

/* Appends each trial that succeeds to `trials`. The operands must be pinned. */
sluice_status peer_tune(const peer_problem *problem, json_t *trials);

/* Adds the best of `trials` to the present problem twice: pinned first, and malloc'd with
 * `pinning_seconds` counted. */
void peer_add_references(benchmark *bench, json_t *trials, double pinning_seconds,
                         comparison *rates);

/* Times one block size. */
typedef sluice_status block_trial(void *self, int block, double *seconds);

/* Climbs from a first guess to a block size that beats its neighbours, and tries none twice.
 * None is above `largest`, unless the least that it knows is. */
sluice_status peer_search(int64_t edge, int64_t largest, block_trial *trial, void *self);

#endif
