/* The residual of the direct solver's u, a slab at a time on the way down. */
#ifndef POISSON_RESIDUAL_H
#define POISSON_RESIDUAL_H

#include "schedule.h"

/* Measures what can be, now that this slab of u is made. */
void residual_follow(const schedule *slabs, int64_t slab);

/* Measures the slabs at the ends, and judges the whole. */
sluice_status residual_finish(const schedule *slabs);

#endif
