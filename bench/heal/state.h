/* What the files of `sluice-bench heal` share. */
#ifndef BENCH_HEAL_STATE_H
#define BENCH_HEAL_STATE_H

#include "options.h"
#include "verify.h"

typedef struct {
    heal_options options;
    stepping model;              /* whose cells are the patches of one world */
    sluice_tissue_setup *worlds; /* which differ in their seeds */
    int64_t world_count;
    series_record record;
} heal_state;

/* In patches, along each axis in a tick. */
sluice_status spreads_of(const sluice_parameters *parameters,
                         double spreads[SLUICE_CHEMICAL_COUNT]);

void add_diffusion_peer(heal_state *state, const double spreads[SLUICE_CHEMICAL_COUNT]);

sluice_status sweep_ticks(heal_state *state);

#endif
