/* The biology's coefficients, in the units of patches and ticks. */
#ifndef TISSUE_MODEL_H
#define TISSUE_MODEL_H

#include "../patch.h"

/* What the rules need for one tick. It is a task's argument, so it holds no pointer. */
typedef struct {
    uint64_t seed;
    int64_t tick; /* that is being made: the first is 1 */
    float survival[CHEMICALS];
} rates;

/* What makes the healthy world and its injury. It is a task's argument too. */
typedef struct {
    uint64_t seed;
    int64_t shape[AXES];
} anatomy;

#ifndef __CUDACC__
/* In each of these, setup->parameters is not NULL. */

/* Refuses by name what the table's limits cannot: combinations, and doses. */
sluice_status model_check(const sluice_tissue_setup *setup);

rates model_rates(const sluice_tissue_setup *setup, int64_t tick);
anatomy model_anatomy(const sluice_tissue_setup *setup);

enum { WIDEST_SPREAD = 500 };

/* The standard deviation, in patches, by which a tick spreads it along each axis. */
double model_spread(const sluice_tissue_setup *setup, int chemical);

/* The longest step along one axis that any cell can wish for: from 1 to LONGEST_STEP. */
int model_longest_step(const sluice_tissue_setup *setup);
#endif

#endif
